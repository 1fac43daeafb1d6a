"""All that another program can do: submit a draft, collect what was routed to it, and reply. It decides nothing."""

import secrets
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from studio.artifact import Opener
from studio.errors import OvertakenError, UserError
from studio.files import sha256
from studio.gate.delivery import is_withdrawn
from studio.gate.expiry import sweep
from studio.gate.plan import BUTTONS, PORTS
from studio.gate.routing import barred
from studio.modules.candidates import take_candidate
from studio.modules.compatibility import check_connection, known_routes
from studio.modules.roles import CALLERS_ROUTES
from studio.records.base import Model, StorageRef
from studio.records.destinations import CALLER, Clearance, Destination
from studio.records.findings import EvaluationResult
from studio.records.inputs import Reply, SubmissionPolicy
from studio.records.ports import CARRIES, REJECTED_SIGNAL
from studio.records.routing import Parcel
from studio.records.terms import Terms
from studio.review.dispatches import Dispatch
from studio.review.evaluations import Sender, take_result
from studio.review.events import DeliveryStepped
from studio.review.log import Log
from studio.review.review import Origin, Review
from studio.review.sources import Offered, add_context, safe_name
from studio.review.versions import reopen
from studio.store.store import Store, ref_of

Result = TypeVar("Result")
_ATTEMPTS = 20


class Submission(NamedTuple):
    name: str
    data: bytes
    key: str | None = None
    findings: EvaluationResult | None = None
    context: Sequence[Offered] = ()
    policy: SubmissionPolicy | None = None
    source_path: str = ""


class Status(Model):
    """What was decided is told only by the parcels, and so only if it was routed to the caller."""

    review_id: str
    state: Literal["pending", "decided", "expired"]
    round: int
    uncollected: int
    parcels: tuple[Parcel, ...] = ()

    @property
    def has_news(self) -> bool:
        return self.state != "pending" or self.uncollected > 0


class Caller:
    """With no name it stands for whoever submitted each review, as the command line does for its own user."""

    def __init__(self, store: Store, opener: Opener, name: str | None) -> None:
        self._store, self._opener, self._name = store, opener, name and " ".join(name.split())[:120]

    def submit(self, submission: Submission) -> str:
        """Gives the review's id. All of it is stored or none, and once only for one key."""
        name, key = self._name or "A pipeline", submission.key
        review_id = secrets.token_hex(5) if key is None else sha256(repr((name, key)).encode())[:10]
        policy = submission.policy or SubmissionPolicy()
        origin = Origin(
            safe_name(submission.name),
            submission.source_path,
            terms=_terms(policy, review_id),
            submitter=_destination(name, policy),
        )
        if self._store.head(review_id) is None:
            review = Review(Log(self._store, review_id), self._opener, name)
            review.is_module = True
            try:
                with review.together():
                    review.begin(submission.data, origin)
                    if submission.findings:
                        take_result(
                            review,
                            submission.findings.but(artifact_version_ref=review.state.current.ref),
                            Sender(CALLER, name),
                        )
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

        def attempt(review: Review) -> Status:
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
                            DeliveryStepped(type="delivered", delivery_id=each.delivery.id),
                            "Collected what was sent to it",
                        )
            return status.but(parcels=parcels)

        sweep(self._store, self._opener)
        return self._retried(review_id, attempt)

    def file(self, review_id: str, ref: StorageRef) -> tuple[str, bytes]:
        """The name and bytes of a file in one of the caller's parcels."""
        review = self._load(review_id)
        for dispatch in _routed(review):
            for each in dispatch.delivery.files:
                if each.ref == ref:
                    return each.name, review.log.read_ref(ref)
        raise UserError(f"No file “{ref}” was sent to you in review {review_id}.")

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

        def attempt(review: Review) -> Status:
            submitter = review.state.opened.submitter
            assert submitter is not None
            with review.together():
                if draft is not None:
                    take_candidate(review, submitter, draft, reply)
                elif not review.state.is_final:
                    reopen(review)
                if findings:
                    take_result(review, findings, Sender(CALLER, submitter.name))
                add_context(review, context, taint=reply.taint * (draft is None))
                if draft is None and reply.message.strip():
                    message = Offered("reply", f"Reply from {submitter.name}.txt", reply.message.encode())
                    add_context(review, [message], "module_reply_in")
            return _status(review)

        return self._retried(review_id, attempt)

    def _load(self, review_id: str) -> Review:
        """Another caller's review is as if it were not there."""
        log = Log.read(self._store, review_id) if self._store.head(review_id) else None
        submitter = log.state.opened.submitter if log else None
        if log is None or submitter is None or self._name not in (None, submitter.name):
            raise UserError(f"There is no review “{review_id}” that you submitted. Use the id that submitting gave.")
        review = Review(log, self._opener, submitter.name)
        review.is_module = True
        return review

    def _retried(self, review_id: str, attempt: Callable[[Review], Result]) -> Result:
        """The window may be writing to the same review."""
        review = self._load(review_id)
        for _ in range(_ATTEMPTS):
            try:
                return attempt(review)
            except OvertakenError:
                review.catch_up()
        return attempt(review)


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
