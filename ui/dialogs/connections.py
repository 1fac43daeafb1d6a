"""Connecting the modules and folders that work can be sent to."""

import shlex
from functools import partial

from PySide6.QtWidgets import QWidget

from studio.errors import UserError
from studio.modules import registry
from studio.modules.compatibility import PORT_NAMES
from studio.modules.model.settings import forget_key
from studio.modules.roles import BUILT_IN, ROLES
from studio.records.destinations import Destination
from studio.records.ports import STAGE
from studio.review.terms import TAINT_NAMES
from studio.wording import listed
from surfaces import palette
from ui.card_layout import Card, Run, byline
from ui.cards import CardList
from ui.dialogs.base import Dialog
from ui.dialogs.connection import ConnectionDialog
from ui.widgets import STRETCH, Label, button, row, tell
from ui.workbench import Workbench


class ConnectionsDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, "Connections")
        self._bench = bench
        self.cards = CardList("Connections", "")
        self.cards.setMinimumHeight(280)
        intro = Label(
            "These are the only places that work can go, and it goes only when you press a button.", wrap=True
        )
        adding = button("Connect another…", lambda: ConnectionDialog(self, bench, "revisor", self._list).open())
        self.lay_out(intro, self.cards, row(adding, STRETCH), confirm="Close", can_cancel=False)
        self._list()

    def _list(self, _: object = None) -> None:
        try:
            modules = [*registry.connected(self._bench.folder), BUILT_IN]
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
            [
                byline(
                    _way(module),
                    f"Sends data to {module.host}" if module.host else "",
                    matters,
                    f"Cleared for {listed(cleared)}" if cleared else "",
                )
            ],
        ]
        remove = partial(self._bench.run_alone, partial(self._disconnect, module), self._list)
        actions = [
            ("Edit", lambda: ConnectionDialog(self, self._bench, module, self._list).open()),
            ("Disconnect", lambda: tell(self, f"Disconnect “{module.name}”?", "Disconnect", remove)),
        ]
        return Card(lines, palette.ACCENT, actions=actions * (module is not BUILT_IN))

    def _disconnect(self, module: Destination) -> None:
        registry.disconnect(self._bench.folder, module.id)
        if module.model:
            forget_key(module.id)


def _way(module: Destination) -> str:
    if module.model:
        return f"{module.model.name} at {module.model.base_url}"
    return module.folder or shlex.join(module.command) or "Rule-based, offline, and always there"
