"""Records an edit as the XML of the blocks it touched, before and after, and plays that either way."""

import json
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, takewhile, zip_longest
from operator import is_not
from typing import NamedTuple, TypedDict

from lxml import etree

from native.docx.fallbacks import copy_to_fallbacks
from native.docx.ids import UnusedIds
from native.docx.names import CELL, CONTROL_CONTENT, PARAGRAPH, TEXT_BOX, Element, W, ancestor, child, parent_of
from native.docx.package import Package, parse_xml
from studio.errors import UserError

_HOLDERS = (CELL, W + "footnote", W + "endnote")


class Splice(TypedDict):
    """Replaces some children of the element at `path`. With no path, a whole part is made or removed."""

    part: str
    path: list[int] | None
    at: int
    before: list[str]
    after: list[str]


def _xml(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


class Replacement(NamedTuple):
    """Neighbouring blocks, and what now stands in their place. An element changed where it stands is in both."""

    part: str
    old: list[Element]
    new: list[Element]


class _Container:
    """Looks only at the stretch of an element's children from the first one touched to the last."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.before: dict[Element, str] = {}
        self._stretch: deque[Element] = deque()  # As it was.
        self._known: set[Element] = set()
        self._edges: list[Element | None] = []  # The untouched neighbours on its left and right.

    def cover(self, block: Element) -> None:
        if not self._edges:
            self._edges = [block.getprevious(), block]
        if block in self._known:
            return None
        left, right = self._edges
        backwards, forwards = chain([block], block.itersiblings(preceding=True)), chain([block], block.itersiblings())
        for earlier, later in zip_longest(backwards, forwards):
            if earlier is not None and earlier is right:
                return self._grow(block, to_right=True)
            if later is not None and later is left:
                return self._grow(block, to_right=False)
            if any(each is not None and each in self._known for each in (earlier, later)):
                return None  # It is new.
        return None

    def cover_end(self, *, first: bool) -> None:
        end = next(self.element.iterchildren(reversed=not first), None)
        if not self._edges:
            self._edges = [None, end] if first else [end, None]
        elif end is not None and self._edges[not first] is not None:
            self.cover(end)

    def changes(self) -> Iterator[tuple[int, list[Element], list[Element]]]:
        """Each run of touched blocks: where it now begins, what it was and what it is."""
        if not self._edges:
            return
        left, right = self._edges
        untouched, old = self._known - self.before.keys(), iter(self._stretch)
        now = takewhile(lambda each: each is not right, self.element if left is None else left.itersiblings())
        added: list[Element] = []
        for position, node in enumerate([*now, None], 0 if left is None else self.element.index(left) + 1):
            if node is not None and node not in untouched:
                added.append(node)
                continue
            removed = list(takewhile(partial(is_not, node), old))
            assert all(each in self.before for each in removed), "a block was moved without being touched first"
            if removed or added:
                yield position - len(added), removed, added
            added = []

    def _grow(self, block: Element, *, to_right: bool) -> None:
        while block not in self._known and (edge := self._edges[to_right]) is not None:
            (self._stretch.append if to_right else self._stretch.appendleft)(edge)
            self._known.add(edge)
            self._edges[to_right] = edge.getnext() if to_right else edge.getprevious()


class Journal:
    """Call `touch` on an element before changing or removing it."""

    def __init__(
        self,
        package: Package,
        *,
        recording: bool = True,
        ids: Iterator[str] | None = None,
        forewarn: Callable[[Element], object] = id,
    ) -> None:
        """`forewarn` is told of each paragraph before it changes."""
        self._package, self._recording, self._forewarn = package, recording, forewarn
        self.ids = ids or UnusedIds(package)
        self._containers: dict[str, _Container] = {}
        self._new_parts: list[str] = []
        self._boxes: dict[Element, None] = {}
        self.stale: set[Element] = set()  # Paragraphs that have to be read again.
        self.replacements: list[Replacement] = []  # Once finished.

    def confine(self, part: str, elements: Iterable[Element], *, joins: bool = False) -> None:
        """If all is within one cell, note or content control, records its blocks rather than the whole of it.

        Joining paragraphs can reach out of a content control.
        """
        tags = _HOLDERS if joins else (*_HOLDERS, CONTROL_CONTENT)
        holders = {next((h for h in each.iterancestors(*tags) if _holds_blocks(h)), None) for each in elements}
        if len(holders) == 1 and (holder := holders.pop()) is not None and part not in self._containers:
            self._containers[part] = _Container(holder)

    def open(self, part: str) -> Element:
        """The part's root, ready to have children added anywhere."""
        self.touch_end(part, first=True)
        self.touch_end(part, first=False)
        return self._package.tree(part)

    def touch_end(self, part: str, *, first: bool) -> None:
        """Before adding a first or last child to the part's root."""
        self._container(part).cover_end(first=first)

    def touch(self, part: str, element: Element) -> None:
        container, block = self._container(part), element
        self._warn(element)
        while (parent := parent_of(block)) is not container.element:
            self._warn(parent)
            if parent.tag == TEXT_BOX:
                self._boxes[parent] = None
            block = parent
        if self._recording and block not in container.before:
            container.cover(block)
            container.before[block] = _xml(block)

    def add_part(self, part: str, root: Element) -> None:
        self._package.add(part, root)
        self._new_parts.append(part)

    def finish(self) -> bytes:
        copy_to_fallbacks(self._boxes, self.ids)
        if not self._recording:
            return b""
        splices = []
        for part in self._new_parts:
            root = self._package.tree(part)
            splices.append(Splice(part=part, path=None, at=0, before=[], after=[_xml(root)]))
            self.replacements.append(Replacement(part, [], list(root)))
        for part, container in self._containers.items():
            lineage = [container.element, *container.element.iterancestors()][:-1]
            path = [parent_of(node).index(node) for node in reversed(lineage)]
            for at, old, new in () if part in self._new_parts else container.changes():
                self.replacements.append(Replacement(part, old, new))
                before, after = [container.before[each] for each in old], [_xml(each) for each in new]
                if before != after:
                    splices.append(Splice(part=part, path=path, at=at, before=before, after=after))
        return _packed(splices)

    def _container(self, part: str) -> _Container:
        if part not in self._containers:
            root = self._package.tree(part)
            body = child(root, W + "body")
            self._containers[part] = _Container(root if body is None else body)
        self._package.mark_edited(part)
        return self._containers[part]

    def _warn(self, element: Element) -> None:
        if element.tag == PARAGRAPH and element not in self.stale:
            self.stale.add(element)
            self._forewarn(element)


def _holds_blocks(element: Element) -> bool:
    return ancestor(element, PARAGRAPH) is None and (
        element.tag != CONTROL_CONTENT or child(element, PARAGRAPH) is not None
    )


def _packed(splices: list[Splice]) -> bytes:
    return zlib.compress(json.dumps(splices).encode(), 1)


def _unpacked(patch: bytes) -> list[Splice]:
    splices: list[Splice] = json.loads(zlib.decompress(patch))
    return splices


def joined(earlier: bytes, later: bytes) -> bytes:
    """One patch with the effect of both. Rewriting the same blocks again adds nothing to its size."""
    splices = _unpacked(earlier)
    for splice in _unpacked(later):
        if (
            splices
            and splices[-1]["path"] is not None
            and {**splices[-1], "before": splices[-1]["after"]} == {**splice, "after": splice["before"]}
        ):
            splices[-1]["after"] = splice["after"]
        else:
            splices.append(splice)
    return _packed(splices)


def replay(package: Package, patch: bytes, *, backwards: bool) -> list[Replacement]:
    splices, replacements = _unpacked(patch), []
    for splice in reversed(splices) if backwards else splices:
        old, new = (splice["after"], splice["before"]) if backwards else (splice["before"], splice["after"])
        part, at = splice["part"], splice["at"]
        if splice["path"] is None:
            if new:
                package.add(part, root := parse_xml(new[0]))
                replacements.append(Replacement(part, [], list(root)))
            else:
                replacements.append(Replacement(part, list(package.tree(part)), []))
                package.discard(part)
            continue
        container = package.tree(part)
        for step in splice["path"]:
            container = container[step]
        if len(gone := container[at : at + len(old)]) != len(old):
            raise UserError("A recorded edit does not fit its document. Run “review-studio verify”.")
        container[at : at + len(old)] = come = [parse_xml(f"<any>{xml}</any>")[0] for xml in new]
        replacements.append(Replacement(part, gone, come))
        package.mark_edited(part)
    return replacements
