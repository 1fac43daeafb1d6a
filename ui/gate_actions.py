"""The commands that decide a round, and what follows a decision."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from native.roundtrip.trips import Trips
from studio.gate import delivery
from studio.gate.preflight import Prepared, prepare
from studio.records.packages import ReviewTerminalAction
from studio.review import versions
from studio.review.events import Delivery
from studio.review.review import Review
from ui.context import Context
from ui.dialogs.base import browse
from ui.dialogs.decisions import ApproveDialog, DecisionDialog, RejectDialog, SendDialog, suggested_copy

_DIALOGS: dict[str, tuple[ReviewTerminalAction, Callable[[Context, Prepared], DecisionDialog]]] = {
    "approve": ("approve_continue", ApproveDialog),
    "send": ("send_to_revisor", SendDialog),
    "stop": ("reject_stop", RejectDialog),
}


def bind_decisions(context: Context) -> None:
    for command, (action, dialog) in _DIALOGS.items():
        context.commands.bind(command, partial(_begin, context, action, dialog), context.can_annotate)
    context.commands.bind(
        "reopen", lambda: context.bench.run(versions.reopen), lambda: context.is_open() and context.state.sealed
    )


def _begin(
    context: Context, action: ReviewTerminalAction, dialog: Callable[[Context, Prepared], DecisionDialog]
) -> None:
    def check(review: Review, trips: Trips) -> Prepared:
        trips.check(thorough=True)
        return prepare(review, action, trips.warnings())

    if not context.bench.busy:
        context.bench.run_with_trips(check, lambda prepared: dialog(context, prepared).open())


def retry_delivery(context: Context, pending: Delivery) -> None:
    context.bench.run(lambda review: delivery.deliver(review, pending))


def deliver_elsewhere(context: Context, pending: Delivery) -> None:
    def save(destination: Path) -> None:
        context.bench.run(lambda review: delivery.deliver_elsewhere(review, pending, destination))

    if len(pending.files) > 1:
        browse(context.view, "Choose the hand-off folder", QFileDialog.FileMode.Directory, save)
    else:
        browse(
            context.view,
            "Save the approved file",
            QFileDialog.FileMode.AnyFile,
            save,
            str(suggested_copy(context.state)),
        )
