"""Builds the sample agreement from its text in resources."""

import io
import re
from datetime import UTC, datetime
from itertools import count
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.parser import parse_xml
from docx.shared import Mm, Pt

import resources
from native.docx.document import WordDocument
from native.docx.names import NAMESPACES, Element
from studio.artifact import Signature

SAMPLE_NAME = "Sample services agreement.docx"

_W = f'xmlns:w="{NAMESPACES["w"]}"'
_OTHER_SIDE = "Supplier’s counsel"
_WHEN = datetime(2026, 2, 24, 16, 5, tzinfo=UTC)
_INLINE = re.compile(r"(\{\+.*?\+\}|\{-.*?-\}|\*\*.*?\*\*|\[\^.*?\])")
# By the name used in the text: the style's paragraph and run properties.
_STYLES = {
    "plain": ("", ""),
    "title": ('<w:spacing w:after="360"/><w:jc w:val="center"/>', '<w:b/><w:caps/><w:sz w:val="30"/>'),
    "party": ('<w:numPr><w:numId w:val="91"/></w:numPr>', ""),
    "defined": ('<w:ind w:left="720"/>', ""),
    "1": (
        '<w:keepNext/><w:numPr><w:numId w:val="90"/></w:numPr><w:spacing w:before="280"/><w:outlineLvl w:val="0"/>',
        "<w:b/><w:caps/>",
    ),
    **{f"{n + 1}": (f'<w:numPr><w:ilvl w:val="{n}"/><w:numId w:val="90"/></w:numPr>', "") for n in (1, 2, 3)},
    "schedule": ('<w:pageBreakBefore/><w:jc w:val="center"/><w:outlineLvl w:val="0"/>', "<w:b/><w:caps/>"),
    "row": ('<w:spacing w:before="60" w:after="60"/>', '<w:sz w:val="20"/>'),
    "note": ('<w:spacing w:after="60"/>', '<w:sz w:val="18"/>'),
}
_LISTS = {
    90: [
        ("decimal", "%1.", 720),
        ("decimal", "%1.%2", 720),
        ("lowerLetter", "(%3)", 1440),
        ("lowerRoman", "(%4)", 2160),
    ],
    91: [("decimal", "(%1)", 720)],
}
_RAISED = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'


def sample_agreement() -> bytes:
    source = (resources.FOLDER / "samples" / "services-agreement.txt").read_text("utf-8")
    lines = [line.partition("|")[::2] for line in source.splitlines() if not line.startswith("#")]
    writer = _Writer()
    for style, text in lines:
        if style not in ("comment", "reply"):
            writer.add(style, text.strip())
    document = WordDocument(writer.finish(), SAMPLE_NAME)
    start = 0
    for style, text in lines:
        if style == "comment":
            quote, author, body = text.strip().split(" | ")
            start = document.content.text.index(quote)
            document.add_comment((start, start + len(quote)), body, Signature(author, _WHEN))
        elif style == "reply":
            author, body = text.strip().split(" | ")
            thread = next(each for each in document.content.threads if each.range and each.range[0] == start)
            document.reply(thread.id, body, Signature(author, _WHEN.replace(day=25)))
    return document.to_bytes()


class _Writer:
    def __init__(self) -> None:
        self._document = _blank_agreement()
        self._ids = count(100)
        self._footnotes: list[str] = []

    def add(self, style: str, text: str) -> None:
        if style != "row":
            self._document.element.body.sectPr.addprevious(self._paragraph(style, text))
            return
        cells = text.split(" | ")
        table = (self._document.tables or [self._document.add_table(0, len(cells), "Table Grid")])[-1]
        added = table.add_row()  # type: ignore[no-untyped-call]
        for cell, words in zip(added.cells, cells, strict=True):
            cell._tc.replace(cell._tc[-1], self._paragraph(style, words))

    def finish(self) -> bytes:
        notes = "".join(
            f'<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="Agreementnote"/></w:pPr>'
            f"<w:r>{_RAISED}<w:footnoteRef/></w:r>{_run(' ' + text)}</w:p></w:footnote>"
            for number, text in enumerate(self._footnotes, 1)
        )
        main = self._document.part
        xml = f"<w:footnotes {_W}>{notes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, main.package)
        main.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        saved = io.BytesIO()
        self._document.save(saved)
        return saved.getvalue()

    def _paragraph(self, style: str, text: str) -> Element:
        mark = ""
        if tracked := {"+": "ins", "-": "del"}.get(style[0]):
            text, style = f"{{{style[0]}{text}{style[0]}}}", style[1:]
            mark = f"<w:rPr><w:{tracked} {self._signature()}/></w:rPr>"
        runs = "".join(self._inline(piece) for piece in _INLINE.split(text) if piece)
        return parse_xml(f'<w:p {_W}><w:pPr><w:pStyle w:val="Agreement{style}"/>{mark}</w:pPr>{runs}</w:p>')

    def _inline(self, piece: str) -> str:
        match piece[:2]:
            case "{+":
                return f"<w:ins {self._signature()}>{_run(piece[2:-2])}</w:ins>"
            case "{-":
                return f"<w:del {self._signature()}>{_run(piece[2:-2], tag='delText')}</w:del>"
            case "**":
                return _run(piece[2:-2], "<w:rPr><w:b/></w:rPr>")
            case "[^":
                self._footnotes.append(piece[2:-1])
                return f'<w:r>{_RAISED}<w:footnoteReference w:id="{len(self._footnotes)}"/></w:r>'
        return _run(piece)

    def _signature(self) -> str:
        return f'w:id="{next(self._ids)}" w:author="{_OTHER_SIDE}" w:date="{_WHEN:%Y-%m-%dT%H:%M:%SZ}"'


def _run(text: str, properties: str = "", tag: str = "t") -> str:
    return f'<w:r>{properties}<w:{tag} xml:space="preserve">{escape(text)}</w:{tag}></w:r>'


def _blank_agreement() -> Document:
    document = docx.Document()
    document.core_properties.author, document.core_properties.comments = "Review Studio", ""
    for owner in (document.part, document.part.package):  # The template's leftovers would contradict our styles.
        for link_id, link in list(owner.rels.items()):
            if link.reltype.endswith(("stylesWithEffects", "thumbnail", "customXml")):
                del owner.rels[link_id]
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(25)
    section.header.paragraphs[0].text = "Draft of 24 February 2026. Subject to contract."
    section.footer.paragraphs[0].text = "A sample for Review Studio. The parties are fictional."
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(11.5)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(8), 1.1
    for name, (paragraph, run) in _STYLES.items():
        style = document.styles.add_style(f"Agreement {name}", WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = normal
        style.element.extend([parse_xml(f"<w:pPr {_W}>{paragraph}</w:pPr>"), parse_xml(f"<w:rPr {_W}>{run}</w:rPr>")])
    numbering = document.part.numbering_part.element
    for list_id, levels in _LISTS.items():
        definitions = "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
            f'<w:pStyle w:val="Agreement{depth + 1 if levels[1:] else "party"}"/><w:lvlText w:val="{pattern}"/>'
            f'<w:pPr><w:ind w:left="{indent}" w:hanging="720"/></w:pPr></w:lvl>'
            for depth, (kind, pattern, indent) in enumerate(levels)
        )
        numbering.insert(0, parse_xml(f'<w:abstractNum {_W} w:abstractNumId="{list_id}">{definitions}</w:abstractNum>'))
        numbering.append(parse_xml(f'<w:num {_W} w:numId="{list_id}"><w:abstractNumId w:val="{list_id}"/></w:num>'))
    return document


def one_paragraph(text: str) -> bytes:
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()
