"""Starting the window, or handing a file to the one that is already running."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QLockFile, QThread
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication

from studio import settings, system
from studio.errors import UserError
from studio.files import sha256
from studio.settings import Theme
from ui.theme import apply_theme, set_up
from ui.widgets import tell
from ui.window import MainWindow
from ui.workbench import Workbench

_WAIT_MILLISECONDS = 5000


def application(theme: Theme = "system") -> QApplication:
    existing = QApplication.instance()
    result = existing if isinstance(existing, QApplication) else QApplication(["review-studio"])
    if not result.styleSheet():
        result.setApplicationName("Review Studio")
        set_up(result)
        apply_theme(theme)
        # Painting gives up the interpreter at many calls, and must get it back from a busy worker quickly.
        sys.setswitchinterval(0.0005)
    return result


def run_window(path: Path | None) -> int:
    if system.lacks_display():
        raise UserError("There is no screen to open the window on. See “review-studio --help” for the commands.")
    app, folder = application(), settings.home()
    channel = f"review-studio-{sha256(os.fsencode(folder))[:16]}"
    try:
        bench = Workbench(folder)
    except UserError as error:  # Started from an icon, there is no terminal to tell.
        tell(None, str(error)).exec()
        raise
    apply_theme(bench.settings.theme)
    windows: list[MainWindow] = []
    lock = QLockFile(str(folder / "window.lock"))
    lock.setStaleLockTime(0)  # Stale only once its process is gone.
    try:
        if not lock.tryLock(0) and _hand_over(channel, path):
            return 0
        if path:
            bench.open_file(path)  # Read while the window is being built.
        MainWindow(bench, windows).show()
        _listen(channel, app, windows)
        gc.freeze()  # Spares every later collection a walk through Qt's and pydantic's objects.
        gc.enable()
        return app.exec()
    finally:
        for window in windows[:]:
            window.shut_down()
        bench.close()
        lock.unlock()


def _hand_over(channel: str, path: Path | None) -> bool:
    socket, deadline = QLocalSocket(), QDeadlineTimer(_WAIT_MILLISECONDS)
    while not deadline.hasExpired():  # The first window may still be starting.
        socket.connectToServer(channel)
        if socket.waitForConnected(_WAIT_MILLISECONDS):
            socket.write(os.fsencode(path.absolute()) + b"\0" if path else b"\0")
            socket.flush()
            socket.waitForDisconnected(_WAIT_MILLISECONDS)
            return True
        QThread.msleep(100)
    return False


def _listen(channel: str, app: QApplication, windows: list[MainWindow]) -> None:
    QLocalServer.removeServer(channel)  # Left behind by a crash.
    server = QLocalServer(app)
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    server.listen(channel)

    def receive(socket: QLocalSocket) -> None:
        message = bytes(socket.peek(socket.bytesAvailable()).data())
        if message.endswith(b"\0"):
            socket.disconnectFromServer()
            if windows and message[:-1]:
                windows[-1].open_file(Path(os.fsdecode(message[:-1])))
            if windows:
                windows[-1].come_forward()

    def accept() -> None:
        socket = server.nextPendingConnection()
        socket.readyRead.connect(lambda: receive(socket))
        socket.disconnected.connect(socket.deleteLater)

    server.newConnection.connect(accept)
