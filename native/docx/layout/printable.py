"""A Word document's bytes, on their way to the process that lays them out."""

from dataclasses import dataclass, field
from functools import partial

from native.docx.package import Package
from studio.typesetting import NO_REMEDIES, Remedies, Typeset


@dataclass(frozen=True)
class WordPrintable:
    data: bytes = field(repr=False)
    name: str
    token: str = field(repr=False)

    def typeset(self, *, markup: bool, traced: bool, remedies: Remedies = NO_REMEDIES) -> Typeset:
        from native.docx.layout.copy import layout_copy
        from native.docx.layout.engine import lay_out, locate

        package, balloons = Package(self.data, self.name), not remedies.list_comments
        trial = partial(locate, balloons=balloons)
        copy = layout_copy(package, self.token, trial, markup=markup, traced=traced, remedies=remedies)
        return lay_out(copy, balloons=balloons)
