"""Compares two documents: the body with all that hangs from it, then sections, headers and styles."""

from copy import deepcopy

from lxml import etree

from native.docx.compare.blocks import compare_blocks
from native.docx.compare.context import Comparison, Parts
from native.docx.compare.lines import blocks_of
from native.docx.compare.tracker import Tracker, new_element
from native.docx.fallbacks import copy_to_fallbacks
from native.docx.formatting import Formatting
from native.docx.ids import renumber
from native.docx.importing import Importer
from native.docx.journal import Journal
from native.docx.names import DEL, INS, PARAGRAPH, PPR, RPR, SECTION, VAL, W16DU, Element, R, W, child, remove
from native.docx.package import Package, relationships_part
from native.docx.parts import create_part, declare_prefix
from native.docx.schema import insert_in_order
from native.docx.sections import SLOTS, Slot, is_shown, margins, sections
from studio.artifact import Signature


def mark_differences(old: Package, new: Package, by: Signature, *, token: str = "", lenient: bool = False) -> list[str]:
    """Changes `new`. Gives a sentence for each difference that no tracked change can express."""
    importer = Importer(old, new, Journal(new, recording=False))
    whole = Comparison(importer, Tracker(importer.ids, by, token), lenient=lenient)
    old_margins, new_margins = margins(old), margins(new)
    body = whole.between(old.main, new.main, compare_blocks)
    old_body, new_body = (child(each.tree(each.main), W + "body") for each in (old, new))
    if new_body is None:
        new_body = etree.SubElement(new.tree(new.main), W + "body")
    body.compare(old_body, new_body)
    if (old_last := child(old_body, SECTION)) is not None:
        last = child(new_body, SECTION)
        whole.sections[etree.SubElement(new_body, SECTION) if last is None else last] = old_last
    if lenient and len(old_margins) == len(new_margins):  # Editors move a section's break between paragraphs.
        whole.sections |= dict(zip(new_margins, old_margins, strict=True))
    _Sections(body, old_margins, new_margins).compare()
    _compare_styles(body)
    importer.finish()
    copy_to_fallbacks(whole.boxes, importer.ids)
    if not token:
        _add_utc_dates(new, whole.tracker)
    return _inexpressible(importer, lenient=lenient)


class _Sections:
    def __init__(self, body: Parts, old: dict[Element, dict[Slot, str]], new: dict[Element, dict[Slot, str]]) -> None:
        self._body, self._old, self._new = body, old, new
        self._importer = body.whole.importer
        self._pristine = {
            part: deepcopy(self._importer.target.tree(part)) for slots in new.values() for part in slots.values()
        }
        self._made: dict[tuple[str | None, str | None], str] = {}

    def compare(self) -> None:
        whole, target = self._body.whole, self._importer.target
        inherited: dict[Slot, str | None] = dict.fromkeys(SLOTS)
        for section in sections(target):
            old = whole.sections.get(section)
            if old is not None and whole.appearance.others_differ(old, section):
                copy = deepcopy(old)
                etree.strip_elements(copy, W + "headerReference", W + "footerReference", W + "printerSettings")
                whole.tracker.properties_changed(section, copy)
            for slot in SLOTS:
                before, after = (
                    self._old.get(old, {}).get(slot) if old is not None else None,
                    self._new.get(section, {}).get(slot),
                )
                if whole.lenient:
                    self._compare_shown(old, section, slot, after)
                elif before or after or inherited[slot]:
                    inherited[slot] = self._compare_slot(section, slot, before, after, inherited[slot], old is None)

    def _compare_shown(self, old: Element | None, section: Element, slot: Slot, after: str | None) -> None:
        """Only what is seen on some page, against what was seen on that page before."""
        source, target = self._importer.source, self._importer.target
        if old is None or not is_shown(target, section, slot):
            return
        before = self._old.get(old, {}).get(slot if is_shown(source, old, slot) else (slot[0], "default"))
        if after or (before and self._body.other(before, target.main).old.text_within(source.tree(before)).strip()):
            self._compare_slot(section, slot, before, after, after, is_new_section=True)

    def _compare_slot(
        self,
        section: Element,
        slot: Slot,
        before: str | None,
        after: str | None,
        inherited: str | None,
        is_new_section: bool,
    ) -> str:
        """One part of the result for each pairing of an old part with a new one."""
        if is_new_section and after and after in self._made.values():
            part = after
        elif (part := self._made.get((before, after), "")) == "":
            part = after if after and after not in self._made.values() else self._new_part(slot[0], after)
            self._made[before, after] = part
            source, root = self._importer.source, self._importer.target.tree(part)
            if next(blocks_of(root), None) is None:
                root.append(new_element(PARAGRAPH))
            (blank := new_element(W + "hdr")).append(new_element(PARAGRAPH))
            self._body.other(before or "", part).compare(source.tree(before) if before else blank, root)
        own = [
            each
            for each in section.iterchildren(f"{W}{slot[0]}Reference")
            if each.get(W + "type", "default") == slot[1]
        ]
        if part != (after if own else inherited):
            target = self._importer.target
            link_id = next(key for key, link in target.relationships(target.main).items() if link.part == part)
            for each in own:
                remove(each)
            insert_in_order(section, new_element(f"{W}{slot[0]}Reference", {W + "type": slot[1], R + "id": link_id}))
        return part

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


def _compare_styles(body: Parts) -> None:
    whole = body.whole
    source, target = whole.importer.source, whole.importer.target
    old_part, part = source.related("styles"), target.related("styles")
    if not old_part or not part or whole.appearance.same_definitions:
        return
    parts, old_styles = body.other(old_part, part), whole.importer.source_formatting.styles
    references = (W + "pStyle", W + "rStyle", W + "tblStyle")
    named = {each.get(VAL) for story in source.story_parts() for each in source.tree(story).iter(*references)}
    in_use = {
        each for name in (*named, old_styles.id_or_default(None, "paragraph")) for each in old_styles.lineage(name)
    }
    for style_id in sorted(in_use):
        style = whole.importer.target_formatting.styles.element(style_id)
        for tag in (PPR, RPR):
            if style is not None and whole.appearance.styles_differ(style_id, tag):
                parts.record_properties(child(old_styles.element(style_id), tag), style, tag)


def _add_utc_dates(package: Package, tracker: Tracker) -> None:
    """`w:date` is the wall clock, so the true time goes beside it."""
    roots = {each.getroottree().getroot() for each in tracker.made}
    for part in package.story_parts():
        if package.tree(part) in roots:
            declare_prefix(package, part, "w16du")
    stories = set(map(package.tree, package.story_parts()))
    for revision in tracker.made:
        if revision.tag in (INS, DEL) and revision.getroottree().getroot() in stories:
            revision.set(W16DU + "dateUtc", tracker.utc)


def _inexpressible(importer: Importer, *, lenient: bool) -> list[str]:
    def defaults(formatting: Formatting) -> object:
        look = formatting.text_look(formatting.styles.run_defaults, {})
        return (look.hidden, look.colour == "#ffffff") if lenient else (look, formatting.styles.paragraph_defaults)

    if defaults(importer.source_formatting) == defaults(importer.target_formatting):
        return []
    return ["The default font or spacing differs between the two. Word cannot track that, so it is not marked."]
