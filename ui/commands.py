"""Every command, declared once. Menus, shortcuts, buttons and the manual's table of keys come from here."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton

from ui.widgets import button, literal, set_tip


class Command(NamedTuple):
    id: str
    text: str
    keys: tuple[str, ...] = ()
    starts_group: bool = False


MENUS = {
    "File": [
        Command("open", "Open…", ("Ctrl+O",)),
        Command("compare", "Compare two documents…"),
        Command("sample", "Open the sample"),
        Command("home", "All reviews", ("Ctrl+W",)),
        Command("open_outside", "Open in Word", ("Ctrl+Shift+O",), True),
        Command("finish_outside", "I’ve finished in Word"),
        Command("import_saved", "Import the file I saved elsewhere…"),
        Command("import_theirs", "Import the other side’s version…"),
        Command("checkpoint", "Save a version", ("Ctrl+S",), True),
        Command("settings", "Settings…", ("Ctrl+,",), True),
        Command("quit", "Quit", ("Ctrl+Q",)),
    ],
    "Edit": [
        Command("undo", "Undo", ("Ctrl+Z",)),
        Command("redo", "Redo", ("Ctrl+Y", "Ctrl+Shift+Z")),
        Command("copy", "Copy", ("Ctrl+C",), True),
        Command("find", "Find…", ("Ctrl+F",)),
    ],
    "View": [
        Command("zoom_in", "Zoom in", ("Ctrl+=", "Ctrl++")),
        Command("zoom_out", "Zoom out", ("Ctrl+-",)),
        Command("zoom_fit", "Fit to width", ("Ctrl+0",)),
    ],
    "Review": [
        Command("next_change", "Next change", ("Alt+Down",)),
        Command("previous_change", "Previous change", ("Alt+Up",)),
        Command("accept", "Accept change", ("Alt+A",), True),
        Command("reject", "Reject change", ("Alt+X",)),
        Command("accept_selected", "Accept changes in the selection"),
        Command("reject_selected", "Reject changes in the selection"),
        Command("accept_all", "Accept all"),
        Command("reject_all", "Reject all"),
        Command("comment", "Add note or comment", ("Ctrl+Alt+M",), True),
    ],
    "Decide": [
        Command("approve", "Approve & Continue"),
        Command("send", "Send to Revisor"),
        Command("stop", "Reject / Stop"),
        Command("reopen", "Reopen review", starts_group=True),
    ],
}


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self._actions: dict[str, QAction] = {}
        self._handlers: dict[str, tuple[Callable[[], object], Callable[[], bool]]] = {}
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(f"&{title}")
            for command in commands:
                if command.starts_group:
                    menu.addSeparator()
                action = self._actions[command.id] = menu.addAction(literal(command.text))
                action.setShortcuts([QKeySequence(keys) for keys in command.keys])
                action.triggered.connect(lambda _=False, chosen=command.id: self.run(chosen))

    def bind(self, command_id: str, handler: Callable[[], object], enabled: Callable[[], bool] = lambda: True) -> None:
        self._handlers[command_id] = handler, enabled

    def run(self, command_id: str) -> None:
        handler, enabled = self._handlers[command_id]
        if enabled():
            handler()

    def refresh(self) -> None:
        for command_id, action in self._actions.items():
            action.setEnabled(command_id in self._handlers and self._handlers[command_id][1]())

    def rename(self, command_id: str, text: str) -> None:
        self._actions[command_id].setText(literal(text))

    def add_to(self, menu: QMenu, *command_ids: str) -> None:
        menu.addActions([self._actions[each] for each in command_ids])

    def button(self, command_id: str, role: str = "", text: str = "", *, small: bool = False) -> QPushButton:
        action = self._actions[command_id]
        result = button(text, action.trigger, role, small=small)
        set_tip(result, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))

        def follow() -> None:
            result.setEnabled(action.isEnabled())
            result.setText(literal(text) or action.text())

        follow()
        action.changed.connect(follow)
        return result
