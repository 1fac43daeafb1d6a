"""What is removed from the text itself."""

import re

from lxml import etree

from native.docx.fallbacks import copy_to_fallbacks
from native.docx.formatting import Formatting
from native.docx.ids import UnusedIds
from native.docx.index import Index
from native.docx.names import (
    COMMENT_MARKERS,
    ID,
    NOTE_REFERENCES,
    RPR,
    RUN,
    TEXT_BOX,
    W14,
    W15,
    WRAPPERS,
    Element,
    W,
    ancestor,
    is_on,
    parent_of,
    remove,
    value,
)
from native.docx.package import Package

FIELD_CHARACTER = W + "fldChar"
INSTRUCTIONS = (W + "instrText", W + "delInstrText")
# These read what is being removed, so Word would replace their text with an error on its next update.
_PROPERTY_FIELD = re.compile(
    r"\s*(DOCPROPERTY|DOCVARIABLE|INFO|AUTHOR|LASTSAVEDBY|TITLE|SUBJECT|KEYWORDS|COMMENTS|TEMPLATE|REVNUM|EDITTIME"
    r"|CREATEDATE|SAVEDATE|PRINTDATE)\b",
    re.IGNORECASE,
)
_STRUCTURAL_FIELD = re.compile(r"\s*(TC|SEQ|LISTNUM|SET)\b", re.IGNORECASE)
_RSIDS = [W + f"rsid{each}" for each in ("R", "RPr", "RDefault", "P", "Del", "Sect", "Tr")]
_PICTURE_NAMES = ("{*}docPr", "{*}cNvPr")
_OLD_PICTURE_TITLE = "{urn:schemas-microsoft-com:office:office}title"


def fields(root: Element) -> list[tuple[str, list[Element]]]:
    """Each field's instruction, and the elements that make it a field rather than its result."""
    found: list[tuple[str, list[Element]]] = []
    stack: list[list[Element]] = []
    for element in root.iter(FIELD_CHARACTER, *INSTRUCTIONS, W + "fldSimple"):
        kind = element.get(W + "fldCharType")
        if element.tag == W + "fldSimple":
            found.append((element.get(W + "instr", ""), [element]))
        elif kind == "begin":
            stack.append([element])
        elif stack:
            stack[-1].append(element)
            if kind == "end":
                found.append(("".join(each.text or "" for each in stack[-1] if each.tag in INSTRUCTIONS), stack.pop()))
    return found


def remove_leaf(leaf: Element) -> None:
    """And the run and the tracked change around it, if it was all they held."""
    holder = leaf.getparent()
    remove(leaf)
    while (
        holder is not None and (holder.tag == RUN or holder.tag in WRAPPERS) and all(each.tag == RPR for each in holder)
    ):
        empty, holder = holder, holder.getparent()
        remove(empty)


def remove_comment_marks(root: Element) -> None:
    for marker in list(root.iter(*COMMENT_MARKERS)):
        remove_leaf(marker)


def hidden_leaves(package: Package) -> list[tuple[str, Element]]:
    """Paragraph marks are not among them: a hidden one joins a heading to its text, or holds a number."""
    parts = [*package.story_parts(), *filter(None, [package.related("styles")])]
    if all(next(package.tree(part).iter(W + "vanish"), None) is None for part in parts):
        return []
    index, found = Index(package, Formatting.read(package)), []
    for source, paragraph in zip(index.sources.values(), index.content.paragraphs, strict=True):
        hidden = [span.look.hidden for span in paragraph.look().spans for _ in range(span.length)]
        offset = 0
        for text, leaf in source.scan.pieces:
            # A note's reference and a counting field stay, since the numbers after them depend on them.
            if (
                text
                and hidden[offset]
                and parent_of(leaf).tag == RUN
                and leaf.tag not in (*NOTE_REFERENCES, FIELD_CHARACTER)
            ):
                found.append((text, leaf))
            offset += len(text)
    return found


def remove_hidden_text(package: Package) -> int:
    leaves = hidden_leaves(package) + [
        each for part in package.story_parts() for each in _hidden_entries(package.tree(part))
    ]
    boxes = {box: None for _, leaf in leaves if (box := ancestor(leaf, TEXT_BOX)) is not None}
    for _, leaf in leaves:
        remove_leaf(leaf)
    copy_to_fallbacks(boxes, UnusedIds(package))
    return sum(len(text) for text, _ in leaves)


def _hidden_entries(root: Element) -> list[tuple[str, Element]]:
    """Fields that are hidden from end to end. One that a table of contents or a number depends on stays."""
    return [
        (each.text or "", each)
        for instruction, elements in fields(root)
        if not _STRUCTURAL_FIELD.match(instruction)
        and all(is_on(value(each.getparent(), RPR, W + "vanish")) for each in elements)
        for each in elements
    ]


def unlink_property_fields(root: Element) -> int:
    """Their text stays as it is."""
    doomed = [elements for instruction, elements in fields(root) if _PROPERTY_FIELD.match(instruction)]
    for element in (each for elements in doomed for each in elements):
        if element.tag == W + "fldSimple":
            for run in list(element):
                element.addprevious(run)
        remove_leaf(element)
    return len(doomed)


def unbind_controls(root: Element) -> None:
    """A control bound to removed data would come up empty in Word, and one without its placeholder is fine."""
    for properties in root.iter(W + "sdtPr"):
        for tie in list(properties.iterchildren(W + "dataBinding", W15 + "dataBinding", W + "placeholder")):
            remove(tie)


def remove_picture_descriptions(root: Element) -> int:
    """Word fills these in with the path that a picture was inserted from."""
    count = 0
    for element in root.iter(*_PICTURE_NAMES, "{urn:schemas-microsoft-com:vml}*"):
        count += sum(bool(element.attrib.pop(name, "")) for name in ("descr", "title", "alt", _OLD_PICTURE_TITLE))
        if re.search(r"[\\/]|\.\w{3,4}$", element.get("name", "")):
            element.set("name", "Picture")
    return count


def remove_editing_traces(root: Element, *, keep_paragraph_ids: bool) -> None:
    etree.strip_attributes(root, *_RSIDS, W14 + "textId", *([] if keep_paragraph_ids else [W14 + "paraId"]))
    etree.strip_elements(root, W + "rsid", W + "rsids", etree.Comment, etree.ProcessingInstruction, with_tail=False)
    last_edit = {each.get(ID) for each in root.iter(W + "bookmarkStart") if each.get(W + "name") == "_GoBack"}
    for marker in [each for each in root.iter(W + "bookmarkStart", W + "bookmarkEnd") if each.get(ID) in last_edit]:
        remove(marker)


def all_notes(package: Package) -> list[tuple[str, str]]:
    return [
        (kind, note.get(ID, ""))
        for kind in NOTE_REFERENCES.values()
        if (root := package.related_tree(f"{kind}s")) is not None
        for note in root.iterchildren(W + kind)
        if note.get(W + "type", "normal") == "normal"
    ]
