"""Finding words in the document."""

import re
from bisect import bisect_left

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLineEdit

from studio.content import Range
from ui.context import Context
from ui.widgets import Label, button, named, row

# Typed on the keyboard one way, and stored in the document another.
_ALIKE = {"'": "['‘’]", '"': '["“”]', " ": r"[^\S\n]+", "-": "[-\u2011–]"}


class FindBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._found: list[Range] = []
        self.field = named(QLineEdit(placeholderText="Find"), "Find")
        self.count = Label(role="muted")
        self.field.textChanged.connect(self.refresh)
        self.field.textChanged.connect(lambda: self._step(0))
        self.field.returnPressed.connect(lambda: self._step(1))
        for keys, action in (("Shift+Return", lambda: self._step(-1)), ("Esc", self._dismiss)):
            QShortcut(QKeySequence(keys), self, action, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        steps = [
            button("Previous", lambda: self._step(-1), small=True),
            button("Next", lambda: self._step(1), small=True),
        ]
        self.setLayout(row(self.field, self.count, *steps, button("Done", self._dismiss, "link"), margins=(12, 6)))
        self.setProperty("role", "header")
        context.commands.bind("find", self._begin, context.is_open)
        self.hide()

    def refresh(self) -> None:
        wanted = "" if self.isHidden() else self.field.text()
        pattern = "".join(_ALIKE.get(each) or re.escape(each) for each in re.sub(" +", " ", wanted))
        matches = re.finditer(pattern, self._context.content.text, re.IGNORECASE) if wanted.strip() else ()
        self._found = [each.span() for each in matches]
        self.count.setText(f"{len(self._found):,} found" if wanted else "")
        self._context.view.set_highlights("found", self._found)

    def _begin(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        self.refresh()

    def _dismiss(self) -> None:
        self.hide()
        self.refresh()
        self._context.view.setFocus()

    def _step(self, direction: int) -> None:
        if self._found:
            view = self._context.view
            index = bisect_left(self._found, (view.selection[0], 0))
            if direction < 0 or self._found[index % len(self._found)] == view.selection:
                index += direction
            index %= len(self._found)
            view.select(*self._found[index])
            view.show_position(self._found[index][0])
            self.count.setText(f"{index + 1:,} of {len(self._found):,}")
