"""Turns fields into the text that the Review view shows for them. Only those about pages are left to the engine."""

from native.docx.clean.content import unbind_controls
from native.docx.clean.fields import fields, unlink_property_fields
from native.docx.clean.leaves import remove_leaf
from native.docx.index import source_of
from native.docx.names import RUN, TEXT, Element, W, remove
from native.docx.runs import set_text
from native.docx.scan import Field
from studio.content import Paragraph

_PARTS = (W + "fldChar", W + "instrText", W + "delInstrText")
_RECOMPUTED = frozenset({"REF", "NOTEREF", "SEQ", "DATE", "TIME", "FILENAME", "USERNAME"})


def write_counts(paragraph: Paragraph) -> None:
    """A LISTNUM field's last element becomes its number, so that what is known about that element still holds."""
    source = source_of(paragraph)
    counted = {each.element: paragraph.inlines[each.offset].shown for each in source.objects if each.field}
    for field in source.scan.fields if counted else ():
        begin, end = field.begin, field.end
        if begin is None or end is None or end not in counted:
            continue
        if begin is end:
            end.addprevious(run := end.makeelement(RUN))
            run.append(end)
        else:
            parts = list(source.element.iter(*_PARTS))
            for part in parts[parts.index(begin) : parts.index(end)]:
                remove(part)
        end.clear()
        end.tag = TEXT
        set_text(end, counted[end])


def freeze(root: Element, bookmarks: set[str]) -> None:
    """The engine would work a cross-reference out again, from lists that the copy no longer has."""
    unlink_property_fields(root)
    unbind_controls(root)
    for instruction, elements in fields(root):
        name, *rest = Field(None, instruction).words
        if name in _RECOMPUTED or (name == "PAGEREF" and bookmarks.isdisjoint(rest)):
            for element in elements:
                for inner in list(element) if element.tag == W + "fldSimple" else ():
                    element.addprevious(inner)
                remove_leaf(element)
