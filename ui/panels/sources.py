"""Sources, earlier drafts and modules' replies, to be read beside the document."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from studio.files import read_file, write_file
from studio.review.events import ContextItem
from studio.review.originals import check_destination
from studio.review.review import Review
from studio.review.sources import Offered, add_context
from ui.context import Context
from ui.dialogs.base import browse, documents_folder
from ui.widgets import button, choice_of, column, named, row

_KINDS = {"source": "Source", "earlier_draft": "Earlier draft", "reply": "Reply"}


class SourcesPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._items: tuple[ContextItem, ...] = ()
        self._showing: ContextItem | None = None
        self.choice = choice_of("Which source", {})
        self.choice.setSizeAdjustPolicy(self.choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.activated.connect(self.refresh)
        self.words = named(QLineEdit(placeholderText="Find in it", clearButtonEnabled=True), "Find in the source")
        self.words.textEdited.connect(partial(self._find, onward=False))
        self.words.returnPressed.connect(partial(self._find, onward=True))
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Text of the source")
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setProperty("role", "reading")
        context.commands.bind("attach_source", self._choose_file, context.can_annotate)
        top = row(self.choice, context.commands.button("attach_source", text="Attach…", small=True), spacing=6)
        top.setStretch(0, 1)
        tools = column(
            top, row(self.words, button("Save a copy…", self._save, small=True), spacing=6), margins=(12, 10), spacing=6
        )
        self.setLayout(column(tools, self.text, spacing=0))
        self.setFocusProxy(self.text)

    @property
    def title(self) -> str:
        return f"Sources {len(self._context.state.context):,}"

    @property
    def is_empty(self) -> bool:
        return not self._context.state.context

    def refresh(self, _: object = None) -> None:
        if (items := self._context.state.context) != self._items:
            at = len(items) - 1 if self._items or (items and items[-1].kind == "reply") else 0
            self._items = items
            self.choice.clear()
            self.choice.addItems([f"{_KINDS[each.kind]}: {each.name}" for each in items])
            self.choice.setCurrentIndex(at)
        if items and (item := items[self.choice.currentIndex()]) != self._showing:
            self._read(item)

    def forget(self) -> None:
        self._items, self._showing = (), None
        self.text.clear()
        self.words.clear()

    def _read(self, item: ContextItem) -> None:
        def read(review: Review) -> str:
            from native.reference_text import text_of  # Left out of starting up.

            return text_of(review.log.read_ref(item.ref), item.name)

        def show(text: str) -> None:
            if item == self._showing:
                self.text.setPlainText(text)

        self._showing = item
        self.text.setPlainText("Reading…")
        self._context.bench.run(read, show, show)

    def _find(self, _: str = "", *, onward: bool) -> None:
        if not (onward and self.text.find(self.words.text())):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.words.text())
        self.text.centerCursor()

    def _choose_file(self) -> None:
        def attach(path: Path) -> None:
            self._context.bench.run(
                lambda review: add_context(review, [Offered("source", path.name, read_file(path))]),
                lambda _: self._context.link_followed.emit("context_preview", -1),
            )

        browse(self._context.view, "Attach a source", QFileDialog.FileMode.ExistingFile, attach, self._context.folder)

    def _save(self) -> None:
        def save(item: ContextItem, path: Path, review: Review) -> None:
            check_destination(review, path)
            write_file(path, review.log.read_ref(item.ref))

        if item := self._showing:
            start = str(documents_folder() / item.name)
            browse(
                self,
                "Save a copy",
                QFileDialog.FileMode.AnyFile,
                lambda path: self._context.bench.run(partial(save, item, path)),
                start,
            )
