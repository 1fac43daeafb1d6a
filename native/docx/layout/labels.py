"""Writes our clause numbers out as text, since the engine drops or miscounts those that come from styles."""

from lxml import etree

from native.docx.index import source_of
from native.docx.layout.writing import new_run, put, twips
from native.docx.names import PPR, TEXT, Element, W, child, parent_of, remove
from native.docx.numbering import level_properties
from native.docx.package import Package
from native.docx.runs import set_text
from native.docx.scan import COUNTING_FIELDS, Field
from native.docx.schema import ensure_child
from studio.content import Paragraph
from studio.looks import ParagraphLook

_FIELD_PARTS = (W + "fldChar", W + "instrText", W + "delInstrText")
_LEADERS = {".": "dot", "-": "hyphen", "_": "underscore"}
_NUMBERING = W + "numPr"


def write_out(paragraph: Paragraph) -> Element | None:
    """Gives the run that holds the paragraph's number, if it has one."""
    source = source_of(paragraph)
    element = source.element
    is_listed = source.item or child(element, PPR, _NUMBERING) is not None
    look = paragraph.look() if is_listed else None
    counted = {each.element: paragraph.inlines[each.offset].shown for each in source.objects if each.field}
    for field in source.scan.fields if counted else ():
        if field.end in counted and field.words[0] in COUNTING_FIELDS:
            _replace_field(element, field, counted[field.end])
    if look is None:
        return None
    properties = ensure_child(element, PPR)
    shown = source.item is not None and not look.label.hidden
    # A number that ends at the indent, or is centred on it, is set against a tab stop from further out.
    lead = look.label.size * len(paragraph.label) if shown and look.label_align != "left" else 0
    first = look.first_line - lead
    opening = {"hanging": twips(-first)} if first < 0 else {"firstLine": twips(first)}
    put(properties, "ind", left=twips(look.left), right=twips(look.right), **opening)
    if "jc" in level_properties(source.item)[0]:
        put(properties, "jc", val="both" if look.align == "justify" else look.align)
    if not shown:
        return None
    _set_tabs(properties, look, aligned=bool(lead))
    run = new_run(element, "\t" * bool(lead) + paragraph.label, look.label)
    properties.addnext(run)
    if look.label_gap:
        run.addnext(new_run(element, look.label_gap, look.label._replace(underline=False, background="")))
    return run


def remove_lists(package: Package) -> None:
    """So that the engine counts nothing by itself."""
    for part in filter(None, [*package.story_parts(), package.related("styles")]):
        etree.strip_elements(package.tree(part), _NUMBERING)
    if (definitions := package.related_tree("numbering")) is not None:
        del definitions[:]


def _set_tabs(properties: Element, look: ParagraphLook, *, aligned: bool) -> None:
    start = look.left + look.first_line
    stops = {each.position: (str(each.align), _LEADERS.get(each.leader, "none")) for each in look.tabs}
    if look.first_line < 0:
        stops.setdefault(look.left, ("left", "none"))
    if aligned:
        stops |= {position: ("clear", "none") for position in stops if position < start}
        stops[start] = look.label_align, "none"
    cleared = [each for each in properties.iterfind(f"{W}tabs/{W}tab") if each.get(W + "val") in ("clear", "bar")]
    tabs = put(properties, "tabs")
    tabs.extend(each for each in cleared if each.get(W + "pos") not in map(twips, stops))
    for position, (kind, leader) in sorted(stops.items()):
        etree.SubElement(tabs, W + "tab", {W + "val": kind, W + "leader": leader, W + "pos": twips(position)})


def _replace_field(paragraph: Element, field: Field, number: str) -> None:
    """Its last element becomes the text, so that what is known about that element still holds."""
    begin, end = field.begin, field.end
    if begin is None or end is None:
        return
    if begin is not end:
        parts = list(paragraph.iter(*_FIELD_PARTS))
        for part in parts[parts.index(begin) : parts.index(end)]:
            remove(part)
    else:
        end.addprevious(run := parent_of(end).makeelement(W + "r"))
        run.append(end)
    end.clear()
    end.tag = TEXT
    set_text(end, number)
