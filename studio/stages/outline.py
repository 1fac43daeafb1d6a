"""A sequence as the lawyer writes it, and turning that into the specification's stages."""

from collections.abc import Sequence
from pathlib import Path

from studio.errors import RefusedError
from studio.gate.routing import destinations
from studio.modules.roles import BUILT_IN, ROLES
from studio.records.asking import Asked, Expected, ProposedStage
from studio.records.base import Model, new_id, now
from studio.records.destinations import Destination, Role
from studio.records.notes import Intent, ReviewInstruction
from studio.records.ports import CARRIES, STAGE, Group
from studio.records.stages import (
    MOST_STAGES,
    AfterResponse,
    ExecutionMode,
    ReviewActionStage,
    StageDestination,
    StageTarget,
)
from studio.review.state import ReviewState

_WORK: dict[Role, tuple[StageTarget, Intent]] = {
    "research_module": ("research_module", "research"),
    "source_check_module": ("regular_agent", "source_check"),
    "original_module": ("drafting_module", "revise"),
    "regular_agent": ("regular_agent", "other"),
    "revisor": ("revisor", "revise"),
    "evaluator": ("outcome_evaluator", "evaluate"),
    "formatting_module": ("formatting_module", "format"),
    "task_agent": ("task_agent", "replan"),
}
_TO_READ = (Group.DOCUMENT, Group.SOURCES, Group.STAGE_RESPONSES)
_TO_REVISE = (*_TO_READ, Group.NOTES, Group.INSTRUCTIONS, Group.FINDINGS, Group.FINDING_DECISIONS, Group.REPAIRS)


class Step(Model):
    role: Role
    module_id: str | None = None
    instruction: str = ""
    groups: tuple[Group, ...] = _TO_READ
    prior: tuple[int, ...] | None = None  # The stages whose answers go. None is every earlier one.
    after: AfterResponse = "continue_to_next_stage"


class Outline(Model):
    name: str = ""  # As a template.
    mode: ExecutionMode = "auto_until_stage_review"
    steps: tuple[Step, ...]


def usual_step(role: Role, instruction: str = "") -> Step:
    """A draft is worth looking at before more is built on it."""
    if ROLES[role].answer == "revised_artifact":
        return Step(role=role, instruction=instruction, groups=_TO_REVISE, after="pause_for_user_review")
    return Step(role=role, instruction=instruction)


def proposed(stages: Sequence[ProposedStage]) -> Outline:
    return Outline(steps=tuple(usual_step(each.role, each.instruction) for each in stages))


def receivers(state: ReviewState, home: Path) -> list[Destination]:
    """A submitter collects only when a round is decided, so it can take no stage."""
    everything = destinations(state, home)
    return [each for each in everything if STAGE in each.routes and each.role in _WORK and each.kind != "caller"]


def obvious_receiver(step: Step, offered: Sequence[Destination]) -> str | None:
    if any(each.id == step.module_id for each in offered):
        return step.module_id
    alike = [each.id for each in offered if each.role == step.role]
    connected = [each for each in alike if each != BUILT_IN.id] or alike
    return connected[0] if len(connected) == 1 else None


def expected_from(module: Destination) -> Expected:
    return "evaluation_findings" if module.role == "evaluator" else ROLES[module.role].answer


def own_asks(stage: ReviewActionStage) -> list[Asked]:
    """An instruction a line, as on the other sheets."""
    own = stage.instruction
    return [
        Asked(id=f"{own.instruction_id}-{at}", kind="instruction", text=text, intent=own.intent)
        for at, text in enumerate(filter(None, map(str.strip, own.text.splitlines())), 1)
    ]


def require_length(outline: Outline) -> None:
    if not 1 <= len(outline.steps) <= MOST_STAGES:
        raise RefusedError(f"A sequence has from 1 to {MOST_STAGES} stages.")


def stage_of(number: int, step: Step, offered: Sequence[Destination]) -> ReviewActionStage:
    module = next((each for each in offered if each.id == step.module_id), None)
    if module is None:
        raise RefusedError("Choose who does this stage.")
    if not step.instruction.strip():
        raise RefusedError("Write what this stage is to do.")
    prior = tuple(range(1, number)) if step.prior is None else step.prior
    if not all(0 < each < number for each in prior):
        raise RefusedError(
            "A stage can be given only the answers of stages before it.", "sequence_runner_duplicates_existing_looper"
        )
    (kind, intent), expected, groups = _WORK[module.role], expected_from(module), CARRIES[STAGE] & set(step.groups)
    return ReviewActionStage.model_validate(
        {
            "stage_number": number,
            "output_port": f"{STAGE}[{number}]",
            "response_port": f"stage_response_in[{number}]",
            "destination": StageDestination(
                kind=kind, target_ref=f"module:{module.id}", input_port=module.routes[STAGE]
            ),
            "instruction": ReviewInstruction(
                instruction_id=new_id("instruction"),
                text=step.instruction.strip(),
                scope="task_graph" if intent == "replan" else "whole_artifact",
                intent=intent,
                priority="normal",
                created_at=now(),
            ),
            "include_data_groups": sorted(groups),
            "include_prior_stage_responses": prior if Group.STAGE_RESPONSES in groups else (),
            "expected_response": "research_memo" if expected == "source_verification" else expected,
            "after_response": step.after,
        }
    )
