"""All that another program can do: submit a draft, collect what was routed to it, and reply. It decides nothing."""

import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from studio import system
from studio.artifact import Opener
from studio.errors import OvertakenError, UserError
from studio.files import sha256
from studio.gate.delivery import is_withdrawn
from studio.gate.expiry import sweep
from studio.gate.plan import BUTTONS, PORTS
from studio.gate.routing import barred
from studio.modules.candidates import Candidate
from studio.modules.compatibility import check_connection, known_routes
from studio.modules.roles import CALLERS_ROUTES
from studio.records.base import StorageRef, now
from studio.records.destinations import CALLER, Clearance, Destination
from studio.records.findings import EvaluationResult
from studio.records.inputs import Reply, Status, SubmissionPolicy
from studio.records.ports import CARRIES, REJECTED_SIGNAL
from studio.records.routing import Parcel
from studio.records.terms import Terms
from studio.review.dispatches import Dispatch
from studio.review.evaluations import Sender, take_result
from studio.review.log import Log
from studio.review.review import Origin, Review, printable
from studio.review.sending_events import DeliveryStepped
from studio.review.sources import Offered, add_context, safe_name
from studio.review.versions import reopen
from studio.store.store import Store, ref_of

POLL_SECONDS = 0.05
_LONGEST_NAME = 120


class Submission(NamedTuple):
    name: str
    data: bytes
    key: str | None = None
    findings: EvaluationResult | None = None
    context: Sequence[Offered] = ()
    policy: SubmissionPolicy | None = None
    source_path: str = ""


class Caller:
    """With no name it stands for whoever submitted each review, as the command line does for its own user."""

    def __init__(self, store: Store, opener: Opener, name: str | None) -> None:
        self._store, self._opener, self._name = store, opener, name and " ".join(printable(name).split())
        self._last: Review | None = None
        if self._name is not None and not 0 < len(self._name) <= _LONGEST_NAME:
            raise UserError(f"A caller’s name must have from 1 to {_LONGEST_NAME} characters.")

    def submit(self, submission: Submission) -> str:
        """Gives the review's id. All of it is stored or none, and once only for one key."""
        name, key = self._name or "A pipeline", submission.key
        if key is not None and not key.strip():
            raise UserError("The key is empty. Give one that names this draft, or none.")
        review_id = secrets.token_hex(5) if key is None else sha256(repr((name, key)).encode())[:10]
        policy = submission.policy or SubmissionPolicy()
        origin = Origin(
            safe_name(submission.name),
            printable(path := submission.source_path),
            path and system.download_marker(Path(path)),
            terms=_terms(policy, review_id),
            submitter=_destination(name, policy),
        )
        if self._store.head(review_id) is None:
            review = Review(Log(self._store, review_id), self._opener, name)
            review.is_module = True
            try:
                with review.together():
                    review.begin(submission.data, origin)
                    if found := submission.findings:
                        seen = found.artifact_version_ref or review.state.current.ref
                        take_result(review, found.but(artifact_version_ref=seen), Sender(CALLER, name))
                    add_context(review, submission.context, "review_context_in")
                return review_id
            except OvertakenError:
                pass  # The same key, from another process.
        if self._load(review_id).state.versions[0].ref != ref_of(submission.data):
            raise UserError(
                f"The key “{key}” belongs to review {review_id}, which was submitted with another file. Use a new "
                "key, or return this file as a new draft of that review."
            )
        return review_id

    def status(self, review_id: str) -> Status:
        sweep(self._store, self._opener)
        return _status(self._load(review_id))

    def collect(self, review_id: str) -> Status:
        """With the parcels of this round and any not collected before. Each first collection is recorded."""
        sweep(self._store, self._opener)
        review = self._load(review_id)
        return review.retried(partial(_collect, review))

    def poll(self, review_id: str) -> Iterator[Status]:
        """Each step is one look, which costs little while nothing happens. It collects as soon as there is news."""
        stamp, review = self._store.stamp(), self._load(review_id)
        while True:
            is_due = (due_at := review.state.due_at) is not None and due_at <= now()
            if is_due:  # There may be no window to act on it.
                sweep(self._store, self._opener)
            if (latest := self._store.stamp()) != stamp or is_due:
                stamp = latest
                review.catch_up()
            status = _status(review)
            yield review.retried(partial(_collect, review)) if status.has_news else status

    def file(self, review_id: str, ref: StorageRef) -> tuple[str, bytes]:
        """The name and bytes of a file in a parcel that was collected, so that nothing leaves unrecorded."""
        review = self._load(review_id)
        for dispatch in _routed(review):
            for each in dispatch.delivery.files:
                if each.ref == ref and dispatch.status == "delivered":
                    return each.name, review.log.read_ref(ref)
        raise UserError(f"No file “{ref}” is in the packages that you fetched from review {review_id}.")

    def reply(
        self,
        review_id: str,
        reply: Reply,
        draft: bytes | None = None,
        findings: EvaluationResult | None = None,
        context: Sequence[Offered] = (),
    ) -> Status:
        """Any of a new draft, an evaluator's result, sources and a message. All of it is stored, or none."""
        if draft is None and findings is None and not context and not reply.message.strip():
            raise UserError("There is nothing in this reply. Give a draft, findings, a source or a message.")

        if draft is None and reply.claims:
            raise UserError("Claims say what a new draft does. Give the draft with them.")

        review = self._load(review_id)
        submitter, candidate = (
            review.state.opened.submitter,
            None if draft is None else Candidate(review, CALLER, draft, reply),
        )
        assert submitter is not None

        def attempt() -> Status:
            with review.together():
                if candidate:
                    candidate.store()
                elif not review.state.is_final:
                    reopen(review)
                if findings:
                    take_result(review, findings, Sender(CALLER, submitter.name))
                add_context(review, context, taint=reply.taint * (draft is None))
                if draft is None and reply.message.strip():
                    message = Offered("reply", f"Reply from {submitter.name}.txt", reply.message.encode())
                    add_context(review, [message], "module_reply_in")
            return _status(review)

        return review.retried(attempt)

    def _load(self, review_id: str) -> Review:
        """Another caller's review is as if it were not there."""
        head = self._store.head(review_id := printable(review_id).strip().lower())
        if head and self._last and self._last.log.head == head[0]:
            return self._last
        log = Log.read(self._store, review_id) if head else None
        submitter = log.state.opened.submitter if log else None
        if log is None or submitter is None or self._name not in (None, submitter.name):
            raise UserError(f"There is no review “{review_id}” that you submitted. Use the id that submitting gave.")
        self._last = review = Review(log, self._opener, submitter.name)
        review.is_module = True
        return review


def _collect(review: Review) -> Status:
    state, status = review.state, _status(review)
    due = [
        each
        for each in _routed(review)
        if each.status == "waiting" or (state.sealed and each.event.session_id == state.session_id)
    ]
    parcels = tuple(review.log.read_record(Parcel, each.delivery.parcel_ref or "") for each in due)
    with review.together():
        for each in due:
            if each.status == "waiting":
                review.record(
                    DeliveryStepped(type="delivered", delivery_id=each.delivery.id), "Collected what was sent to it"
                )
    return status.but(parcels=parcels)


def _routed(review: Review) -> list[Dispatch]:
    state = review.state
    return [
        each
        for each in state.dispatches.by_id.values()
        if each.delivery.destination.kind == "caller" and each.delivery.parcel_ref and not is_withdrawn(state, each)
        if each.status == "delivered" or not barred(state, each.delivery.destination)
    ]


def _status(review: Review) -> Status:
    state = review.state
    return Status(
        review_id=state.id,
        state="expired" if state.session_state == "expired" else "decided" if state.sealed else "pending",
        round=state.round_number,
        uncollected=sum(each.status == "waiting" for each in _routed(review)),
    )


def _destination(name: str, policy: SubmissionPolicy) -> Destination:
    ports, governance = policy.receiver.input_ports, policy.governance
    usual = {port: inlet for port, inlet in CALLERS_ROUTES.items() if ports is None or inlet in ports}
    destination = Destination(
        id=CALLER,
        name=name,
        kind="caller",
        role="original_module",
        routes=usual if policy.routes is None else known_routes(policy.routes),
        receiver=policy.receiver,
        clearance=policy.clearance or Clearance(privileged=governance.privileged, taint=governance.taint),
    )
    check_connection(destination)
    return destination


def _terms(policy: SubmissionPolicy, review_id: str) -> Terms:
    gate, assignment, expiry = policy.gate, policy.assignment, policy.expiry
    if unknown := gate.hidden_button_reasons.keys() - {*BUTTONS, *BUTTONS.values(), *CARRIES}:
        raise UserError(f"hidden_button_reasons names “{min(unknown)}”, which is no button and no output.")
    if not any(set(ports.fired or [REJECTED_SIGNAL]) <= set(gate.allowed_outputs) for ports in PORTS.values()):
        raise UserError("allowed_outputs leaves no decision open. Allow at least one.")
    if expiry.on_expiry in ("auto_reject", "return_to_task_agent", "escalate") and expiry.expires_after is None:
        raise UserError(
            f"on_expiry is {expiry.on_expiry}, so expires_after is needed.", "paused_gate_without_expiry_policy"
        )
    is_assigned = assignment.assigned_to_ref or assignment.sign_off_chain
    return Terms(
        governance=policy.governance,
        gate=gate.but(review_gate_id=gate.review_gate_id or f"gate-{review_id}"),
        assignment=assignment.but(
            assignment_id=f"assignment-{review_id}", status="assigned" if is_assigned else "unassigned"
        ),
        expiry=expiry.but(policy_id=expiry.policy_id or f"expiry-{review_id}"),
        budget=policy.budget,
    )
