"""A list of things in the text that is cheap to move along, so that an edit costs little in a long document."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from operator import add
from typing import Protocol, Self, TypeVar, overload


class Positioned(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...

    def shifted(self, distance: int, beyond: int = 0, /) -> Self:
        """A copy in which each position from `beyond` onwards has moved."""


Item = TypeVar("Item", bound=Positioned)


class Shifting(Sequence[Item]):
    """In order of position, and never changed once made. Only `starts` is kept up to date through an edit:
    an item is rebuilt at its new place when it is asked for.
    """

    def __init__(self, items: list[Item], starts: list[int] | None = None, lengths: list[int] | None = None) -> None:
        self.unshifted = items  # For what does not depend on position.
        self.starts = [item.start for item in items] if starts is None else starts
        self.lengths = [item.end - item.start for item in items] if lengths is None else lengths

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __iter__(self) -> Iterator[Item]:
        return map(self._placed, range(len(self.starts)))

    @overload
    def __getitem__(self, index: int) -> Item: ...

    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...

    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self._placed(at) for at in range(*index.indices(len(self.starts)))]
        return self._placed(index)

    def touching(self, start: int, end: int) -> list[int]:
        """The indexes of the items that overlap a range or meet it."""
        first, last = bisect_left(self.starts, start - self._longest), bisect_right(self.starts, end)
        ends = map(add, self.starts[first:last], self.lengths[first:last])
        return list(compress(range(first, last), map(start.__le__, ends)))

    def spliced(self, first: int, last: int, new: list[Item], distance: int) -> "Shifting[Item]":
        """With new items in place of a slice, and all after it moved along."""
        items, starts, lengths = self._copies()
        if distance:
            starts[last:] = [start + distance for start in starts[last:]]
        items[first:last], starts[first:last] = new, [each.start for each in new]
        lengths[first:last] = [each.end - each.start for each in new]
        return Shifting(items, starts, lengths)

    def moved(self, beyond: int, distance: int) -> "Shifting[Item]":
        """With every position from `beyond` onwards moved, also within items that begin before it."""
        if not distance:
            return self
        at = bisect_left(self.starts, beyond)
        result = self.spliced(at, at, [], distance)
        for index in self.touching(beyond, beyond - 1):
            result.unshifted[index] = item = self._placed(index).shifted(distance, beyond)
            result.lengths[index] = item.end - item.start
        return result

    def exchanged(
        self, gone: Collection[int], new: Iterable[Item] = (), rank: Callable[[Item], int] = lambda _: 0
    ) -> "Shifting[Item]":
        """Without the items at some indexes, and with others each in its place. `rank` orders those that tie."""
        items, starts, lengths = self._copies()
        for index in sorted(gone, reverse=True):
            del items[index], starts[index], lengths[index]
        for item in new:
            tied = bisect_left(starts, item.start), bisect_right(starts, item.start)
            items.insert(index := bisect_right(items, rank(item), *tied, key=rank), item)
            starts.insert(index, item.start)
            lengths.insert(index, item.end - item.start)
        return Shifting(items, starts, lengths)

    @cached_property
    def _longest(self) -> int:
        return max(self.lengths, default=0)

    def _copies(self) -> tuple[list[Item], list[int], list[int]]:
        return self.unshifted.copy(), self.starts.copy(), self.lengths.copy()

    def _placed(self, index: int) -> Item:
        item = self.unshifted[index]
        if distance := self.starts[index] - item.start:
            item = self.unshifted[index] = item.shifted(distance)
        return item
