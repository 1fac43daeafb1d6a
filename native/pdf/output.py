"""A PDF to send out, for a caller that can wait. The page worker takes the same steps, one at a time."""

from contextlib import closing
from typing import NamedTuple

from native.pdf import omissions
from native.pdf.file import PdfFile, runs_off, without_metadata
from studio.typesetting import Printable


class Output(NamedTuple):
    pdf: bytes
    warning: str


def exported(printable: Printable, *, markup: bool) -> Output:
    typeset = printable.typeset(markup=markup, traced=False)
    if runs_off(typeset.pdf, typeset.balloon_pages):
        typeset = printable.typeset(markup=markup, traced=False, balloons=False)
    with closing(PdfFile(typeset.pdf)) as file:
        warning = omissions.warning(map(file.words, range(len(file.sizes))), typeset)
    return Output(without_metadata(typeset.pdf), warning)
