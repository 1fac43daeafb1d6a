"""The layout engine. No other module knows it, and it is used for nothing else."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from jubarte_redlines import Document, JubarteError, PdfOptions

from native.docx.layout.copy import COMMENT_INITIALS, Copy
from native.docx.layout.ordering import Spot
from studio.errors import UserError
from studio.typesetting import Typeset

_BALLOON = "Commented ["  # How it begins each comment in the margin.
_COMMENT_MARK = rf"\[{COMMENT_INITIALS}\d+(?:R\d+)?\]"  # What it puts in the text for a comment listed at the end.
_STREAM = re.compile(rb"<< /Length \d+ >>\nstream\n(.*?)endstream", re.DOTALL)
# How it draws text: perhaps a scale and an origin, then a size, a colour and an offset.
_TEXT = re.compile(
    rb"(?:\S+ \S+ \S+ (\S+) (\S+) (\S+) cm )?BT /\S+ (\S+) Tf (\S+) (\S+) (\S+) rg [^(<\[\n]*?(\S+) (\S+) Td"
)


def lay_out(copy: Copy, *, balloons: bool) -> Typeset:
    options = PdfOptions(compress=True, move_comments=not balloons)
    with _explained():
        document = Document.from_bytes(copy.data)
        if not (copy.comments and balloons):
            mark = _COMMENT_MARK if copy.comments else ""
            return Typeset(
                document.to_pdf(options=options), copy.strands, comment_mark=mark, disordered=copy.disordered
            )
        rendered = document.render(options=options)
    assert rendered.pdf is not None
    drawn = sum(page.text.count(_BALLOON) for page in rendered.report.pages)
    pages = [number for number, page in enumerate(rendered.report.pages) if _BALLOON in page.text]
    return Typeset(
        rendered.pdf, copy.strands, _BALLOON, pages, lacks_balloons=drawn < copy.comments, disordered=copy.disordered
    )


def locate(data: bytes, *, balloons: bool) -> dict[int, Spot]:
    """Where text of each colour is first drawn. This runs on a thread that may not use the PDF library."""
    with _explained():
        pdf = Document.from_bytes(data).to_pdf(options=PdfOptions(compress=False, move_comments=not balloons))
    spots: dict[int, Spot] = {}
    for page, stream in enumerate(_STREAM.findall(pdf)):
        for found in (each for line in stream.split(b"\n") if b" Tf " in line for each in _TEXT.findall(line)):
            scale, left, foot, size, red, green, blue, x, y = (float(each or 0) for each in found)
            colour, scale = round(red * 255) << 16 | round(green * 255) << 8 | round(blue * 255), scale or 1
            if colour not in spots:
                spots[colour] = Spot(page, left + x * scale, foot + y * scale, size * scale)
    return spots


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except JubarteError:
        # Its own message can quote the file's XML.
        raise UserError("This document could not be laid out as pages. Print it from Word instead.") from None
