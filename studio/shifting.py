"""A list of things in the text that is cheap to move along, so that an edit costs little in a long document."""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress
from operator import add
from typing import Protocol, Self, TypeAlias, TypeVar, overload


class Positioned(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...

    def shifted(self, distance: int, beyond: int = 0, /) -> Self:
        """A copy in which each position from `beyond` onwards has moved."""


Item = TypeVar("Item", bound=Positioned)
_Extents: TypeAlias = "tuple[array[int], array[int], int]"  # Starts, lengths, and a length that none is over.


class Shifting(Sequence[Item]):
    """In order of position, and never changed once made. Only `starts` is kept up to date through an edit:
    an item is rebuilt at its new place when it is asked for.
    """

    def __init__(self, items: list[Item], extents: "_Extents | None" = None) -> None:
        self.unshifted = items  # For what does not depend on position.
        if extents is None:
            lengths = array("I", [item.end - item.start for item in items])
            extents = array("I", [item.start for item in items]), lengths, max(lengths, default=0)
        self.starts, self.lengths, self._longest = extents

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
        items, middle = self.unshifted.copy(), Shifting(new)
        items[first:last] = new
        starts = self.starts[:first] + middle.starts + _plus(self.starts[last:], distance)
        lengths = self.lengths[:first] + middle.lengths + self.lengths[last:]
        return Shifting(items, (starts, lengths, max(self._longest, middle._longest)))

    def moved(self, beyond: int, distance: int) -> "Shifting[Item]":
        """With every position from `beyond` onwards moved, also within items that begin before it."""
        if not distance:
            return self
        at = bisect_left(self.starts, beyond)
        result = self.spliced(at, at, [], distance)
        for index in self.touching(beyond, beyond - 1):
            result.unshifted[index] = item = self._placed(index).shifted(distance, beyond)
            result.lengths[index] = item.end - item.start
            result._longest = max(result._longest, item.end - item.start)
        return result

    def exchanged(
        self, gone: Collection[int], new: Iterable[Item] = (), rank: Callable[[Item], int] = lambda _: 0
    ) -> "Shifting[Item]":
        """Without the items at some indexes, and with others each in its place. `rank` orders those that tie."""
        items, starts, lengths, longest = self.unshifted.copy(), self.starts[:], self.lengths[:], self._longest
        for index in sorted(gone, reverse=True):
            del items[index], starts[index], lengths[index]
        for item in new:
            tied = bisect_left(starts, item.start), bisect_right(starts, item.start)
            items.insert(index := bisect_right(items, rank(item), *tied, key=rank), item)
            starts.insert(index, item.start)
            lengths.insert(index, item.end - item.start)
            longest = max(longest, item.end - item.start)
        return Shifting(items, (starts, lengths, longest))

    def _placed(self, index: int) -> Item:
        item = self.unshifted[index]
        if distance := self.starts[index] - item.start:
            item = self.unshifted[index] = item.shifted(distance)
        return item


def _plus(numbers: "array[int]", distance: int) -> "array[int]":
    """Adds to them all in one sum of two very long integers, which is ten times quicker than a loop."""
    ones = int.from_bytes(array("I", [1]) * len(numbers), sys.byteorder)
    total = int.from_bytes(numbers, sys.byteorder) + distance * ones
    return array("I", total.to_bytes(len(numbers) * numbers.itemsize, sys.byteorder))
