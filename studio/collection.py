"""Python's cycle collector walks every object of a document, which takes a third of the time to read one."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 10_000


@contextmanager
def sparing_collection() -> Iterator[None]:
    """For work that may read a document. What it made is kept out of later collections, which stop every thread.

    Documents hold no cycles, so they are still freed when they are no longer used.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.freeze()
        if was_enabled:
            gc.enable()


def collect_everything() -> None:
    """For when a short stop does no harm. It frees the cycles that libraries left among what was spared."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
