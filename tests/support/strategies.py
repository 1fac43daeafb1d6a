"""Generated documents."""

import re

from hypothesis import strategies as st

from tests.support.documents import docx, field, footnote, note_reference, p, r, row, signed, table, text_box

words = st.sampled_from(["the ", "Supplier ", "shall ", "not ", "pay ", "£1,000 ", "𝒳é ", "days", "\xa0", "合同", ". "])
phrases = st.lists(words, min_size=1, max_size=5).map("".join)
_pieces = st.tuples(st.sampled_from(["{}", "{}", "{{+{}+}}", "{{-{}-}}"]), phrases).map(lambda x: x[0].format(x[1]))
_tracked_text = st.lists(_pieces, max_size=4).map("".join)
_authors = st.sampled_from(["Ann", "Bob"])
_alignment = st.sampled_from(["", "", '<jc val="center"/>'])

tracked_paragraphs = st.builds(
    lambda text, mark, properties, by: p(text + mark, properties, by),
    _tracked_text,
    st.sampled_from(["", "", "¶+", "¶-"]),
    _alignment,
    _authors,
)
_closing_paragraphs = st.builds(lambda text, by: p(text, by=by), _tracked_text, _authors)
_cells = st.builds(
    lambda first, last: "".join([*first, last]), st.lists(tracked_paragraphs, max_size=1), _closing_paragraphs
)
_rows = st.builds(
    lambda one, other, kind: row(one, other, properties=kind and f"<{kind} {signed()}/>"),
    _cells,
    _cells,
    st.sampled_from(["", "", "ins", "del"]),
)
_tables = st.builds(
    lambda before, rows: before + table(*rows), _closing_paragraphs, st.lists(_rows, min_size=1, max_size=3)
)

tracked_documents = st.builds(
    lambda blocks, last: docx(*blocks, last),
    st.lists(st.one_of(tracked_paragraphs, tracked_paragraphs, tracked_paragraphs, _tables), max_size=6),
    _closing_paragraphs,
)

_looks = st.sampled_from(["", "", "", "<b/>", '<i/><color val="FF0000"/>'])
_plain_runs = st.builds(r, phrases, _looks)
_inline = st.one_of(
    *[_plain_runs] * 6,
    st.just("<r><tab/></r>"),
    st.just("<r><br/></r>"),
    st.builds(field, st.sampled_from(["REF a", "REF b"]), phrases),
    st.builds('<hyperlink anchor="{}">{}</hyperlink>'.format, st.sampled_from("ab"), _plain_runs),
    st.builds('<fldSimple instr="REF c">{}</fldSimple>'.format, _plain_runs),
    st.builds("<sdt><sdtPr/><sdtContent>{}</sdtContent></sdt>".format, _plain_runs),
    st.builds(text_box, phrases),
    st.builds("<NOTE>{}</NOTE>".format, phrases),
)
_layouts = st.sampled_from(["", "", '<jc val="center"/>', '<numPr><ilvl val="0"/><numId val="1"/></numPr>'])
_paragraphs = st.tuples(st.lists(_inline, max_size=4), _layouts)
_grids = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(_paragraphs, min_size=width, max_size=width), min_size=1, max_size=3)
)
_outlines = st.lists(st.one_of(_paragraphs, _paragraphs, _paragraphs, _grids), max_size=5)
_NUMBERING = (
    '<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><numFmt val="{}"/><lvlText val="%1."/></lvl>'
    '</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
)


def _written(outline, header, number_format):
    def paragraph(item):
        return p("".join(item[0]), item[1])

    body = "".join(
        paragraph(each) if isinstance(each, tuple) else table(*(row(*map(paragraph, cells)) for cells in each)) + p()
        for each in outline
    )
    notes = []

    def cite(found):
        notes.append(footnote(len(notes) + 1, found[1]))
        return note_reference(len(notes))

    body = re.sub("<NOTE>(.*?)</NOTE>", cite, body)
    parts = {"header": header} if header else {}
    parts |= {"footnotes": "".join(notes)} if notes else {}
    return docx(body or p(), numbering=_NUMBERING.format(number_format), **parts)


@st.composite
def _revised(draw, item):
    """The same paragraph, table, row or list of blocks, with some of it changed."""
    if isinstance(item, tuple):
        kept = [each for each in item[0] if draw(st.integers(0, 4))]
        at = draw(st.integers(0, len(kept)))
        return [*kept[:at], *draw(st.lists(_inline, max_size=1)), *kept[at:]], draw(
            st.one_of(st.just(item[1]), _layouts)
        )
    revised = []
    for member in item:
        fate = draw(st.sampled_from(["keep", "keep", "edit", "edit", "drop", "double"]))
        revised += [] if fate == "drop" else [member] if fate == "keep" else [draw(_revised(member))]
        revised += [member] * (fate == "double")
    return revised or item


@st.composite
def document_pairs(draw):
    """Most are a document and a revision of it; some have nothing to do with each other."""
    old = draw(_outlines)
    new = draw(st.one_of(_revised(old), _revised(old), st.permutations(old), _outlines))
    headers, formats = (
        st.sampled_from(["", "Draft one", "Draft two"]),
        st.sampled_from(["decimal"] * 3 + ["upperRoman"]),
    )
    return tuple(_written(each, draw(headers), draw(formats)) for each in (old, new))
