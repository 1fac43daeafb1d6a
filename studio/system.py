"""Everything that differs between Windows, macOS and Linux."""

import contextlib
import getpass
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from studio.errors import UserError

PLATFORM = sys.platform  # A variable, so that tests can take the other systems' branches.

_WORD_REGISTRY_KEY = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths\Winword.exe"
_ZONE_STREAM = ":Zone.Identifier"


def account_name() -> str:
    if sys.platform != "win32":
        import pwd

        with contextlib.suppress(KeyError):
            if full_name := pwd.getpwuid(os.getuid()).pw_gecos.partition(",")[0]:
                return full_name
    return getpass.getuser()


def lacks_display() -> bool:
    """Qt aborts the process when it finds no screen, so this is asked first."""
    return PLATFORM == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def open_shared(path: Path) -> BinaryIO:
    """Opens for reading without blocking another program's save by rename."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        share_read_write_delete = 7
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, share_read_write_delete, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")
    return path.open("rb")


def flush_to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with contextlib.suppress(OSError):  # Network volumes do not offer it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def flush_folder(folder: Path) -> None:
    if PLATFORM == "win32":
        return
    with contextlib.suppress(OSError):  # Some file systems cannot sync a folder; the file itself is safe.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def arguments_in(line: str) -> list[str]:
    """Quotation marks group words, and no shell reads it. Windows' paths keep their backslashes."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if PLATFORM == "win32" else "\\"
    try:
        return list(words)
    except ValueError:
        raise UserError("A quotation mark in the arguments is not closed.") from None


def stop_with_children(process: "subprocess.Popen[bytes]") -> None:
    """Of a process that was started in a session of its own."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def download_marker(path: Path) -> str:
    """Windows' note that a file came from the internet, which makes Word use Protected View."""
    if PLATFORM == "win32":
        with contextlib.suppress(OSError):
            return Path(f"{path}{_ZONE_STREAM}").read_text("latin-1")
    return ""


def set_download_marker(path: Path, marker: str) -> None:
    if marker and PLATFORM == "win32":
        with contextlib.suppress(OSError):  # Only NTFS has streams.
            Path(f"{path}{_ZONE_STREAM}").write_text(marker, "latin-1")


def default_editor_name() -> str:
    return "Word" if PLATFORM in ("win32", "darwin") else "LibreOffice"


def default_editor_command() -> list[str] | None:
    """The command that takes a document's path as its last argument, or None if it is not installed."""
    if PLATFORM == "win32":
        word = registered_word()
        return [word] if word else None
    if PLATFORM == "darwin":
        # Launch Services grants the sandboxed Word access to the file; running its binary would not.
        return ["open", "-b", "com.microsoft.Word"]
    office = shutil.which("soffice") or shutil.which("libreoffice")
    return [office, "--writer"] if office else None


def program_command(program: str) -> list[str]:
    is_bundle = PLATFORM == "darwin" and program.rstrip("/").endswith(".app")
    return ["open", "-a", program] if is_bundle else [program]


def registered_word() -> str | None:
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError):
                return winreg.QueryValue(hive, _WORD_REGISTRY_KEY).strip('"')
    return None
