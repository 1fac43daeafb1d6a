"""The notices on a sequence that is under way, and on what a Task Agent has proposed."""

from collections.abc import Iterator
from functools import partial

from studio.wording import counted
from ui.card_layout import Action
from ui.context import Context
from ui.gate_notices import Notice
from ui.staging.steering import headline, open_builder, steer, way_on


def about_stages(context: Context) -> Iterator[Notice]:
    state, progress = context.state, context.state.sequences.latest
    show = partial(context.link_followed.emit, "stages", -1)
    for key in state.sequences.proposals:
        dispatch = state.dispatches.by_id[key]
        name, dismiss = dispatch.delivery.destination.name, ("Dismiss", steer(context, "dismiss", proposal_id=key))
        if dispatch.answered and (stages := dispatch.answered.stages):
            text = f"{name} proposes {counted(len(stages), 'stage')} of work. Nothing runs until you start it."
            yield Notice("caution", text, [("Review proposal…", partial(open_builder, context, key)), dismiss])
        else:
            text = f"{name} suggests a new plan, in words. Nothing is applied."
            yield Notice("notice", text, [("Show it", show), dismiss])
    if progress is None or state.sealed or progress.start.session_id != state.session_id:
        return
    text, status = headline(context, progress), progress.record.status
    actions: list[Action] = [("Show stages", show)]
    if status == "running":
        yield Notice("notice", text, actions)
    elif status == "paused_for_review":
        yield Notice("caution", text, [*way_on(context, progress), *actions])
    elif status == "completed":
        text, key = f"{text} The decision is yours.", progress.record.sequence_id
        yield Notice("caution" if progress.failing else "notice", text, actions, key)
