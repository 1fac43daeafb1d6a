"""The notices above the document: where it is, what came back, and what was decided."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from studio.review.log import OUTCOMES
from studio.wording import when
from ui import gate_actions, trip_actions
from ui.context import Context
from ui.dialogs.returned import show_return
from ui.panels.history import can_restore, restore
from ui.widgets import Label, button, column, frame, row

Action = tuple[str, Callable[[], object]]


class Notice(NamedTuple):
    tone: str
    text: str
    actions: list[Action]
    key: str = ""  # If it has one, it can be dismissed.


class Banners(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._dismissed: set[str] = set()
        self._shown: list[tuple[str, list[str]]] = []
        self.notices: list[Notice] = []
        self._column = column(spacing=6)
        self._column.setContentsMargins(18, 12, 18, 6)
        self.setLayout(self._column)

    def refresh(self) -> None:
        self.notices = [each for each in self._all_notices() if each.key not in self._dismissed]
        shown = [(notice.text, [name for name, _ in notice.actions]) for notice in self.notices]
        self.setVisible(bool(shown))
        if shown == self._shown:
            return
        self._shown = shown
        while (item := self._column.takeAt(0)) is not None:
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for tone, text, actions, key in self.notices:
            buttons = [button(name, action, small=True) for name, action in actions]
            if key:
                buttons.append(button("Dismiss", partial(self._dismiss, key), "link", small=True))
            layout = row(Label(text, wrap=True), *buttons, margins=(12, 7))
            layout.setStretch(0, 1)
            self._column.addWidget(frame(tone, layout))

    def forget(self) -> None:
        self._dismissed, self._shown = set(), []

    def _dismiss(self, key: str) -> None:
        self._dismissed.add(key)
        self.refresh()

    def _all_notices(self) -> Iterator[Notice]:
        context = self._context
        if viewing := context.viewing:
            actions: list[Action] = [("Back to current", partial(context.view_version, None))]
            if can_restore(context, viewing.version):
                actions.insert(0, ("Restore this version", partial(restore, context, viewing.version)))
            yield Notice("notice", f"You are viewing version {viewing.version.number}, read-only.", actions)
            return
        yield from self._about_decisions()
        yield from self._about_editor()
        for text in dict.fromkeys(context.content.notices):
            yield Notice("caution", text, [], text)

    def _about_decisions(self) -> Iterator[Notice]:
        context, state = self._context, self._context.state
        for pending in state.outbox:
            actions: list[Action] = [
                ("Try again", partial(gate_actions.retry_delivery, context, pending)),
                ("Save elsewhere…", partial(gate_actions.deliver_elsewhere, context, pending)),
            ]
            yield Notice(
                "caution", f"The decision is recorded, but its file is not yet in “{pending.folder}”.", actions
            )
        if state.sealed:
            decision = state.decisions[-1]
            event, delivery = decision.event, decision.decided.delivery
            text = f"{OUTCOMES[decision.decided.action]} by {event.actor.name} on {when(event.created_at)}."
            actions = []
            if decision.delivered_to and delivery:
                path = Path(decision.delivered_to)
                text += f" Saved as “{path.name}”."
                folder = QUrl.fromLocalFile(path if len(delivery.files) > 1 else path.parent)
                actions.append(("Show in folder", partial(QDesktopServices.openUrl, folder)))
                actions.append(("Save a copy…", partial(gate_actions.deliver_elsewhere, context, delivery)))
            yield Notice("notice", text, actions)

    def _about_editor(self) -> Iterator[Notice]:
        context, state, run = self._context, self._context.state, self._context.commands.run
        if trip := state.open_trip:
            text = f"{trip.editor_name} has the document. Each save comes back here."
            if state.opened.download_marker:
                text += " It came from outside, so Word may ask you to Enable Editing."
            actions: list[Action] = [
                ("I saved it elsewhere…", partial(run, "import_saved")),
                ("I’ve finished", partial(run, "finish_outside")),
            ]
            yield Notice("notice", text, actions)
        if problem := context.bench.outside.problem:
            yield Notice("caution", problem, [])
        for path in () if state.sealed else context.bench.outside.other_saves:
            importing = [("Import it", partial(trip_actions.import_file, context, path))]
            yield Notice("caution", f"“{path.name}” was saved beside the working copy.", list(importing), str(path))
        latest = state.versions[-1]
        report: Action = ("What came back", partial(show_return, context, latest))
        if state.unseen_versions:
            aside = state.versions[state.unseen_versions[-1] - 1]
            text = f"A late save was kept as version {aside.number}. It has not replaced the document you see."
            actions = [("What came back", partial(show_return, context, aside))]
            yield Notice(
                "caution", text, [*actions, ("View", partial(context.view_version, aside))], f"aside {aside.number}"
            )
        elif latest.report_ref and not state.sealed and not state.journal and latest.number > state.round_base:
            yield Notice("caution", f"{latest.summary}.", [report], f"returned {latest.number}")
