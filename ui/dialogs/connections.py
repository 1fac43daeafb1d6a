"""Connecting the modules and folders that work can be sent to."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from studio.errors import UserError
from studio.modules import registry
from studio.modules.compatibility import PORT_NAMES
from studio.modules.roles import NOTICES, ROLES
from studio.records.base import new_id
from studio.records.destinations import Clearance, Destination, Role
from studio.records.ports import STAGE, OutputPort
from studio.review.terms import TAINT_NAMES
from studio.wording import listed
from surfaces import palette
from ui.card_layout import Card, Run, byline
from ui.cards import CardList
from ui.dialogs.base import Dialog, PathField
from ui.widgets import STRETCH, Label, button, choice_of, column, named, row, tell
from ui.workbench import Workbench


class ConnectionsDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, "Connections")
        self._bench = bench
        self.cards = CardList("Connections", "Nothing is connected, so nothing can be sent.")
        self.cards.setMinimumHeight(280)
        intro = Label(
            "These are the only places that work can go, and it goes only when you press a button.", wrap=True
        )
        adding = button("Connect another…", lambda: ConnectionDialog(self, bench, "revisor", self._list).open())
        self.lay_out(intro, self.cards, row(adding, STRETCH), confirm="Close", can_cancel=False)
        self._list()

    def _list(self, _: object = None) -> None:
        try:
            modules = registry.connected(self._bench.folder)
        except UserError as error:
            self.complain(str(error))
        else:
            self.cards.set_cards(len(modules), lambda index: self._card(modules[index]), self.cards.current)

    def _card(self, module: Destination) -> Card:
        clearance = module.clearance
        cleared = ["privileged material"] * clearance.privileged + [TAINT_NAMES[each] for each in clearance.taint]
        matters = "" if clearance.matters is None else f"Only for {listed(clearance.matters)}"
        lines = [
            [Run(f"{module.name}  ", "bold"), byline(ROLES[module.role].name)],
            [Run(f"Receives {listed([PORT_NAMES[each] for each in module.routes if each != STAGE])}.")],
            [byline(module.folder, matters, f"Cleared for {listed(cleared)}" if cleared else "")],
        ]
        remove = partial(self._bench.run_alone, partial(registry.disconnect, self._bench.folder, module.id), self._list)
        actions = [
            ("Edit", lambda: ConnectionDialog(self, self._bench, module, self._list).open()),
            ("Disconnect", lambda: tell(self, f"Disconnect “{module.name}”?", "Disconnect", remove)),
        ]
        return Card(lines, palette.ACCENT, actions=actions)


class ConnectionDialog(Dialog):
    def __init__(
        self, parent: QWidget, bench: Workbench, start: Destination | Role, then: Callable[[Destination], object]
    ) -> None:
        old = start if isinstance(start, Destination) else None
        super().__init__(parent, f"Edit “{old.name}”" if old else "Connect a folder")
        self._bench, self._then, self._id = bench, then, old.id if old else new_id("module")
        clearance = old.clearance if old else Clearance()
        self.role = choice_of("What it is", {role: kind.name for role, kind in ROLES.items()})
        self.role.setCurrentIndex(self.role.findData(old.role if old else start))
        self.name = named(QLineEdit(old.name if old else "", maxLength=80), "Name")
        self.folder = PathField(
            "The folder that it collects from", old.folder if old else "", QFileDialog.FileMode.Directory
        )
        self.ports = {port: QCheckBox(name.capitalize()) for port, name in PORT_NAMES.items() if port != STAGE}
        self.privileged = QCheckBox("Privileged material")
        self.taint = {taint: QCheckBox(name) for taint, name in TAINT_NAMES.items()}
        self.matters = named(QLineEdit("; ".join(clearance.matters or ()), placeholderText="Any matter"), "Matters")
        self.privileged.setChecked(clearance.privileged)
        for taint, box in self.taint.items():
            box.setChecked(taint in clearance.taint)
        self.role.activated.connect(lambda: self._offer_ports(None))
        self.lay_out(
            row(Label("It is a"), self.role, Label("called"), self.name),
            self.folder,
            column(Label("IT RECEIVES", "caption"), *self.ports.values(), spacing=4),
            column(Label("IT MAY BE SENT", "caption"), self.privileged, *self.taint.values(), spacing=4),
            column(Label("Only these matters, separated by semicolons"), self.matters, spacing=4),
            confirm="Save" if old else "Connect",
        )
        self._offer_ports(old)

    def confirmed(self) -> None:
        role = self.role.currentData()
        wanted = (port for port in self._inlets() if port == STAGE or self.ports[port].isChecked())
        matters = tuple(filter(None, map(str.strip, self.matters.text().split(";"))))
        module = Destination(
            id=self._id,
            name=self.name.text().strip() or ROLES[role].name,
            kind="folder",
            role=role,
            routes={port: self._inlets()[port] for port in wanted},
            folder=str(self.folder.path or ""),
            clearance=Clearance(
                matters=matters or None,
                privileged=self.privileged.isChecked(),
                taint=tuple(taint for taint, box in self.taint.items() if box.isChecked()),
            ),
        )

        def done(_: None) -> None:
            self.accept()
            self._then(module)

        if self.folder.path is None:
            self.complain("Choose the folder that it collects from.")
        else:
            self._bench.run_alone(
                partial(registry.connect, self._bench.folder, module),
                self.while_open(done),
                self.while_open(self.complain),
            )

    def _inlets(self) -> dict[OutputPort, str]:
        return ROLES[self.role.currentData()].routes | NOTICES

    def _offer_ports(self, old: Destination | None) -> None:
        kind = ROLES[self.role.currentData()]
        self.name.setPlaceholderText(kind.name)
        for port, box in self.ports.items():
            box.setVisible(port in self._inlets())
            box.setChecked(port in (old or kind).routes)
        self.fit()
