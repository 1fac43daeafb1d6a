"""The layout engine. No other module knows it, and it is used for nothing else."""

from jubarte_redlines import Document, JubarteError, PdfOptions

from native.docx.layout.copy import COMMENT_INITIALS, Copy
from studio.errors import UserError
from studio.typesetting import Typeset

_BALLOON = "Commented ["  # How it begins each comment in the margin.
_COMMENT_MARK = rf"\[{COMMENT_INITIALS}\d+(?:R\d+)?\]"  # What it puts in the text for a comment listed at the end.


def lay_out(copy: Copy, *, balloons: bool) -> Typeset:
    options = PdfOptions(compress=True, move_comments=not balloons)
    try:
        document = Document.from_bytes(copy.data)
        if not (copy.comments and balloons):
            mark = _COMMENT_MARK if copy.comments else ""
            return Typeset(document.to_pdf(options=options), copy.strands, comment_mark=mark)
        rendered = document.render(options=options)
    except JubarteError:
        # Its own message can quote the file's XML.
        raise UserError("This document could not be laid out as pages. Print it from Word instead.") from None
    assert rendered.pdf is not None
    drawn = sum(page.text.count(_BALLOON) for page in rendered.report.pages)
    pages = [number for number, page in enumerate(rendered.report.pages) if _BALLOON in page.text]
    return Typeset(rendered.pdf, copy.strands, _BALLOON, pages, lacks_balloons=drawn < copy.comments)
