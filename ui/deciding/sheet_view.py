"""A sheet on screen: what leaves, to whom, and what is still open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from studio.gate.routing import saved_file
from studio.gate.sheet import Leaving, Link, Sheet, SheetLine
from studio.store.store import hash_of
from studio.wording import listed
from ui.widgets import Item, Label, button, column, frame, named, replace_contents, row

_SIGNS = {"stop": ("✕", "error"), "warning": ("⚠", "warning"), "fine": ("✓", "fine")}
_LINK_NAMES = {"details": "Details", "connections": "Connections", "consent": "Allow…"}


class SheetView(QWidget):
    def __init__(self, follow: Callable[[Link], object]) -> None:
        super().__init__()
        self._follow = follow
        self.setLayout(column(Label("Checking…", "muted")))

    def show_sheet(self, sheet: Sheet, file_name: str) -> None:
        fingerprint = hash_of(sheet.version_ref) if sheet.only_signs_off else sheet.file_hash
        subject = f"{file_name} · version {sheet.version_number} · fingerprint {fingerprint[:16]}"
        nothing = "Nothing leaves until the last person has signed." if sheet.only_signs_off else "Nothing leaves."
        receivers = dict.fromkeys(each.to for each in sheet.leaving)
        leaving = [_leaving(to, [each for each in sheet.leaving if each.to == to]) for to in receivers] or [
            Label(nothing)
        ]
        box = column(
            Label("WHAT LEAVES", "caption"), *leaving, Label(subject, "muted", wrap=True), margins=(12, 10), spacing=5
        )
        lines = frame("", column(*map(self._line, sheet.lines), spacing=5))
        replace_contents(self, [frame("inset", box), lines])

    def _line(self, line: SheetLine) -> Item:
        sign, text = Label(*_SIGNS[line.tone]), Label(line.text, "error" * (line.tone == "stop"), wrap=True)
        sign.setFixedWidth(16)
        layout = row(sign, text)
        layout.setStretch(1, 1)
        if line.link:
            name = _LINK_NAMES.get(line.link.to, "Show")
            layout.addWidget(
                link := button(name, partial(self._follow, line.link), "inline"), 0, Qt.AlignmentFlag.AlignTop
            )
            named(link, f"{name}: {line.text}")
        for label in (sign, text):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        return layout


def _leaving(receiver: str, packages: list[Leaving]) -> Item:
    what = list(dict.fromkeys(name for each in packages for name in each.what)) or ["a reference to the document"]
    left_out = [name for each in packages for name in each.left_out]
    text = f"{listed(what, capital=True)}." + f" It cannot take {listed(left_out)}, so that stays here." * bool(
        left_out
    )
    name = "Saved on this computer" if receiver == saved_file("").name else f"To {receiver}"
    about = [Label(each.about, "muted", wrap=True) for each in packages if each.about]
    return column(Label(name, "strong", wrap=True), Label(text, wrap=True), *about, spacing=2)
