"""The main window: it shows the home screen or the desk, and takes dropped files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QProgressBar, QStackedWidget, QWidget

from ui.commands import Commands
from ui.context import Context
from ui.desk import Desk
from ui.dialogs.base import choose_document
from ui.dialogs.importing import CompareDialog
from ui.dialogs.settings import SettingsDialog
from ui.home import Home
from ui.widgets import column, tell
from ui.workbench import Workbench

_PROGRESS_AFTER_MILLISECONDS = 250


class MainWindow(QMainWindow):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.commands = commands = Commands(self)
        self.context = Context(bench, commands)
        commands.bind("open", lambda: choose_document(self, "Open a document", self.open_file))
        commands.bind("compare", lambda: self._leave(lambda: CompareDialog(self, bench).open()))
        commands.bind("sample", lambda: self._leave(bench.open_sample))
        commands.bind("home", lambda: self._leave(bench.close_review), self.context.is_open)
        commands.bind("settings", lambda: SettingsDialog(self, bench).open())
        commands.bind("quit", self.close)
        self.home, self.desk = Home(bench, commands), Desk(self.context)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.home)
        self._screens.addWidget(self.desk)
        self._progress = QProgressBar(textVisible=False)
        self._progress_delay = QTimer(self, singleShot=True, interval=_PROGRESS_AFTER_MILLISECONDS)
        self._progress_delay.timeout.connect(lambda: self._progress.setRange(0, 0))
        centre = QWidget()
        centre.setLayout(column(self._progress, self._screens, spacing=0))
        self.setCentralWidget(centre)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1480, 940)))
        bench.changed.connect(self._refresh)
        bench.told.connect(lambda message: tell(self, message))
        bench.busy_changed.connect(self._show_busy)
        self._refresh()

    def open_file(self, path: Path) -> None:
        self._leave(lambda: self.bench.open_file(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for path in _local_files(event.mimeData()):
            self.open_file(path)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.bench.check_outside(reread=True)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk.comments.composer.has_unsaved_text:
            event.ignore()
            self._leave(self.close)

    def _leave(self, then: Callable[[], object]) -> None:
        """Half-written words are the one thing not yet in the store."""
        composer = self.desk.comments.composer

        def go() -> None:
            composer.discard()
            then()

        if not composer.has_unsaved_text:
            go()
        elif not any(box.isVisible() for box in self.findChildren(QMessageBox)):
            tell(self, "You have a note or comment that has not been added yet.", "Discard it", go)

    def _refresh(self) -> None:
        snapshot = self.bench.snapshot
        self.setWindowTitle(f"{snapshot.state.title} – Review Studio" if snapshot else "Review Studio")
        screen = self.desk if snapshot else self.home
        arriving = self._screens.currentWidget() is not screen
        self._screens.setCurrentWidget(screen)
        screen.refresh()
        self.commands.refresh()
        if arriving:
            (self.desk.view if snapshot else self.home.recent).setFocus()

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self._progress_delay.start()
        else:
            self._progress_delay.stop()
            self._progress.setRange(0, 1)


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
