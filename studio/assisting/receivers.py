"""Which modules can be asked outside a decision, and whether one may be sent a request."""

from collections.abc import Collection
from pathlib import Path

from studio.errors import RefusedError
from studio.gate.plan import is_allowed
from studio.gate.routing import GROUP_NAMES, barred, destinations, find_module
from studio.modules import registry
from studio.modules.compatibility import PORT_NAMES, check_route
from studio.records.assisting import AssistPurpose
from studio.records.destinations import Destination
from studio.records.ports import COMMENTS, REVISOR, Group, OutputPort
from studio.review.state import ReviewState

INCOMPATIBLE = "output_connected_to_incompatible_input_port"


def wiring_for(module: Destination, purpose: AssistPurpose) -> OutputPort | None:
    """The connection that such a request borrows. A model answers questions even where it serves as a Revisor."""
    takes_revision = purpose == "edit" or module.kind == "model"
    ports = (REVISOR, COMMENTS) if purpose == "edit" else (COMMENTS, REVISOR)
    usable = (each for each in ports if each in module.routes and (each == COMMENTS or takes_revision))
    return None if module.kind == "caller" else next(usable, None)


def askable(state: ReviewState, home: Path, purpose: AssistPurpose) -> list[Destination]:
    return [each for each in destinations(state, home) if wiring_for(each, purpose)]


def why_blocked(state: ReviewState, module: Destination, purpose: AssistPurpose) -> str:
    """By the review's labels or its policy. Consent is not among these, since it is asked for on sending."""
    port = wiring_for(module, purpose)
    if port and not is_allowed(state, port):
        return f"This review’s policy does not allow {PORT_NAMES[port]} to be sent."
    return barred(state, module)


def able_module(state: ReviewState, home: Path, module_id: str, purpose: AssistPurpose) -> tuple[Destination, str]:
    """The module as it is now, and the input at which it takes such a request."""
    if (module := find_module(state, home, module_id)) is None:
        raise RefusedError("That module is no longer connected.", INCOMPATIBLE)
    if (port := wiring_for(module, purpose)) is None:
        what = "edit requests" if purpose == "edit" else "questions"
        raise RefusedError(f"“{module.name}” does not take {what}.", INCOMPATIBLE)
    module = registry.as_it_is_now(module, home)
    return module, check_route(module, port)


def require_readable(module: Destination, size: int, others: Collection[Group] = ()) -> None:
    """The document, of that size, must go whole, and so must the other groups."""
    receiver = module.receiver
    for group in (Group.DOCUMENT, *others):
        if receiver.data_groups is not None and group not in receiver.data_groups:
            raise RefusedError(
                f"“{module.name}” cannot take {GROUP_NAMES[group]}: it does not read that.", INCOMPATIBLE
            )
    if size > (receiver.max_bytes or size):
        raise RefusedError(f"“{module.name}” cannot take the document: it is too large.", INCOMPATIBLE)
