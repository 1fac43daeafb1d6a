"""A Word document's bytes, on their way to the process that lays them out."""

from dataclasses import dataclass, field

from studio.typesetting import Typeset


@dataclass(frozen=True)
class WordPrintable:
    data: bytes = field(repr=False)
    name: str
    token: str = field(repr=False)

    def typeset(self, *, markup: bool, traced: bool) -> Typeset:
        from native.docx.layout import copy, engine

        data, strands = copy.layout_copy(self.data, self.name, self.token, markup=markup, traced=traced)
        return Typeset(engine.to_pdf(data), strands, engine.BALLOON if markup else "")
