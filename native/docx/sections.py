"""A document's sections, and which header and footer each of them shows."""

from collections.abc import Iterable

from native.docx.names import SECTION, Element, R, W, ancestor, is_on, value
from native.docx.package import Package

REFERENCES = {W + "headerReference": "header", W + "footerReference": "footer"}
Slot = tuple[str, str]  # "header" or "footer", and "default", "first" or "even".
SLOTS: list[Slot] = [(kind, pages) for kind in REFERENCES.values() for pages in ("default", "first", "even")]


def sections(package: Package, found: Iterable[Element] = ()) -> list[Element]:
    """`found` spares the search, if every `sectPr` is already known."""
    found = found or package.tree(package.main).iter(SECTION)
    return [each for each in found if ancestor(each, W + "sectPrChange") is None]


def section_after(block: Element) -> Element | None:
    later = (sibling for node in (block, *block.iterancestors()) for sibling in node.itersiblings())
    return next((section for each in later for section in each.iter(SECTION)), None)


def slot_of(reference: Element) -> Slot:
    return REFERENCES[str(reference.tag)], reference.get(W + "type", "default")


def margins(package: Package) -> dict[Element, dict[Slot, str]]:
    """By section, the part in each slot. A section that names none has the one before it."""
    links = package.relationships(package.main)
    found: dict[Element, dict[Slot, str]] = {}
    current: dict[Slot, str] = {}
    for section in sections(package):
        for reference in section.iterchildren(*REFERENCES):
            if link := links.get(reference.get(R + "id", "")):
                current = current | {slot_of(reference): link.part}
        found[section] = current
    return found


def is_shown(package: Package, section: Element, slot: Slot) -> bool:
    if slot[1] == "even":
        return is_on(value(package.related_tree("settings"), W + "evenAndOddHeaders"))
    return slot[1] != "first" or is_on(value(section, W + "titlePg"))
