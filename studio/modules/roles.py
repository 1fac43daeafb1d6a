"""What each kind of destination can receive, unless it says otherwise."""

from typing import NamedTuple

from studio.records.destinations import Destination, Role
from studio.records.packages import ExpectedResponse
from studio.records.ports import (
    APPROVED,
    APPROVED_SIGNAL,
    COMMENTS,
    DECISIONS,
    ERROR,
    EVALUATION_REQUEST,
    REJECTED_SIGNAL,
    REVISOR,
    STAGE,
    OutputPort,
)


class Kind(NamedTuple):
    name: str
    routes: dict[OutputPort, str]  # What it is usually sent, and at which of its inputs.
    answer: ExpectedResponse = "agent_reply"  # To comments.


NOTICES: dict[OutputPort, str] = {APPROVED_SIGNAL: "signal_in", REJECTED_SIGNAL: "reject_signal_in", ERROR: "error_in"}
_INSTRUCTED: dict[OutputPort, str] = {COMMENTS: "instruction_in", STAGE: "instruction_in"}

ROLES: dict[Role, Kind] = {
    "revisor": Kind("Revisor", {REVISOR: "revision_in", STAGE: "revision_in"}, "revised_artifact"),
    "evaluator": Kind("Evaluator", {DECISIONS: "human_finding_feedback_in", STAGE: EVALUATION_REQUEST}),
    "original_module": Kind("Drafter", _INSTRUCTED, "revised_artifact"),
    "regular_agent": Kind("Assistant or colleague", _INSTRUCTED),
    "research_module": Kind("Researcher", dict.fromkeys(_INSTRUCTED, "research_request_in"), "research_memo"),
    "source_check_module": Kind("Source checker", _INSTRUCTED, "source_verification"),
    "formatting_module": Kind("Formatter", dict.fromkeys(_INSTRUCTED, "artifact_in"), "formatting_report"),
    "task_agent": Kind("Task Agent", dict.fromkeys(_INSTRUCTED, "task_instruction_in"), "task_graph_patch"),
    "output_module": Kind("Filing or mail", {APPROVED: "artifact_in"}),
    "notifier": Kind("Notifications", NOTICES),
}
BUILT_IN = Destination(
    id="builtin", name="Built-in Revisor", kind="builtin", role="revisor", routes=ROLES["revisor"].routes
)
# A program that submits a review is sent everything, unless its policy says otherwise.
CALLERS_ROUTES: dict[OutputPort, str] = {
    APPROVED: "artifact_in",
    COMMENTS: "instruction_in",
    REVISOR: "revision_in",
    DECISIONS: "human_finding_feedback_in",
    **NOTICES,
}


def input_ports(destination: Destination) -> set[str]:
    if destination.receiver.input_ports is not None:
        return set(destination.receiver.input_ports)
    if destination.kind == "caller":
        return set(destination.routes.values())
    return {*ROLES[destination.role].routes.values(), *NOTICES.values()}
