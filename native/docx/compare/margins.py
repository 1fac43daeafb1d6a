"""Compares the sections of two documents: their pages, headers and footers."""

from copy import deepcopy

from lxml import etree

from native.docx.compare.context import Parts
from native.docx.compare.lines import blocks_of
from native.docx.compare.tracker import new_element
from native.docx.ids import renumber
from native.docx.names import PARAGRAPH, PPR, SECTION, Element, R, W, child, remove
from native.docx.package import Package, relationships_part
from native.docx.parts import create_part
from native.docx.schema import insert_in_order
from native.docx.sections import SLOTS, Slot, is_shown, margins, sections


class Margins:
    """Made before the body is marked up, and asked to compare afterwards."""

    def __init__(self, body: Parts) -> None:
        self._body, self._importer = body, body.whole.importer
        self._old, self._new = margins(self._importer.source), margins(self._importer.target)
        self._pristine = {
            part: deepcopy(self._importer.target.tree(part)) for slots in self._new.values() for part in slots.values()
        }
        self._made: dict[tuple[str | None, str | None], str] = {}
        self._inherited: dict[Slot, str | None] = dict.fromkeys(SLOTS)

    def compare(self) -> None:
        if self._body.whole.lenient:
            self._compare_shown()
            return
        for section in sections(self._importer.target):
            old = self._body.whole.sections.get(section)
            self._compare_page([] if old is None else [old], section)
            for slot in SLOTS:
                before = None if old is None else self._old.get(old, {}).get(slot)
                after = self._new.get(section, {}).get(slot)
                if old is None and after and after in self._made.values():
                    self._show(section, slot, after, after)
                elif before or after or self._inherited[slot]:
                    self._show(section, slot, after, self._compared(slot, before, after, known_by=before))

    def _compare_page(self, olds: list[Element], section: Element) -> None:
        whole = self._body.whole
        if olds and all(whole.appearance.others_differ(old, section) for old in olds):
            copy = deepcopy(olds[-1])
            etree.strip_elements(copy, W + "headerReference", W + "footerReference", W + "printerSettings")
            whole.tracker.properties_changed(section, copy)

    def _compare_shown(self) -> None:
        """Only what is seen on some page, against what was seen on that page before."""
        target, forerunners = self._importer.target, self._forerunners()
        slots: dict[Element, dict[Slot, str]] = {}
        following: dict[Slot, str] = {}
        for section in reversed(sections(target)):  # Where a break was removed, the next section has the pages.
            slots[section] = following = self._new.get(section, following)
        for section in sections(target):
            olds = forerunners[section]
            self._compare_page(olds, section)
            for slot in SLOTS:
                part = after = slots[section].get(slot)
                if olds and is_shown(target, section, slot):
                    before, words = self._seen_before(olds, slot, after)
                    if after or words.strip():
                        part = self._compared(slot, before, after, known_by=words)
                if part or self._inherited[slot]:
                    self._show(section, slot, after, part or self._compared(slot, None, None, known_by=None))

    def _forerunners(self) -> dict[Element, list[Element]]:
        """For each section, the old ones that its text was in. Editors join and split sections as they save."""
        whole, now = self._body.whole, sections(self._importer.target)
        if len(self._old) == len(self._new) == len(now):
            return {section: [old] for section, old in zip(now, self._old, strict=True)}
        found: dict[Element, dict[Element, None]] = {section: {} for section in now}
        was_in = _section_of_each_block(self._importer.source)
        removed = {old for section, old in whole.sections.items() if section not in self._new}
        for block, section in _section_of_each_block(self._importer.target).items():
            if (old := whole.paired.get(block)) in was_in and was_in[old] not in removed and section in self._new:
                found[section][was_in[old]] = None
        for section, old in whole.sections.items():
            if section in found and old in self._old:
                found[section][old] = None
        return {section: list(olds) for section, olds in found.items()}

    def _seen_before(self, olds: list[Element], slot: Slot, after: str | None) -> tuple[str | None, str]:
        """The old part and its words: one that reads the same, if any does."""
        source, target = self._importer.source, self._importer.target
        seen = []
        for old in olds[:1] if slot[1] == "first" else olds:
            part = self._old[old].get(slot if is_shown(source, old, slot) else (slot[0], "default"))
            seen.append((part, self._body.other(part, target.main).old.text_within(source.tree(part)) if part else ""))
        words = self._body.other("", after).new.text_within(self._pristine[after]) if after and seen[1:] else ""
        return next((each for each in seen if each[1].strip() == words.strip()), seen[-1])

    def _compared(self, slot: Slot, before: str | None, after: str | None, *, known_by: str | None) -> str:
        """One part of the result for each pairing of an old part with a new one."""
        if (known_by, after) not in self._made:
            part = after if after and after not in self._made.values() else self._new_part(slot[0], after)
            self._made[known_by, after] = part
            source, root = self._importer.source, self._importer.target.tree(part)
            if next(blocks_of(root), None) is None:
                root.append(new_element(PARAGRAPH))
            (blank := new_element(W + "hdr")).append(new_element(PARAGRAPH))
            self._body.other(before or "", part).compare(source.tree(before) if before else blank, root)
        return self._made[known_by, after]

    def _show(self, section: Element, slot: Slot, after: str | None, part: str) -> None:
        """Makes a section show `part` where the new document had `after`."""
        references = section.iterchildren(f"{W}{slot[0]}Reference")
        own = [each for each in references if each.get(W + "type", "default") == slot[1]]
        if part != (after if own else self._inherited[slot]):
            target = self._importer.target
            link_id = next(key for key, link in target.relationships(target.main).items() if link.part == part)
            for each in own:
                remove(each)
            insert_in_order(section, new_element(f"{W}{slot[0]}Reference", {W + "type": slot[1], R + "id": link_id}))
        self._inherited[slot] = part

    def _new_part(self, kind: str, like: str | None) -> str:
        target, journal = self._importer.target, self._importer.journal
        part = create_part(target, journal, kind)
        if like:
            journal.add_part(part, deepcopy(self._pristine[like]))
            for drawing in target.tree(part).iter("{*}docPr"):
                drawing.set("id", self._importer.drawing_id())
            renumber(target.tree(part), self._importer.ids)
            if listing := target.spelled(relationships_part(like)):
                journal.add_part(relationships_part(part), deepcopy(target.tree(listing)))
        return part


def _section_of_each_block(package: Package) -> dict[Element, Element]:
    found: dict[Element, Element] = {}
    body = child(package.tree(package.main), W + "body")
    section = child(body, SECTION)
    for block in reversed(list(blocks_of(body))):
        if (ending := child(block, PPR, SECTION)) is not None:
            section = ending
        if section is not None:
            found[block] = section
    return dict(reversed(found.items()))
