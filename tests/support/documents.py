"""Small Word documents from a one-line notation.

In a paragraph's text: {+inserted+}, {-deleted-}, <xml/> as it is, and a closing ¶+ or ¶- for a tracked
paragraph mark. XML is written without the "w:" prefix on elements and attributes.
"""

import io
import re
import zipfile
from datetime import UTC, datetime
from itertools import count

from native.docx.document import WordDocument
from native.docx.names import NAMESPACES
from studio.artifact import Signature
from studio.plain_text import lines

DECLARATIONS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
ME = Signature("Reviewer", datetime(2026, 5, 4, 12, 30, tzinfo=UTC))
NUMBERED = '<numPr><ilvl val="0"/><numId val="1"/></numPr>'
LIST = (
    '<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><lvlText val="%1."/></lvl>'
    '<lvl ilvl="1"><start val="1"/><lvlText val="%1.%2"/></lvl></abstractNum>'
    '<num numId="1"><abstractNumId val="0"/></num>'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml."
_ids = count(1000)


def signed(author="Ann"):
    return f'id="{next(_ids)}" author="{author}" date="2026-01-02T09:00:00Z"'


def r(text, properties="", tag="t"):
    return f'<r>{properties and f"<rPr>{properties}</rPr>"}<{tag} xml:space="preserve">{text}</{tag}></r>'


def p(text="", properties="", by="Ann"):
    if text[-2:] in ("¶+", "¶-"):
        properties += f"<rPr><{'ins' if text[-1] == '+' else 'del'} {signed(by)}/></rPr>"
        text = text[:-2]
    inner = ""
    for piece in filter(None, re.split(r"(<.*>|\{\+.*?\+\}|\{-.*?-\})", text)):
        if piece.startswith("{+"):
            inner += f"<ins {signed(by)}>{r(piece[2:-2])}</ins>"
        elif piece.startswith("{-"):
            inner += f"<del {signed(by)}>{r(piece[2:-2], tag='delText')}</del>"
        else:
            inner += piece if piece.startswith("<") else r(piece)
    return f"<p>{properties and f'<pPr>{properties}</pPr>'}{inner}</p>"


def _blocks(*items):
    return "".join(each if re.match(r"<(p|tbl|sdt|sectPr|altChunk|bookmark\w+)\b", each) else p(each) for each in items)


def row(*cells, properties=""):
    inner = "".join(each if each.startswith("<tc>") else f"<tc>{_blocks(each)}</tc>" for each in cells)
    return f"<tr>{properties and f'<trPr>{properties}</trPr>'}{inner}</tr>"


def table(*rows):
    columns = '<gridCol w="2000"/>' * max(each.count("<tc>") for each in rows)
    return f"<tbl><tblPr/><tblGrid>{columns}</tblGrid>{''.join(rows)}</tbl>"


def field(instruction, result=None):
    shown = "" if result is None else f'<r><fldChar fldCharType="separate"/></r>{r(result)}'
    begin, end = (f'<r><fldChar fldCharType="{kind}"/></r>' for kind in ("begin", "end"))
    return f"{begin}{r(instruction, tag='instrText')}{shown}{end}"


def text_box(*content):
    """Stored twice, as Word does."""
    box = f'<pict><v:shape style="width:200pt"><v:textbox><txbxContent>{_blocks(*content)}</txbxContent>'
    box += "</v:textbox></v:shape></pict>"
    choice = f'<mc:Choice Requires="w14">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<r><mc:AlternateContent>{choice}</mc:AlternateContent></r>"


def note_reference(number):
    return f'<r><footnoteReference id="{number}"/></r>'


def footnote(number, *content):
    return f'<footnote id="{number}">{_blocks(*content)}</footnote>'


def prefixed(xml):
    def tag(found):
        if re.match(r"</?\w+:", found[0]):
            return found[0]
        return re.sub(r' (\w+)="', r' w:\1="', re.sub(r"^(</?)", r"\1w:", found[0]))

    return re.sub(r"<[^<>]+>", tag, xml)


def docx(*body, **parts):
    """Further parts by their relationship: footnotes="…", header="…", styles="…"."""
    references = "".join(f'<{kind}Reference type="default" r:id="{kind}"/>' for kind in _ROOTS if kind in parts)
    section = "" if body and body[-1].startswith("<sectPr") else f"<sectPr>{references}</sectPr>"
    files = {"word/document.xml": _part("document", f"<body>{_blocks(*body)}{section}</body>")}
    for kind, content in parts.items():
        files[f"word/{kind}.xml"] = _part(_ROOTS.get(kind, kind), _blocks(content) if kind in _ROOTS else content)
    kinds = {"document": "document.main"} | {kind: kind for kind in parts}
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_WORD_TYPE}{kind}+xml"/>' for name, kind in kinds.items()
    )
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{overrides}</Types>",
            "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": _relationships({kind: f"{kind}.xml" for kind in parts}),
            **files,
        }
    )


def _part(root, content):
    return f"<w:{root} {DECLARATIONS}>{prefixed(content)}</w:{root}>"


def _relationships(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'
    )


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def edited(data, old, new, part="word/document.xml"):
    """The same file with a change that nobody tracked."""
    parts = parts_of(data)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode(), 1)})


def xml_of(document, part="word/document.xml"):
    return parts_of(document if isinstance(document, bytes) else document.to_bytes())[part].decode()


def read(data):
    return WordDocument(data, "test.docx")


def opened(*body, **parts):
    return read(docx(*body, **parts))


def text_of(document):
    """The lines of the saved file, so that what is checked is what was written."""
    return list(lines(read(document if isinstance(document, bytes) else document.to_bytes()).content))


def settled(data, *, accept):
    document = read(data)
    document.settle(accept=accept)
    return document.to_bytes()


def span(content, words):
    start = content.text.index(words)
    return start, start + len(words)


def redlined(old, new, *, keep_pending=False):
    document = read(new)
    document.redline(read(old), ME, keep_pending=keep_pending)
    return document.to_bytes()


def revealed(sent, back, names=None):
    """What came back, with its untracked edits marked."""
    document = WordDocument(back, "back.docx", "secret")
    document.reveal_untracked(sent, ME.moment, names)
    return document


def changes_in(document):
    content = (read(document) if isinstance(document, bytes) else document).content
    return [(each.before, each.after) if each.before or each.after else each.description for each in content.changes]
