"""What has been asked of modules, and what they have left to the lawyer. It reads only the state, and is quick."""

from typing import NamedTuple

from studio.records.asking import RevisionPlan
from studio.review.dispatches import Dispatch
from studio.review.placed import Placed
from studio.review.sending_events import RaisedCall, Requested
from studio.review.state import ReviewState

IN_AGENT, IN_ROOM = ("question", "edit"), ("room",)


class Exchange(NamedTuple):
    request: Requested
    dispatch: Dispatch

    @property
    def id(self) -> str:
        return self.dispatch.delivery.id

    @property
    def module_id(self) -> str:
        return self.dispatch.delivery.destination.id

    @property
    def name(self) -> str:
        return self.dispatch.delivery.destination.name

    @property
    def reply(self) -> str:
        return self.dispatch.answered.message.strip() if self.dispatch.answered else ""


class PausedPlan(NamedTuple):
    dispatch: Dispatch
    plan: RevisionPlan

    @property
    def id(self) -> str:
        return self.dispatch.delivery.id

    @property
    def name(self) -> str:
        return self.dispatch.delivery.destination.name


class OpenCall(NamedTuple):
    raised: RaisedCall
    name: str  # Of the module that raised it.
    waiting_draft: int | None  # The version that came with it, until that is taken in or discarded.
    is_escalated: bool

    def start(self, placed: Placed) -> int:
        """-1 if it has no place."""
        anchor = placed.anchors([self.raised.id]).get(self.raised.id)
        return anchor.start if anchor and anchor.attached else -1


def exchanges(state: ReviewState, purposes: tuple[str, ...]) -> list[Exchange]:
    return [
        Exchange(request, each)
        for each in state.dispatches.by_id.values()
        if isinstance(request := each.event.payload, Requested) and request.purpose in purposes
    ]


def transcript(state: ReviewState, module_id: str) -> list[Exchange]:
    return [each for each in exchanges(state, IN_AGENT) if each.module_id == module_id]


def paused_plans(state: ReviewState) -> list[PausedPlan]:
    """A plan lapses with the round in which it came."""
    return [
        PausedPlan(each, answered.plan)
        for key, each in state.dispatches.by_id.items()
        if (answered := each.answered) and answered.plan and key not in state.settled
        if each.answer and each.answer.session_id == state.session_id and not state.sealed
    ]


def replanning(state: ReviewState) -> list[Dispatch]:
    """The plans that have gone back to be planned again."""
    awaited = (each for each in state.dispatches.awaited if each.delivery.expects == "revision_plan")
    return [each for each in awaited if isinstance(each.event.payload, Requested)]


def open_calls(state: ReviewState) -> list[OpenCall]:
    """A hard call outlasts its round, and one that was referred to someone else is still open."""
    return [
        OpenCall(
            call,
            each.delivery.destination.name,
            answered.version if answered.version in state.unseen_versions else None,
            call.id in state.settled,
        )
        for each in state.dispatches.by_id.values()
        if (answered := each.answered)
        for call in answered.calls
        if call.id not in state.settled or state.settled[call.id].outcome == "escalate_to_human"
    ]
