"""The screen of one review. It only lays out and connects."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QMenu, QSplitter, QTabWidget, QWidget

from studio.review import editing
from studio.wording import counted
from ui.banners import Banners
from ui.cards import CardList
from ui.context import Context
from ui.find_bar import FindBar
from ui.gate_actions import bind_decisions
from ui.panels.changes import ChangesPanel
from ui.panels.comments import CommentsPanel
from ui.panels.history import ProvenancePanel, VersionsPanel
from ui.panels.outline import OutlinePanel
from ui.trip_actions import bind_trips
from ui.widgets import Line, column, frame, row

_MESSAGE_MILLISECONDS = 6000


class Desk(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.view = context, context.view
        self._review_id = ""
        self.changes, self.comments = ChangesPanel(context), CommentsPanel(context)
        self.versions, self.provenance = VersionsPanel(context), ProvenancePanel(context)
        self._panels = (self.changes, self.comments, self.versions, self.provenance)
        self.outline, self.banners, self.find_bar = OutlinePanel(context), Banners(context), FindBar(context)
        self.tabs = QTabWidget(usesScrollButtons=False)
        for panel in self._panels:
            self.tabs.addTab(panel, "")
        self.title, self.subtitle, self.status = Line(role="title"), Line(role="muted"), Line(role="muted")
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        button = self.context.commands.button
        names = column(self.title, self.subtitle, spacing=0)
        history = [button(name, "link", name.capitalize()) for name in ("undo", "redo", "find")]
        header = row(button("home", "link", "‹ Reviews"), names, *history, button("open_outside"), margins=(12, 8))
        header.setStretch(1, 1)
        self._deciding = [button("stop", "danger"), button("send"), button("approve", "primary")]
        self._reopen = button("reopen")
        footer = row(self.status, *self._deciding, self._reopen, margins=(16, 12), spacing=10)
        splitter = QSplitter(handleWidth=1)
        middle = frame("desk", column(self.find_bar, self.banners, self.view, spacing=0))
        for widget, least, stretch in ((self.outline, 150, 0), (middle, 420, 1), (self.tabs, 350, 0)):
            widget.setMinimumWidth(least)
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.count() - 1, stretch)
            splitter.setCollapsible(splitter.count() - 1, widget is self.outline)
        splitter.setSizes([200, 800, 360])
        layout = column(frame("header", header), splitter, frame("footer", footer), spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        context, view, bind = self.context, self.view, self.context.commands.bind
        bind_decisions(context)
        bind_trips(context)
        for name, backwards in (("undo", True), ("redo", False)):
            bind(name, partial(self._step_history, backwards), partial(self._can_step_history, backwards))
        bind("copy", view.copy, context.is_open)
        for name, steps in (("zoom_in", 1), ("zoom_out", -1), ("zoom_fit", 0)):
            bind(name, partial(view.zoom, steps), context.is_open)
        context.changed.connect(self.refresh)
        context.said.connect(self._say)
        self._message_timer.timeout.connect(self._show_status)
        self.tabs.currentChanged.connect(self._refresh_history)
        self.changes.cards.chosen.connect(lambda: self.tabs.setCurrentWidget(self.changes))
        self.changes.cards.chosen.connect(self._show_status)
        self.changes.filtered.connect(self._show_status)
        self.comments.composer.opened.connect(lambda: self.tabs.setCurrentWidget(self.comments))
        view.clicked.connect(self._select_at)
        view.typed.connect(lambda: self._say(f"To change the wording, use Open in {context.bench.editor.name}."))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_menu)

    def refresh(self) -> None:
        context, state = self.context, self.context.state
        is_new = state.id != self._review_id
        if is_new:
            self._review_id, context.viewing = state.id, None
            context.colours.forget()
            self.view.clear()
            self.banners.forget()
            self.changes.show_everything()
            for cards in self.findChildren(CardList):
                cards.clear()
        content = context.content
        context.colours.meet(change.author for change in content.changes if change.origin == "tracked")
        self.banners.refresh()
        self.view.show_content(content)
        for part in (self.outline, self.changes, self.comments, self.find_bar):
            part.refresh()
        if is_new:
            self.tabs.setCurrentWidget(self.changes if content.changes or not content.threads else self.comments)
        self._refresh_history()
        for panel in self._panels:
            self.tabs.setTabText(self.tabs.indexOf(panel), panel.title)
        self.title.setText(state.title)
        edits = f" + {counted(len(state.journal), 'edit')}" if state.journal else ""
        showing = (
            f"viewing version {context.viewing.version.number}"
            if context.viewing
            else f"version {state.current_number}{edits}"
        )
        self.subtitle.setText(f"Round {state.round_number} · {showing} · saved")
        for each in self._deciding:
            each.setVisible(not state.sealed)
        self._reopen.setVisible(state.sealed)
        self._show_status()
        context.commands.refresh()

    def _refresh_history(self) -> None:
        if (panel := self.tabs.currentWidget()) in (self.versions, self.provenance) and self.context.is_open():
            (self.versions if panel is self.versions else self.provenance).refresh()

    def _say(self, message: str) -> None:
        self.status.setText(message)
        self._message_timer.start()

    def _show_status(self) -> None:
        self._message_timer.stop()
        count, current = self.changes.cards.count, self.changes.cards.current
        changes = f"Change {current + 1:,} of {count:,}" if current >= 0 else f"{counted(count, 'change')} pending"
        self.status.setText(f"{changes}  ·  Offline: nothing leaves this computer")

    def _select_at(self, position: int) -> None:
        hits = [panel for panel in (self.changes, self.comments) if panel.select_at(position)]
        if hits and self.tabs.currentWidget() not in hits and not self.comments.composer.isVisible():
            self.tabs.setCurrentWidget(hits[0])
        self._show_status()

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        on_change = self.changes.select_at(self.view.selection[0])
        deciding = (
            ("accept_selected", "reject_selected")
            if len(set(self.view.selection)) > 1
            else ("accept", "reject") * on_change
        )
        self.context.commands.add_to(menu, "comment", *deciding, "copy")
        menu.popup(self.view.viewport().mapToGlobal(point))

    def _can_step_history(self, backwards: bool) -> bool:
        if not self.context.can_annotate():
            return False
        stack = self.context.state.undo_stack if backwards else self.context.state.redo_stack
        return bool(stack) and (stack[-1].edit.patch_ref is None or self.context.can_edit())

    def _step_history(self, backwards: bool) -> None:
        context = self.context
        step = (context.state.undo_stack if backwards else context.state.redo_stack)[-1]

        def show(_: None) -> None:
            if (position := step.edit.position) is not None:
                self.view.select(position, position)
                self.view.show_position(position)
                self._select_at(position)
            self._say(context.snapshot.events[-1].summary)

        if not context.bench.busy:
            context.bench.run(editing.undo if backwards else editing.redo, show)
