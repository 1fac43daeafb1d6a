"""Choosing, saving and deleting the templates of sequences."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from studio.stages import templates
from studio.stages.outline import Outline
from ui.dialogs.base import Dialog
from ui.widgets import STRETCH, Label, button, named, row, tell
from ui.workbench import Workbench


class NameDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, outline: Outline, then: Callable[[str], object]) -> None:
        super().__init__(parent, "Save as a template")
        self._bench, self._outline, self._then = bench, outline, then
        self.name = named(QLineEdit(maxLength=80, placeholderText="Name"), "Name")
        self.name.setText(outline.name if outline.name != templates.SUPPLIED.name else "")
        about = (
            "The stages and the instructions that you typed are offered in every review, whatever its matter. "
            "No note, finding or wording is kept. A template of the same name is replaced."
        )
        self.lay_out(self.name, Label(about, "muted", wrap=True), confirm="Save")

    def confirmed(self) -> None:
        outline = self._outline.but(name=self.name.text().strip())

        def done(_: None) -> None:
            self.accept()
            self._then(outline.name)

        save = partial(templates.save, self._bench.folder, outline)
        self._bench.run_alone(save, self.while_open(done), self.while_open(self.complain))


class TemplateBar(QWidget):
    chosen = Signal(object)  # An outline.

    def __init__(self, dialog: Dialog, bench: Workbench, current: Callable[[], Outline]) -> None:
        super().__init__()
        self._dialog, self._bench, self._known = dialog, bench, [templates.SUPPLIED]
        self.choice = named(QComboBox(), "Template")
        self.choice.setMinimumWidth(260)
        self.choice.activated.connect(self._choose)
        save = button("Save as a template…", lambda: self._save(current()), "inline")
        self._delete = button("Delete template", self._ask_to_delete, "inline")
        self.setLayout(row(Label("Start from"), self.choice, STRETCH, self._delete, save))
        self._show("", [])
        self._load("")

    @property
    def template(self) -> Outline:
        return self._known[self.choice.currentIndex()]

    def _save(self, outline: Outline) -> None:
        NameDialog(self, self._bench, outline.but(name=self.template.name), self._load).open()

    def _load(self, name: str) -> None:
        while_open = self._dialog.while_open
        read = partial(templates.saved, self._bench.folder)
        self._bench.run_alone(read, while_open(partial(self._show, name)), while_open(self._dialog.complain))

    def _show(self, name: str, saved: list[Outline]) -> None:
        self._known = [templates.SUPPLIED, *saved]
        self.choice.clear()
        self.choice.addItems(names := [each.name for each in self._known])
        self.choice.setCurrentIndex(names.index(name) if name in names else 0)
        self._delete.setVisible(self.choice.currentIndex() > 0)

    def _choose(self, index: int) -> None:
        self._delete.setVisible(index > 0)
        self.chosen.emit(self.template)

    def _ask_to_delete(self) -> None:
        name = self.template.name
        delete = partial(templates.delete, self._bench.folder, name)
        then = self._dialog.while_open(lambda _: self._load(""))
        tell(self, f"Delete the template “{name}”?", "Delete", partial(self._bench.run_alone, delete, then))
