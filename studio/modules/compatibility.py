"""Whether an output may be connected to a destination's input. Asked on connecting, and again at each send."""

from collections.abc import Mapping
from typing import cast

from studio.errors import RefusedError
from studio.modules.roles import input_ports
from studio.records.destinations import Destination
from studio.records.ports import (
    APPROVED,
    APPROVED_SIGNAL,
    CARRIES,
    COMMENTS,
    DECISIONS,
    ERROR,
    RECEIVED_AT,
    REJECTED_SIGNAL,
    REVISOR,
    STAGE,
    OutputPort,
)

PORT_NAMES: dict[OutputPort, str] = {
    APPROVED: "approved documents",
    COMMENTS: "comments and instructions",
    REVISOR: "requests for revision",
    DECISIONS: "decisions on findings",
    APPROVED_SIGNAL: "notices of approval",
    REJECTED_SIGNAL: "notices of rejection",
    STAGE: "stages of a sequence",
    ERROR: "notices of errors",
}
_INTERNAL_RECORDS = ("feedback_bundle_out", "evaluation_result_out", "formal_assessment_out", "review_record_out")


def known_routes(routes: Mapping[str, str]) -> dict[OutputPort, str]:
    for name in routes:
        if name not in CARRIES:
            raise RefusedError(f"“{name}” is not an output. The outputs are {', '.join(CARRIES)}.", _lint_for(name))
    return cast(dict[OutputPort, str], dict(routes))


def check_route(destination: Destination, port: OutputPort) -> str:
    """Gives the input at which it is received."""
    name, what, inlet = destination.name, PORT_NAMES[port], destination.routes.get(port)
    if inlet is None:
        raise _incompatible(f"“{name}” is not connected for {what}.")
    if inlet not in RECEIVED_AT[port]:
        lint = {REVISOR: "revisor_request_not_routed_to_revision_in"}.get(port, "")
        lint = "error_out_uses_review_signal_package" if port == ERROR and "signal" in inlet else lint
        raise _incompatible(f"{port} cannot be connected to {inlet}, only to {' or '.join(RECEIVED_AT[port])}.", lint)
    if inlet not in input_ports(destination):
        raise _incompatible(f"“{name}” cannot take {what}: it has no input “{inlet}”.")
    return inlet


def check_connection(destination: Destination) -> None:
    for port in destination.routes:
        check_route(destination, port)


def _incompatible(message: str, lint: str = "") -> RefusedError:
    return RefusedError(message, lint or "output_connected_to_incompatible_input_port")


def _lint_for(name: str) -> str:
    if name in _INTERNAL_RECORDS:
        return "output_port_named_after_internal_record"
    if name.startswith("stage_response"):
        return "stage_response_declared_as_output"
    lints = {"signal_out": "generic_signal_out_declared", "work_sent_signal_out": "work_sent_signal_output_declared"}
    unadmitted = "named_signal_port_missing_owner_admission"
    return lints.get(name, unadmitted if name.endswith("signal_out") else "output_connected_to_incompatible_input_port")
