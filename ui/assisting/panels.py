"""The four panels' places on the desk. What is inside one is imported and built when it is first shown."""

from collections.abc import Callable, Sized

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from studio.assisting.exchanges import IN_AGENT, IN_ROOM, exchanges, open_calls, paused_plans, replanning
from studio.layout import ReviewStudioPanel
from studio.review.state import ReviewState
from ui.assisting.attention import Attention
from ui.assisting.body import Body
from ui.context import Context
from ui.side_panels import ModulePanel
from ui.widgets import column


class LazyPanel(QWidget):
    def __init__(
        self,
        context: Context,
        name: ReviewStudioPanel,
        title: str,
        contents: Callable[[ReviewState], Sized],
        build: Callable[[Context], Body],
        *,
        is_counted: bool = False,
    ) -> None:
        super().__init__()
        self._context, self._name, self._title, self._is_counted = context, name, title, is_counted
        self._contents, self._build = contents, build
        self.body: Body | None = None
        self._holder = column()
        self.setLayout(self._holder)

    @property
    def title(self) -> str:
        return f"{self._title} {self._count:,}" if self._is_counted and self._count else self._title

    @property
    def is_empty(self) -> bool:
        return not self._count

    def refresh(self) -> None:
        if self.body and self.isVisible() and self._context.is_open():
            self.body.refresh()

    def forget(self) -> None:
        if self.body:
            self.body.forget()

    def showEvent(self, event: QShowEvent) -> None:
        if self._context.is_open():
            if self.body is None:
                self.body = self._build(self._context)
                self._holder.addWidget(self.body)
                self.setFocusProxy(self.body)
                self.body.show()
                self._holder.activate()
            self.body.begin()

    def hideEvent(self, event: QHideEvent) -> None:
        Attention.of(self._context).show(self._name, ())

    @property
    def _count(self) -> int:
        return len(self._contents(self._context.state)) if self._context.is_open() else 0


def assisting_panels(context: Context) -> dict[ReviewStudioPanel, ModulePanel]:
    return {
        "agent": LazyPanel(context, "agent", "Agent", lambda state: exchanges(state, IN_AGENT), _agent),
        "room": LazyPanel(context, "room", "Room", lambda state: exchanges(state, IN_ROOM), _room),
        "plan": LazyPanel(context, "plan", "Plan", lambda state: paused_plans(state) or replanning(state), _plan),
        "hard_calls": LazyPanel(context, "hard_calls", "Hard calls", open_calls, _hard_calls, is_counted=True),
    }


def _agent(context: Context) -> Body:
    from ui.assisting.agent import AgentBody

    return AgentBody(context)


def _room(context: Context) -> Body:
    from ui.assisting.room import RoomBody

    return RoomBody(context)


def _plan(context: Context) -> Body:
    from ui.assisting.plan import PlanBody

    return PlanBody(context)


def _hard_calls(context: Context) -> Body:
    from ui.assisting.hard_calls import HardCallsBody

    return HardCallsBody(context)
