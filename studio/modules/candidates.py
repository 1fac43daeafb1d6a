"""A draft that a module returns. It is set aside, and replaces nothing until the lawyer takes it."""

from functools import partial

from studio.content import Content
from studio.errors import RefusedError
from studio.modules.receipt import RevisionReceipt, asked_in, closure_map
from studio.records.base import StorageRef
from studio.records.destinations import Destination
from studio.records.inputs import Reply, ReviewStudioMutationPrecondition
from studio.records.ports import COMMENTS, REVISOR
from studio.records.routing import Parcel
from studio.review import outside
from studio.review.base_check import check_base
from studio.review.dispatches import Dispatch
from studio.review.review import Review
from studio.review.state import Version
from studio.review.versions import reopen
from studio.store.store import ref_of


def take_candidate(review: Review, module: Destination, data: bytes, reply: Reply) -> Version:
    """`review` acts in the module's name. The same draft twice is one version."""
    state, ref = review.state, ref_of(data)
    base, request = _base(review, module, reply.base_version_ref)
    if again := next(
        (each for each in state.versions if each.ref == ref and each.actor == review.actor and each.set_aside), None
    ):
        return again
    opened = review.open_bytes(data, "the returned draft")
    with review.together():
        reopen(review)
        receipt = partial(_receipt, review, base, request, reply, ref)
        return outside.take_in(
            review, outside.Incoming(data, base, "module", opened=opened, taint=reply.taint, receipt=receipt)
        )


def _base(review: Review, module: Destination, ref: StorageRef | None) -> tuple[Version, Dispatch | None]:
    """A version that the module was sent, or that came from it, and the latest request about it."""
    state = review.state
    sent = [
        each
        for each in state.dispatches.by_id.values()
        if each.delivery.destination.id == module.id and each.delivery.files and each.delivery.files[0].ref == ref
    ]
    known = [each for each in state.versions if each.ref == ref and (sent or each.actor == review.actor)]
    if not known:
        raise RefusedError(
            "A returned draft must name, in base_version_ref, the version that it was made from: one that was sent "
            "to you, or that you submitted.",
            "assist_mutation_without_precondition",
        )
    current = next((each for each in known if each.number == state.current_number), known[-1])
    return current, next((each for each in reversed(sent) if each.delivery.port in (COMMENTS, REVISOR)), None)


def _receipt(
    review: Review, base: Version, request: Dispatch | None, reply: Reply, ref: StorageRef, sent: Content, back: Content
) -> RevisionReceipt:
    state, parcel_ref = review.state, request.delivery.parcel_ref if request else None
    asked = tuple(asked_in(review.log.read_record(Parcel, parcel_ref), sent)) if parcel_ref else ()
    return RevisionReceipt(
        precondition=ReviewStudioMutationPrecondition(
            review_session_id=state.session_id,
            subject_ref=state.ref,
            expected_artifact_version_ref=base.ref,
            taint_class_acceptable=state.governance.taint,
            on_precondition_failure="create_branch",
        ),
        base_check=check_base(state, base),
        asked=asked,
        claims=reply.claims,
        closure=closure_map(asked, reply.claims, sent, back, state.session_id, ref, review.actor),
        message=reply.message,
    )
