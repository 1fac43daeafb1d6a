"""Records an edit as the XML of the blocks it touched, before and after, and plays that either way."""

import json
import zlib
from collections.abc import Iterable
from typing import TypedDict

from lxml import etree

from native.docx.fallbacks import copy_to_fallbacks
from native.docx.ids import unused_ids
from native.docx.names import CELL, PARAGRAPH, TEXT_BOX, Element, W, ancestor, child, parent_of
from native.docx.package import Package, parse_xml
from studio.errors import UserError


class Splice(TypedDict):
    """Replaces some children of the element at `path`. With no path, a whole part is made or removed."""

    part: str
    path: list[int] | None
    at: int
    before: list[str]
    after: list[str]


def _xml(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


class _Container:
    def __init__(self, element: Element) -> None:
        self.element = element
        self.children = list(element)
        self.before: dict[Element, str] = {}

    def splices(self, part: str) -> list[Splice]:
        lineage = [self.element, *self.element.iterancestors()][:-1]
        path = [parent_of(node).index(node) for node in reversed(lineage)]
        untouched = {each for each in self.children if each not in self.before}
        old = iter(self.children)
        splices: list[Splice] = []
        added: list[str] = []
        for position, node in enumerate([*self.element, None]):
            if node is not None and node not in untouched:
                added.append(_xml(node))
                continue
            removed = []
            while (previous := next(old, None)) is not node:
                assert previous is not None, "a block was moved without being touched first"
                removed.append(self.before[previous])
            if removed != added:
                splices.append(Splice(part=part, path=path, at=position - len(added), before=removed, after=added))
            added = []
        return splices


class Journal:
    """Call `touch` on an element before changing or removing it."""

    def __init__(self, package: Package, *, recording: bool = True) -> None:
        self._package, self._recording = package, recording
        self._containers: dict[str, _Container] = {}
        self._new_parts: list[str] = []
        self._boxes: dict[Element, None] = {}
        self.stale: set[Element] = set()  # Paragraphs that have to be read again.

    @property
    def parts(self) -> set[str]:
        return set(self._containers)

    def confine(self, part: str, elements: Iterable[Element]) -> None:
        """If all is within one table cell, records only that cell's blocks rather than the whole table."""
        cells = {next((c for c in each.iterancestors(CELL) if _outside_boxes(c)), None) for each in elements}
        if len(cells) == 1 and (cell := cells.pop()) is not None:
            self._containers[part] = _Container(cell)

    def open(self, part: str) -> Element:
        """The part's root, ready to have children added."""
        root = self._package.tree(part)
        if part not in self._containers:
            body = child(root, W + "body")
            self._containers[part] = _Container(root if body is None else body)
        self._package.mark_edited(part)
        return root

    def touch(self, part: str, element: Element) -> None:
        self.open(part)
        container = self._containers[part]
        block = element
        while (parent := parent_of(block)) is not container.element:
            if parent.tag == PARAGRAPH:
                self.stale.add(parent)
            elif parent.tag == TEXT_BOX:
                self._boxes[parent] = None
            block = parent
        if element.tag == PARAGRAPH:
            self.stale.add(element)
        if block not in container.before:
            container.before[block] = _xml(block) if self._recording else ""

    def add_part(self, part: str, root: Element) -> None:
        self._package.add(part, root)
        self._new_parts.append(part)

    def finish(self) -> bytes:
        copy_to_fallbacks(self._boxes, unused_ids(self._package))
        if not self._recording:
            return b""
        splices = [
            Splice(part=part, path=None, at=0, before=[], after=[_xml(self._package.tree(part))])
            for part in self._new_parts
        ]
        for part, container in self._containers.items():
            if part not in self._new_parts:
                splices += container.splices(part)
        return zlib.compress(json.dumps(splices).encode(), 1)


def _outside_boxes(element: Element) -> bool:
    return ancestor(element, TEXT_BOX) is None


def replay(package: Package, patch: bytes, *, backwards: bool) -> set[str]:
    """Returns the parts that changed."""
    splices: list[Splice] = json.loads(zlib.decompress(patch))
    for splice in reversed(splices) if backwards else splices:
        old, new = (splice["after"], splice["before"]) if backwards else (splice["before"], splice["after"])
        part, at = splice["part"], splice["at"]
        if splice["path"] is None:
            if new:
                package.add(part, parse_xml(new[0]))
            else:
                package.discard(part)
            continue
        container = package.tree(part)
        for step in splice["path"]:
            container = container[step]
        if len(container[at : at + len(old)]) != len(old):
            raise UserError("A recorded edit does not fit its document. Run “review-studio verify”.")
        container[at : at + len(old)] = [parse_xml(f"<any>{xml}</any>")[0] for xml in new]
        package.mark_edited(part)
    return {splice["part"] for splice in splices}
