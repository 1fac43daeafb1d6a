"""The notices on a sequence that is under way, and on what a Task Agent has proposed."""

from collections.abc import Iterator
from functools import partial

from studio.wording import counted
from ui.card_layout import Action
from ui.context import Context
from ui.gate_notices import Notice
from ui.staging.steering import headline, open_builder, way_on


def about_stages(context: Context) -> Iterator[Notice]:
    state = context.state
    show: Action = ("Show stages", partial(context.link_followed.emit, "stages", -1))
    for key in state.sequences.proposals:
        dispatch = state.dispatches.by_id[key]
        name = dispatch.delivery.destination.name
        if dispatch.answered and (stages := dispatch.answered.stages):
            text = f"{name} proposes {counted(len(stages), 'stage')} of work. Nothing runs until you start it."
            yield Notice("caution", text, [("Review proposal…", partial(open_builder, context, key))], key)
        else:
            yield Notice(
                "notice", f"{name} suggests a new plan, in words. Nothing is applied.", [("Read it", show[1])], key
            )
    if progress := state.sequences.live:
        is_running = progress.record.status == "running"
        actions = [] if is_running else way_on(context, progress)[:1]
        yield Notice("notice" if is_running else "caution", headline(context, progress), [*actions, show])
    elif (ended := state.sequences.latest) and ended.record.status == "completed":
        is_of_this_round = ended.start.session_id == state.session_id
        if is_of_this_round and not state.sealed:
            yield Notice("notice", headline(context, ended), [show], ended.record.sequence_id)
