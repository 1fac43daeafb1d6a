"""The command line. Each command imports only what it needs, since starting up is most of its time."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from studio.errors import UserError
from studio.files import read_file

BAD_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.")


def _parser() -> tuple[_Parser, set[str]]:
    parser = _Parser(
        prog="review-studio",
        usage="review-studio [FILE]\n       review-studio COMMAND ...",
        description="With no command, opens the window, on FILE if one is given.",
        epilog="Exit codes: 0 done, 1 verification failed, 2 bad input.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="review-studio")

    def command(name: str, target: str, summary: str, *, takes_file: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(target=target)
        if takes_file:
            added.add_argument("file", type=Path, metavar="FILE")
        return added

    command("text", "document_commands:text", "print the final text, each paragraph led by its number", takes_file=True)
    changes = command("changes", "document_commands:changes", "list tracked changes and comments", takes_file=True)
    changes.add_argument("--json", action="store_true", help="print a NativeRevisionDelta")
    for name in ("accept", "reject"):
        deciding = command(name, "document_commands:decide", f"{name} tracked changes, in a copy", takes_file=True)
        deciding.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
        deciding.add_argument("--author", metavar="NAME", help="only this author's changes")
        deciding.set_defaults(accept=name == "accept")
    comparing = command(
        "compare", "document_commands:compare", "write a redline, as .docx or .pdf: how NEW differs from OLD"
    )
    for name in ("old", "new"):
        comparing.add_argument(name, type=Path, metavar=name.upper())
    comparing.add_argument("--author", default="Review Studio", metavar="NAME", help="whose name the changes carry")
    comparing.add_argument(
        "--keep-everything",
        action="store_true",
        help="keep comments, hidden text and properties, which are otherwise removed",
    )
    cleaning = command(
        "clean", "document_commands:clean", "accept changes and strip comments and metadata", takes_file=True
    )
    for writer in (comparing, cleaning):
        writer.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    listing = command("list", "store_commands:list_all", "list the reviews")
    listing.add_argument("--json", action="store_true", help="print a JSON array")
    log = command("log", "store_commands:log", "print a review's history")
    log.add_argument("id", metavar="ID")
    log.add_argument("--human-only", action="store_true", help="only what a person did")
    log.add_argument("--json", action="store_true", help="print a JSON array, with each decision's records")
    verify = command("verify", "store_commands:verify", "check the store, or whether FILE is an approved file")
    verify.add_argument("file", type=Path, nargs="?", metavar="FILE")
    command("self-test", "self_test:run", "run the main job on the sample, offscreen, in a temporary store")
    return parser, set(commands.choices)


def main(arguments: list[str]) -> int:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # A plugin would see every record, and looking for one is slow.
    if getattr(sys, "frozen", False):  # A packaged program is started again to serve as its own page worker.
        from multiprocessing import freeze_support

        freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _dispatch(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except UserError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("The file is too large for the memory available. Split it, or allow more memory.", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _dispatch(arguments: list[str]) -> int:
    parser, names = _parser()
    first = arguments[0] if arguments else ""
    looks_like_file = len(arguments) == 1 and (Path(first).suffix or os.path.lexists(first))
    if not arguments or (looks_like_file and first not in names and not first.startswith("-")):
        if arguments and not os.path.lexists(first):
            read_file(Path(first))  # Says so on the terminal, rather than open a window to say it.
        gc.disable()  # Until the window is up.
        from ui.app import run_window

        return run_window(Path(first) if arguments else None)
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(version("legal-review-studio"))
        return 0
    module, function = options.target.split(":")
    status: int = getattr(import_module(f"ui.{module}"), function)(options)
    return status
