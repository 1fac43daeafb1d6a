"""What random damage to real files has turned up."""

import pytest

from studio.errors import UserError
from tests.support.documents import docx, edited, opened, p, r, read, row, table


def test_a_file_with_two_bodies_is_refused():
    with pytest.raises(UserError, match="more than one main text"):
        read(edited(docx("a"), "</w:body>", "</w:body><w:body/>"))


@pytest.mark.parametrize(
    "block",
    [table(row("a"), "<t>stray</t>"), f"<sdt><del>{r('stray', tag='delText')}</del></sdt>"],
    ids=["table", "deleted"],
)
def test_text_outside_any_paragraph_is_owned_up_to(block):
    assert any("malformed" in each for each in opened(block, "End").content.notices)


def test_text_among_properties_reads_the_same_after_an_edit_as_in_the_saved_file():
    document = opened(p(r("Pay", "<b><t>stray</t></b>") + "{+ now+}"))
    document.decide([document.content.changes[0].id], accept=True)
    assert read(document.to_bytes()).content.text == document.content.text == "Pay now\n"
