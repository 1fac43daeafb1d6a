"""A conversation with one module, and whether it can be taken up where it left off."""

from pathlib import Path
from typing import NamedTuple

from studio.assisting.exchanges import Exchange, transcript
from studio.assisting.receivers import able_module, why_blocked
from studio.errors import UserError
from studio.records.asking import Turn
from studio.records.assisting import AssistPurpose, ContinuationStatus, ModuleActivationChatRef
from studio.records.base import new_id
from studio.review.state import ReviewState


class Chat(NamedTuple):
    id: str
    ref: ModuleActivationChatRef
    answered: list[Exchange]
    obstacle: str  # Why nothing can be sent, if that is so.

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Those that go with the next request."""
        resumed = self.answered if self.ref.continuation_status == "resumable" else []
        return tuple(turn for each in resumed for turn in _turns(each))


def chat_with(
    state: ReviewState, home: Path, module_id: str, purpose: AssistPurpose = "question", *, afresh: bool = False
) -> Chat:
    """The latest conversation, or else a new one."""
    earlier = [] if afresh else transcript(state, module_id)
    chat_id = earlier[-1].request.group if earlier else new_id("chat")
    own = [each for each in earlier if each.request.group == chat_id]
    answered = [each for each in own if each.dispatch.answered]
    status, obstacle = _standing(state, home, module_id, purpose, answered)
    is_task_agent = any(each.dispatch.delivery.destination.role == "task_agent" for each in own)
    ref = ModuleActivationChatRef(
        chat_ref=f"item:{chat_id}",
        task_id=state.opened.subject.task_id,
        run_id=state.opened.subject.run_id,
        module_id=module_id,
        activation_seq=len(own),
        chat_kind="task_agent_followup"
        if is_task_agent
        else "module_continuation"
        if status == "resumable"
        else "review_studio_assist",
        continuation_status=status,
    )
    return Chat(chat_id, ref, answered, obstacle)


def _standing(
    state: ReviewState, home: Path, module_id: str, purpose: AssistPurpose, answered: list[Exchange]
) -> tuple[ContinuationStatus, str]:
    if state.sealed:
        return "archived", "This round has been decided. Reopen the review to go on."
    try:
        module, _ = able_module(state, home, module_id, purpose)
    except UserError as error:
        return "capability_missing", str(error)
    if why := why_blocked(state, module, purpose):
        return "policy_blocked", why
    latest = answered[-1].dispatch.answered if answered else None
    return "resumable" if latest and latest.is_resumable else "not_resumable", ""


def _turns(exchange: Exchange) -> tuple[Turn, Turn]:
    request, answered = exchange.request, exchange.dispatch.answered
    about = f"\nOn: “{request.quote}”" if request.quote else ""
    wordless = "(Proposed edits.)" if answered and answered.version else "(No reply in words.)"
    return Turn(speaker="lawyer", text=request.text + about), Turn(speaker="module", text=exchange.reply or wordless)
