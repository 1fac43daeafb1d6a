"""Reads PDFs for tests, with none of the product's own matching."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter

import pymupdf

from native.docx.names import NAMESPACES
from native.pdf.output import exported

_MERGED_AWAY = "ancestor::w:tc/w:tcPr/w:vMerge[not(@w:val='restart')]"
_OPENING = 8  # Characters after a number that show whose number it is.


def pdf_of(document, *, markup):
    return exported(document.printable(), markup=markup).pdf


def page_texts(pdf):
    with pymupdf.open(stream=pdf) as file:
        return [" ".join(page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP).split()) for page in file]


def pdf_text(pdf):
    return " ".join(page_texts(pdf))


def _squeezed(text):
    return re.sub(r"[—\s\u00ad\u200b]", "", text).upper().replace("\u2011", "-").replace("\u2010", "-")


def _letters(text):
    return re.findall(r"[^\W\d_]+|[☐☑☒]", unicodedata.normalize("NFKC", text.replace("\u00ad", "")).casefold())


def painted_text(pdf):
    """Leaves out what can be found but not seen."""
    with pymupdf.open(stream=pdf) as file:
        blocks = [block for page in file for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]]
    lines = (line["spans"] for block in blocks for line in block["lines"])
    return " ".join(" ".join("".join(each["text"] for each in line if each["alpha"]) for line in lines).split())


def missing_text(content, pdf, *, markup):
    """The words of the body and its text boxes that are not painted, and the letters painted too seldom."""
    shown = []
    for paragraph in content.paragraphs_of(content.body):
        if paragraph.source.element.xpath(_MERGED_AWAY, namespaces=NAMESPACES):
            continue
        offset = 0
        for span in paragraph.look().spans:
            if not span.look.hidden and offset not in paragraph.inlines:
                is_whole = markup or not paragraph.marks
                kept = (each for at, each in enumerate(span.text, offset) if not paragraph.is_marked(at, "deleted"))
                shown.append(span.text if is_whole else "".join(kept))
            offset += span.length
    wanted, painted = _letters(" ".join(shown)), _letters(painted_text(pdf))
    solid = "".join(painted)
    words = [word for word in set(wanted) - set(painted) if word.isascii() and word not in solid]
    return sorted(words) + sorted(Counter("".join(wanted)) - Counter(solid))


def numbered_openings(content, *, markup):
    """Each number that the Review view shows, with the words that follow it."""
    found, carried = [], ""
    for paragraph in content.paragraphs:
        shown, offset, pieces, numbers = carried, 0, [], []
        if not (paragraph.label or paragraph.inlines or paragraph.marks):
            carried = ""
            continue
        look, counted = paragraph.look(), {each.offset for each in paragraph.source.objects if each.field}
        for span in look.spans:
            for at in range(offset, offset + span.length):
                if not span.look.hidden and (markup or not paragraph.is_marked(at, "deleted")):
                    numbers += [len(pieces)] * (at in counted)
                    pieces.append(span.text if at in paragraph.inlines else span.text[at - offset])
            offset += span.length
        shown += "".join(pieces)
        found += [(pieces[at], _squeezed("".join(pieces[at + 1 :]))[:_OPENING]) for at in numbers]
        carried = shown if not markup and paragraph.is_marked(len(paragraph.text), "deleted") else ""
        is_gone = not markup and paragraph.is_marked(len(paragraph.text), "deleted")
        if paragraph.label.strip() and not look.label.hidden and not is_gone:
            found.append((paragraph.label, _squeezed(shown)[:_OPENING]))
    return found


def missing_numbers(openings, pdf):
    """Those that the PDF does not have as often as it should, at the start of a word."""
    words = [_squeezed(each) for each in re.split(r"[\s—]", pdf_text(pdf))]
    starts = sorted("".join(words[at : at + 24]) for at in range(len(words)))
    wanted = Counter(_squeezed(label) + text for label, text in openings)
    return [
        each
        for each, count in wanted.items()
        if bisect_left(starts, each + "\U0010ffff") - bisect_left(starts, each) < count
    ]


def lines_as_seen(pdf):
    """Each line's characters from the left of the paper to the right, without spaces, and where it starts and ends."""
    found = []
    with pymupdf.open(stream=pdf) as file:
        for page in file:
            drawn = [each for span in page.get_texttrace() for each in span["chars"] if not chr(each[0]).isspace()]
            lines = []
            for each in sorted(drawn, key=lambda each: each[2][1]):
                if not lines or each[2][1] - lines[-1][0][2][1] > 6:
                    lines.append([])
                lines[-1].append(each)
            for line in (sorted(each, key=lambda each: each[2][0]) for each in lines):
                found.append(("".join(chr(each[0]) for each in line), line[0][3][0], line[-1][3][2]))
    return found
