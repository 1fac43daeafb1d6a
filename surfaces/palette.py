"""The product's colours."""

from collections.abc import Iterable

from studio.content import UNTRACKED

INK = "#1b2130"
MUTED = "#5d6880"
FAINT = "#a9b1c0"
LINE = "#dde1e8"
PAPER = "#ffffff"
DESK = "#eceef2"
SIDEBAR = "#f7f8fa"
ACCENT = "#1d4da2"
ACCENT_WASH = "#e2e9f7"
ACCENT_LINE = "#b8c9ea"
DANGER = "#b3261a"
SUCCESS = "#1f7a44"
CAUTION = "#8a5a00"
CAUTION_WASH = "#fff6df"
CAUTION_LINE = "#efd493"
NOTE = "#7a4cc2"
NOTE_WASH = "#f4effd"

# Laid over the text, so each is pale.
HIGHLIGHTS = {
    "comment": "#fff0b8",
    "note": "#f1e6ff",
    "current_comment": "#ffdc73",
    "current_note": "#d5bdf7",
    "current_change": "#dce7fb",
    "found": "#c9f0d4",
    "selection": "#b9d3fb",
}

_AUTHORS = ("#b3261a", "#1d4da2", "#1f7a44", "#9c2a8c", "#00717d", "#5b3fb5", "#6b6100")


class AuthorColours:
    """An author keeps one colour for as long as a review is open."""

    def __init__(self) -> None:
        self._assigned: dict[str, str] = {}

    def forget(self) -> None:
        self._assigned.clear()

    def meet(self, authors: Iterable[str]) -> None:
        for author in authors:
            self.of(author)

    def of(self, author: str) -> str:
        if author in ("", UNTRACKED):
            return CAUTION if author else MUTED
        return self._assigned.setdefault(author, _AUTHORS[len(self._assigned) % len(_AUTHORS)])
