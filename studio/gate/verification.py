"""Checking that the store still says what it said, and whether a file is one that was decided."""

import json
from collections.abc import Iterator

from studio.artifact import Opener
from studio.errors import UserError
from studio.records.packages import ReviewAttestation
from studio.review.log import Log
from studio.review.review import Review
from studio.review.state import Decision
from studio.review.summary import listing
from studio.store import listings
from studio.store.store import Store, ref_of


def store_faults(store: Store, opener: Opener) -> Iterator[str]:
    yield from (f"The database is damaged: {fault}" for fault in store.integrity_faults())
    for review_id in store.review_ids():
        try:
            yield from _review_faults(Log.read(store, review_id), opener)
        except UserError as error:
            yield str(error)


def decisions_on(store: Store, data: bytes) -> list[tuple[Log, Decision]]:
    """Every decision that names exactly these bytes, the latest last."""
    ref, found = ref_of(data), []
    for review_id in listings.holding(store, ref):
        log = Log.read(store, review_id)
        for decision in log.state.decisions:
            # Rejecting a version also withdraws the copies that were made of it.
            sources = {
                log.state.versions[each.follows - 1].ref
                for each in log.state.versions
                if each.is_output and each.ref == ref
            }
            withdrawn = decision.decided.action == "reject_stop" and decision.decided.version_ref in sources
            if decision.decided.version_ref == ref or withdrawn:
                if fault := _attestation_fault(log, decision):
                    raise UserError(fault)
                found.append((log, decision))
    return sorted(found, key=lambda each: each[1].event.created_at)


def _review_faults(log: Log, opener: Opener) -> Iterator[str]:
    head = log.store.head(log.id)
    if head and head[0] == log.head and head[1] != listing(log.state).body:
        yield f"The list’s entry for review {log.id} does not match its history."
    pending = {ref for event in log.events for ref in _refs(event.payload.to_json())}
    seen, files = set[str](), set(listings.files_of(log.store, log.id))
    while pending:
        seen.add(ref := pending.pop())
        data = log.read_ref(ref)
        if data.startswith((b"{", b"[")) and ref not in files:
            pending |= set(_refs(json.loads(data))) - seen
    yield from filter(None, (_attestation_fault(log, decision) for decision in log.state.decisions))
    if log.state.journal:
        _ = Review(log, opener, "").content  # The journal must still replay.


def _attestation_fault(log: Log, decision: Decision) -> str | None:
    attestation = ReviewAttestation.model_validate_json(log.read_ref(decision.decided.attestation_ref))
    attested = (attestation.content_hash, attestation.reviewed_version_ref, attestation.terminal_decision)
    if attested != (attestation.seal(), decision.version.ref, decision.decided.action):
        return f"The attestation of event {decision.event.sequence} in review {log.id} does not match its decision."
    return None


def _refs(data: object, key: str = "") -> Iterator[str]:
    """Only in fields that hold references, since a document's text may look like one."""
    if isinstance(data, dict):
        for name, item in data.items():
            yield from _refs(item, "ref" if key == "packages" else name)
    elif isinstance(data, list):
        for item in data:
            yield from _refs(item, key)
    elif (
        isinstance(data, str)
        and key.endswith(("ref", "refs"))
        and key != "opened_by_ref"
        and data.startswith("sha256:")
    ):
        yield data
