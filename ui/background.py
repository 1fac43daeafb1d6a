"""The modules' work, which all of a process's windows share. Nothing is loaded until there is some."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from native.formats import open_artifact

if TYPE_CHECKING:
    from studio.modules.jobs import Jobs


class Background:
    def __init__(self, home: Path, changed: Callable[[], object]) -> None:
        self._home, self._changed = home, changed
        self._jobs: Jobs | None = None

    @property
    def is_working(self) -> bool:
        return self._jobs is not None and self._jobs.is_working

    def progress(self, delivery_id: str) -> str:
        return self._jobs.progress(delivery_id) if self._jobs else ""

    def strays(self, delivery_id: str) -> list[str]:
        return self._jobs.strays(delivery_id) if self._jobs else []

    def stir(self) -> None:
        from studio.modules.jobs import Jobs

        self._jobs = self._jobs or Jobs(self._home, open_artifact, self._changed)
        self._jobs.stir()

    def close(self) -> None:
        if self._jobs:
            self._jobs.close()
