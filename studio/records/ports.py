"""The ports, the data groups that each may carry, and the inputs at which each can be received."""

from enum import IntEnum
from typing import Literal

# Those that a review's policy can close.
GateOutput = Literal[
    "approved_review_package_out",
    "user_comments_revisions_out",
    "revisor_request_out",
    "finding_decisions_out",
    "approved_signal_out",
    "rejected_signal_out",
    "stage_instruction_out",
]
OutputPort = Literal[GateOutput, "error_out"]
# The studio's own.
InputPort = Literal[
    "subject_in",
    "context_in",
    "review_context_in",
    "stage_response_in",
    "revisor_candidate_in",
    "evaluator_result_in",
    "module_reply_in",
]
ReviewTerminalAction = Literal[
    "approve_continue",
    "approve_proceed",
    "send_comments_revisions",
    "send_to_revisor",
    "submit_finding_decisions",
    "reject_stop",
]

APPROVED: OutputPort = "approved_review_package_out"
COMMENTS: OutputPort = "user_comments_revisions_out"
REVISOR: OutputPort = "revisor_request_out"
DECISIONS: OutputPort = "finding_decisions_out"
APPROVED_SIGNAL: OutputPort = "approved_signal_out"
REJECTED_SIGNAL: OutputPort = "rejected_signal_out"
STAGE: OutputPort = "stage_instruction_out"
ERROR: OutputPort = "error_out"

APPROVALS: tuple[ReviewTerminalAction, ...] = ("approve_continue", "approve_proceed")
EVALUATION_REQUEST = "evaluation_request_in"  # A module's input. A recheck goes there by no output port.


class Group(IntEnum):
    ORIGINAL = 1
    DOCUMENT = 2
    NOTES = 3
    INSTRUCTIONS = 4
    REVISIONS = 5
    FINDINGS = 6
    FINDING_DECISIONS = 7
    REPAIRS = 8
    LOCKS = 9
    SOURCES = 10
    ROUTE = 11
    RECORD = 12
    SIGNAL = 13
    STAGE_INSTRUCTION = 14
    STAGE_RESPONSES = 15
    GRAPH_PATCH_REQUEST = 16
    REJECTION_NOTE = 17


def _groups(*numbers: int) -> frozenset[Group]:
    return frozenset(map(Group, numbers))


CARRIES: dict[OutputPort, frozenset[Group]] = {
    APPROVED: _groups(2, 3, 4, 5, 9, 11, 12),
    COMMENTS: _groups(*range(2, 13), 16),
    REVISOR: _groups(*range(2, 13)),
    DECISIONS: _groups(2, 3, 6, 7, 11, 12),
    APPROVED_SIGNAL: _groups(2, 12, 13),
    REJECTED_SIGNAL: _groups(2, 12, 13, 17),
    STAGE: _groups(*range(2, 13), 14, 15),
    ERROR: _groups(12),
}
WITH_THE_FILE = (APPROVED, COMMENTS, REVISOR, STAGE)  # The other ports only name the document.

RECEIVED_AT: dict[OutputPort, tuple[str, ...]] = {
    APPROVED: ("artifact_in", "data_in", "subject_in"),
    COMMENTS: ("instruction_in", "research_request_in", "artifact_in", "task_instruction_in", "graph_patch_request_in"),
    REVISOR: ("revision_in",),
    DECISIONS: ("human_finding_feedback_in",),
    APPROVED_SIGNAL: ("signal_in",),
    REJECTED_SIGNAL: ("reject_signal_in", "signal_in"),
    STAGE: (
        "instruction_in",
        "research_request_in",
        "revision_in",
        "subject_in",
        EVALUATION_REQUEST,
        "artifact_in",
        "task_instruction_in",
    ),
    ERROR: ("error_in",),
}
