"""The latest sequence of stages and the proposals that await review, folded from events."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from studio.records.stages import ReviewActionSequence, ReviewActionStage, SequenceStatus
from studio.review.dispatches import Dispatches
from studio.review.events import Event
from studio.review.sending_events import (
    Answered,
    DeliveryStepped,
    Failed,
    Requested,
    SequenceStarted,
    SequenceStepped,
    Settled,
    StageReturned,
)

_PROPOSING = ("task_graph_patch", "review_action_sequence")


class StageRun(NamedTuple):
    """The latest time that a stage was sent."""

    request: Requested
    returned: StageReturned | None = None

    @property
    def id(self) -> str:
        return self.request.delivery.id


@dataclass(frozen=True)
class Progress:
    start: Event
    started: SequenceStarted
    record: ReviewActionSequence  # With its status and its stage as they are now.
    runs: Mapping[int, StageRun] = field(default_factory=dict)  # By stage number.
    why_paused: str = ""
    is_pause_wanted: bool = False  # Once the stage that is out has answered.

    @property
    def is_live(self) -> bool:
        return self.record.status in ("running", "paused_for_review")

    @property
    def number(self) -> int:
        return self.record.current_stage_number

    @property
    def completed(self) -> tuple[int, ...]:
        return tuple(number for number, run in self.runs.items() if run.returned)

    @property
    def due(self) -> int | None:
        """The stage that going on would run. None if the last has answered."""
        number = self.number + (self.number in self.completed)
        return number if number <= len(self.record.stages) else None

    @property
    def failing(self) -> list[str]:
        """The names of the modules whose last verdict in it is a fail."""
        returns = ((self.started.names[number - 1], run.returned) for number, run in self.runs.items())
        verdicts = {name: each.verdict for name, each in returns if each and each.verdict}
        return [name for name, verdict in verdicts.items() if verdict == "fail"]

    def stage(self, number: int) -> ReviewActionStage:
        return self.record.stages[number - 1]

    def after(self, event: Event) -> "Progress":
        run = self.runs.get(self.number)
        match payload := event.payload:
            case _ if event.ends_stages:
                return self._now("cancelled")
            case Requested() if payload.stage:
                number = payload.stage.number
                record = self.record.but(current_stage_number=number)
                runs = {**self.runs, number: StageRun(payload)}
                return replace(self, record=record, runs=runs, is_pause_wanted=False)._now("running")
            case StageReturned() if run:
                return replace(self, runs={**self.runs, self.number: run._replace(returned=payload)})
            case Failed() | DeliveryStepped() if run and payload.delivery_id == run.id:
                return self._now("paused_for_review" if payload.type in ("failed", "withdrawn") else "running")
            case SequenceStepped(type="sequence_paused"):
                return self._now("paused_for_review", payload.reason)
            case SequenceStepped(type="sequence_completed"):
                return self._now("completed")
            case SequenceStepped():
                return replace(self, is_pause_wanted=payload.type == "pause_requested")
        return self

    def _now(self, status: SequenceStatus, why: str = "") -> "Progress":
        return replace(self, record=self.record.but(status=status), why_paused=why)


@dataclass(frozen=True)
class Sequences:
    latest: Progress | None = None
    proposals: tuple[str, ...] = ()  # The ids of the deliveries whose answers they are.

    @property
    def live(self) -> Progress | None:
        return self.latest if self.latest and self.latest.is_live else None

    @property
    def status(self) -> SequenceStatus | None:
        return self.latest.record.status if self.latest else None

    def after(self, event: Event, dispatches: Dispatches) -> "Sequences":
        match payload := event.payload:
            case SequenceStarted():
                return replace(self, latest=Progress(event, payload, payload.record))
            case Answered():
                is_in_words = dispatches.by_id[payload.delivery_id].delivery.expects in _PROPOSING
                if payload.stages or (is_in_words and payload.message.strip()):
                    return replace(self, proposals=(*self.proposals, payload.delivery_id))
            case Settled(type="proposal_reviewed"):
                return replace(self, proposals=tuple(each for each in self.proposals if each != payload.subject_id))
        return replace(self, latest=live.after(event)) if (live := self.live) else self
