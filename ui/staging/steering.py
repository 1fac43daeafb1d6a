"""Where a sequence stands, in words, and what the lawyer can do to it."""

from collections.abc import Callable
from functools import partial

from studio.review.review import Review
from studio.review.sequences import Progress
from studio.wording import listed
from ui.card_layout import Action
from ui.context import Context
from ui.module_notices import actions_on, standing_of


def headline(context: Context, progress: Progress) -> str:
    status, where = progress.record.status, f"stage {progress.number} of {len(progress.record.stages)}"
    dispatch = context.state.dispatches.by_id[progress.runs[progress.number].id]
    verdict = f" The verdict of {listed(progress.failing)} was a fail." if progress.failing else ""
    if status == "completed":
        return f"The sequence finished with {where}.{verdict}"
    if status == "cancelled":
        return f"The sequence was cancelled at {where}."
    if status == "running":
        then = " It will pause after this stage." * progress.is_pause_wanted
        return f"{where.capitalize()}. {standing_of(context, dispatch)}{then}"
    if dispatch.answered:
        return f"Paused after {where}.{verdict} {progress.why_paused}".strip()
    return f"Paused at {where}. {standing_of(context, dispatch) if dispatch.problem else 'You stopped it.'}"


def way_on(context: Context, progress: Progress) -> list[Action]:
    """The one thing to do next, if there is any."""
    dispatch = context.state.dispatches.by_id[progress.runs[progress.number].id]
    if progress.record.status == "running":
        is_last, is_wanted = progress.number == len(progress.record.stages), progress.is_pause_wanted
        name = "Don’t pause" if is_wanted else "Pause after this stage"
        return [] if is_last else [(name, steer(context, "pause", wanted=not is_wanted))]
    if dispatch.is_open:
        return actions_on(context, dispatch)[:1]
    if progress.due:
        return [(f"Run stage {progress.due}", partial(run_stage, context, progress, progress.due))]
    return [("Finish", steer(context, "finish"))]


def steer(context: Context, name: str, **arguments: object) -> Callable[[], None]:
    def run(review: Review) -> None:
        from studio.stages import runner  # Left out of starting up.

        getattr(runner, name)(review, **arguments)

    return lambda: context.bench.run(run)


def run_stage(context: Context, progress: Progress, number: int) -> None:
    from studio.stages.outline import receivers  # Left out of starting up.

    run, key = steer(context, "run_stage", number=number), progress.stage(number).module_id
    module = next((each for each in receivers(context.state, context.bench.folder) if each.id == key), None)
    context.with_consent(module, context.view, run) if module else run()


def open_builder(context: Context, proposal_id: str | None) -> None:
    """With no proposal, it starts from the supplied sequence."""
    from ui.staging.builder import SequenceDialog  # Left out of starting up.

    SequenceDialog(context, proposal_id).open()
