"""Generated documents."""

from hypothesis import strategies as st

from tests.support.documents import docx, p, row, signed, table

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
