"""What the lawyer can do to a request that is out: cancel it, send it again, or agree to where it goes."""

from studio.errors import RefusedError
from studio.gate.delivery import deliver_outbox, give_up
from studio.gate.routing import consent_for
from studio.modules import registry
from studio.review.review import Review
from studio.review.sending_events import DeliveryStepped, Settled


def cancel(review: Review, delivery_id: str) -> None:
    """An answer that still comes is not taken."""
    dispatch = review.state.dispatches.by_id[delivery_id]
    if dispatch.is_owed:
        give_up(review, delivery_id)
    elif dispatch.is_open:
        stepped = DeliveryStepped(type="withdrawn", delivery_id=delivery_id)
        review.record(stepped, f"Cancelled the request to {dispatch.delivery.destination.name}")


def try_again(review: Review, delivery_id: str) -> None:
    """With the very same parcel."""
    dispatch = review.state.dispatches.by_id[delivery_id]
    if dispatch.status == "failed":
        review.record(
            DeliveryStepped(type="waiting", delivery_id=delivery_id),
            f"Asked {dispatch.delivery.destination.name} again",
        )
    deliver_outbox(review.log)


def consent(review: Review, module_id: str) -> None:
    """For this review's matter or, if it has none, for this review alone."""
    home, state = review.log.store.folder, review.state
    module = next((each for each in registry.connected(home) if each.id == module_id), None)
    if module is None or not module.host:
        raise RefusedError("That connection no longer sends anything off this computer.")
    extent = f"the matter “{state.governance.matter}”" if state.governance.matter else "this review"
    review.record(
        Settled(type="consented", subject_id=module_id), f"Agreed that {module.name} may send {extent} to {module.host}"
    )
    consents = (*module.clearance.consents, consent_for(state, module))
    registry.connect(home, module.but(clearance=module.clearance.but(consents=consents)))
