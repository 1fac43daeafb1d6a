"""Names and descriptions that people give to things, and that show nowhere on the page."""

from lxml import etree

from native.docx.clean.fields import fields, remove_field_tooltips, words_in
from native.docx.names import ID, VAL, A, Element, W, parent_of, remove
from native.docx.package import Package

_NAME, _START, _END = W + "name", W + "bookmarkStart", W + "bookmarkEnd"
_LABELS = {
    "Content controls’ titles and tags": (W + "alias", W + "tag"),
    "Tables’ descriptions": (W + "tblCaption", W + "tblDescription"),
    "Form fields’ help text": (W + "helpText", W + "statusText"),
}


def remove_labels(roots: list[Element]) -> list[str]:
    """Says which kinds there were."""
    removed = [
        phrase for phrase, tags in _LABELS.items() if any(each.get(VAL) for root in roots for each in root.iter(*tags))
    ]
    tips = 0
    for root in roots:
        etree.strip_elements(root, *(tag for tags in _LABELS.values() for tag in tags), with_tail=False)
        tips += remove_field_tooltips(root)
        for link in root.iter(W + "hyperlink", A + "hlinkClick", A + "hlinkHover"):
            tips += sum(bool(link.attrib.pop(name, "")) for name in (W + "tooltip", "tooltip"))
    return removed + ["Links’ tooltips"] * bool(tips)


def remove_unused_bookmarks(package: Package, roots: list[Element]) -> int:
    """Gives how many had names of somebody's choosing. A form field's name is a bookmark's too."""
    used = {word for root in roots for instruction, _ in fields(root) for word in words_in(instruction)}
    used |= {each.get(W + "anchor", "").casefold() for root in roots for each in root.iter(W + "hyperlink")}
    entries = (each for part in package.story_parts() for each in package.relationship_entries(part).values())
    used |= {each.get("Target", "").partition("#")[2].casefold() for each in entries}
    chosen = set()
    for root in roots:
        unused = {each.get(ID): each for each in root.iter(_START) if each.get(_NAME, "").casefold() not in used}
        chosen |= {each.get(_NAME, "") for each in unused.values()}
        for marker in [each for each in root.iter(_START, _END) if each.get(ID) in unused]:
            remove(marker)
        for name in root.iter(_NAME):
            if parent_of(name).tag == W + "ffData" and name.get(VAL, "").casefold() not in used:
                name.set(VAL, "")
    return sum(map(_is_chosen, chosen))


def bookmark_names(roots: list[Element]) -> list[str]:
    return list(filter(_is_chosen, (each.get(_NAME, "") for root in roots for each in root.iter(_START))))


def _is_chosen(name: str) -> bool:
    """Word starts its own with an underscore."""
    return bool(name) and not name.startswith("_")
