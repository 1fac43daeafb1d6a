from collections.abc import Iterator

from ui.context import Context
from ui.gate_notices import Notice


def about_stages(context: Context) -> Iterator[Notice]:
    yield from ()
