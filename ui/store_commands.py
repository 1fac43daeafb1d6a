"""Commands that read the store. None of them decides anything."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from native.formats import open_artifact
from studio import settings
from studio.files import read_file
from studio.gate.verification import decisions_on, store_faults
from studio.records.ports import APPROVALS
from studio.review.events import Decided, Event, VersionCreated
from studio.review.history import action_event
from studio.review.log import Log
from studio.review.summary import OUTCOMES, list_reviews
from studio.store.store import Store
from studio.wording import counted, when
from ui.terminal import print_json, print_line


def list_all(options: Namespace) -> int:
    with Store(settings.home()) as store:
        reviews = list_reviews(store)
    if options.json:
        print_json([review.to_json() for review in reviews])
        return 0
    for review in reviews:
        print_line(f"{review.id}  {when(review.updated_at):>18}  {review.status:<19}  {review.title}")
    if not reviews:
        print("There are no reviews yet.", file=sys.stderr)
    return 0


def log(options: Namespace) -> int:
    with Store(settings.home()) as store:
        history = Log.read(store, options.id.strip().lower())
        events = [event for event in history.events if event.actor.kind == "human" or not options.human_only]
        if options.json:
            print_json([_with_records(history, event) for event in events])
            return 0
    for event in events:
        print_line(f"{event.sequence:>4}  {when(event.created_at):>18}  {event.actor.name}: {event.summary}")
    return 0


def verify(options: Namespace) -> int:
    with Store(settings.home()) as store:
        if options.file:
            return _verify_file(store, options.file)
        faults = list(store_faults(store, open_artifact))
        for fault in faults or [f"The store is intact: {counted(len(store.review_ids()), 'review')} checked."]:
            print_line(fault)
    return 1 if faults else 0


def _verify_file(store: Store, path: Path) -> int:
    found = decisions_on(store, read_file(path))
    verdicts = [each.decided.action for _, each in found if each.decided.action in (*APPROVALS, "reject_stop")]
    approved = bool(verdicts) and verdicts[-1] in APPROVALS
    print_line(f"“{path.name}” is {'an approved file' if approved else 'not an approved file'}.")
    for history, decision in found:
        event = decision.event
        print_line(
            f"{OUTCOMES[decision.decided.action]} by {event.actor.name} on {when(event.created_at)}, "
            f"as version {decision.version.number} of review {history.id} ({history.state.title})."
        )
    return 0 if approved else 1


def _with_records(history: Log, event: Event) -> dict[str, object]:
    entry: dict[str, object] = event.to_json()
    if action := action_event(event):
        entry["action_event"] = action.to_json()
    if isinstance(decided := event.payload, Decided):
        refs = [("attestation", decided.attestation_ref), ("session", decided.session_ref), *decided.packages.items()]
        entry["records"] = {name: json.loads(history.read_ref(ref)) for name, ref in refs}
    if isinstance(created := event.payload, VersionCreated) and created.authored_ref:
        entry["records"] = {"human_authored_version": json.loads(history.read_ref(created.authored_ref))}
    return entry
