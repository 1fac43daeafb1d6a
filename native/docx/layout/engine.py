"""The layout engine. No other module knows it, and it is used for nothing else."""

import jubarte_redlines

from studio.errors import UserError

BALLOON = "Commented ["  # How it begins each comment in the margin.


def to_pdf(data: bytes) -> bytes:
    try:
        return jubarte_redlines.docx_to_pdf(data, compress=True)
    except jubarte_redlines.JubarteError:
        # Its own message can quote the file's XML.
        raise UserError("This document could not be laid out as pages. Print it from Word instead.") from None
