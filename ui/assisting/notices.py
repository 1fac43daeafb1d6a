"""The notices on a plan or hard calls that wait, and on answers whose panel is out of sight."""

from collections.abc import Iterable, Iterator
from functools import partial

from studio.assisting.exchanges import IN_AGENT, IN_ROOM, Exchange, OpenCall, exchanges, open_calls, paused_plans
from studio.layout import ReviewStudioPanel
from studio.review.dispatches import Dispatch
from studio.wording import counted, listed, shortened
from ui.assisting.attention import Attention
from ui.card_layout import Action
from ui.context import Context
from ui.gate_notices import Notice


def about_questions(context: Context) -> Iterator[Notice]:
    state = context.state
    for paused in paused_plans(state)[:1]:
        text = (
            f"{paused.name} has a plan of {counted(len(paused.plan.steps), 'step')}, and edits nothing until you agree."
        )
        yield Notice("caution", text, [_leading_to(context, "Review the plan", "plan")])
    yield from _about_missing_plans(context)
    if not state.sealed and (calls := [each for each in open_calls(state) if not each.is_escalated]):
        text = f"{_names(calls)} left {counted(len(calls), 'hard call')} to you."
        yield Notice("caution", text, [_leading_to(context, "Show hard calls", "hard_calls")], calls[-1].raised.id)
    yield from _about_answers(context, "agent", IN_AGENT)
    yield from _about_answers(context, "room", IN_ROOM)


def _about_missing_plans(context: Context) -> Iterator[Notice]:
    state = context.state
    for key, each in () if state.sealed else state.dispatches.by_id.items():
        is_of_this_round = each.answer and each.answer.session_id == state.session_id
        if each.delivery.expects == "revision_plan" and is_of_this_round and each.answered and not each.answered.plan:
            text = f"{each.delivery.destination.name} gave no plan. {shortened(each.answered.message, 500)}"
            yield Notice("caution", text.strip(), [("Keep my instructions", partial(_keep, context, each))], key)


def _keep(context: Context, dispatch: Dispatch) -> None:
    from studio.assisting.plans import keep_instructions  # Left out of starting up.

    said = "Your instructions wait under Comments for your next send."
    context.bench.run(partial(keep_instructions, dispatch=dispatch), lambda _: context.said.emit(said))


def _about_answers(context: Context, panel: ReviewStudioPanel, purposes: tuple[str, ...]) -> Iterator[Notice]:
    """A draft or a plan has a notice of its own."""
    news = [each for each in exchanges(context.state, purposes) if Attention.of(context).is_news(each)]
    answered = [each for each in news if (it := each.dispatch.answered) and not (it.version or it.plan)]
    failed = [each for each in news if not each.dispatch.answered]
    for tone, found, what, action in (
        ("notice", answered, "answered", "Read it"),
        ("caution", failed, "could not answer", "See why"),
    ):
        if found:
            yield Notice(
                tone, f"{_names(found)} {what}.", [_leading_to(context, action, panel)], f"{what} {found[-1].id}"
            )


def _leading_to(context: Context, name: str, panel: ReviewStudioPanel) -> Action:
    return name, partial(context.link_followed.emit, panel, -1)


def _names(items: Iterable[Exchange | OpenCall]) -> str:
    return listed(list(dict.fromkeys(each.name for each in items)))
