import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from studio.errors import UserError
from tests.support.documents import (
    docx,
    field,
    footnote,
    note_reference,
    opened,
    p,
    r,
    read,
    row,
    settled,
    signed,
    table,
    text_box,
    text_of,
    xml_of,
)
from tests.support.strategies import tracked_documents


def summary(document):
    return [(each.kind, each.author, each.before, each.after) for each in document.content.changes]


def both(*body, **parts):
    data = docx(*body, **parts)
    return text_of(settled(data, accept=True)), text_of(settled(data, accept=False))


def test_fragments_by_one_author_are_one_change():
    document = opened("Pay {-3-}{-0-}{+4+}{+5+} days{+ net+}")
    assert summary(document) == [("replace_text", "Ann", "30", "45"), ("insert_text", "Ann", "", " net")]


def test_a_deletion_across_paragraphs_is_one_change():
    assert summary(opened("a{-b-}¶-", "{-c-}d")) == [("delete_text", "Ann", "b\nc", "")]


def test_touching_changes_by_two_authors_stay_apart():
    runs = f"<ins {signed('Ann')}>{r('a')}</ins><ins {signed('Bob')}>{r('b')}</ins>"
    assert [each.author for each in opened(p(runs)).content.changes] == ["Ann", "Bob"]


def test_one_change_is_decided_and_the_rest_wait():
    document = opened("{-a-}{+b+} and {-c-}{+d+}")
    document.decide(["change-2"], accept=False)
    assert text_of(document) == ["ab and c"]
    assert summary(document) == [("replace_text", "Ann", "a", "b")]


def test_a_joined_paragraph_takes_the_later_marks_formatting():
    document = opened(p("a¶-", '<jc val="center"/>'), p("b", '<jc val="right"/>'))
    document.settle(accept=True)
    assert [(each.text, each.look().align) for each in document.content.paragraphs] == [("ab", "right")]


def test_the_last_paragraph_of_a_cell_is_never_removed():
    assert both(table(row("{-a-}¶-", "b")), "end") == (["", "b", "end"], ["a", "b", "end"])


def test_rows_come_and_go_and_take_an_emptied_table_with_them():
    added = row("{+new+}¶+", properties=f"<ins {signed()}/>")
    assert both("top", table(row("old"), added), "end") == (["top", "old", "new", "end"], ["top", "old", "end"])
    assert "<w:tbl>" not in xml_of(settled(docx("top", table(added), "end"), accept=False))
    assert [each.description for each in opened(table(added), "end").content.changes] == ["1 table row inserted"]


def test_a_move_is_one_change_with_two_places():
    def end(kind, words):
        moved = f"<{kind} {signed()}>{r(words)}</{kind}>"
        return f'<{kind}RangeStart id="9" author="Ann" name="m"/>{moved}<{kind}RangeEnd id="9"/>'

    body = p(end("moveFrom", "moved")), "stays", p(end("moveTo", "moved"))
    (change,) = opened(*body).content.changes
    assert (change.kind, len(change.ranges)) == ("move_text", 2)
    assert both(*body) == (["", "stays", "moved"], ["moved", "stays", ""])
    assert "Range" not in xml_of(settled(docx(*body), accept=True))


def test_rejecting_formatting_restores_the_old_and_keeps_what_was_not_recorded():
    old = f'<rPr><b/></rPr><sectPr/><pPrChange {signed()}><pPr><jc val="right"/></pPr></pPrChange>'
    document = opened(
        p(r("a", f"<i/><rPrChange {signed()}><rPr><b/></rPr></rPrChange>"), '<jc val="center"/>' + old), "b"
    )
    assert {each.description for each in document.content.changes} == {
        "Alignment changed",
        "Bold removed, Italic added",
    }
    document.settle(accept=False)
    assert '<w:pPr><w:jc w:val="right"/><w:rPr><w:b/></w:rPr><w:sectPr/></w:pPr><w:r><w:rPr><w:b/>' in xml_of(document)


def test_a_note_goes_with_its_reference():
    body = p(f"a<del {signed()}>{note_reference(1)}</del>{note_reference(2)}")
    notes = footnote(1, "{-One-}¶-") + footnote(2, "Two")
    assert len(opened(body, footnotes=notes).content.changes) == 1
    assert both(body, footnotes=notes) == (["a[1]", "Two"], ["a[1][2]", "One", "Two"])


def test_both_copies_of_a_text_box_are_decided():
    document = opened(p(text_box("{-old-}{+new+}")))
    document.decide([each.id for each in document.content.changes], accept=True)
    assert (xml_of(document).count("new"), xml_of(document).count("old")) == (2, 0)


def test_the_two_ends_of_a_field_are_decided_together():
    begin, _, end = field("REF x", "kept").partition(r("kept"))
    unlinked = f"<del {signed()}>{begin}</del>{r('kept')}<del {signed()}>{end}</del>"
    assert len(opened(p(unlinked)).content.changes) == 1


def test_a_bookmark_outlives_the_text_around_it():
    deleted = f'<del {signed()}><bookmarkStart id="1" name="cited"/>{r("a", tag="delText")}</del><bookmarkEnd id="1"/>'
    assert 'w:name="cited"' in xml_of(settled(docx(p(deleted + "¶-"), "b"), accept=True))


def test_markup_of_an_unknown_kind_is_listed_and_left_alone():
    document = opened(p(f'{{+a+}}<w14:conflictIns w:id="1" w:author="Bob">{r("b")}</w14:conflictIns>'))
    unknown = document.content.changes[1]
    assert (unknown.kind, unknown.author) == ("unknown_native_revision", "Bob")
    with pytest.raises(UserError, match="only in Word"):
        document.decide([unknown.id], accept=True)
    assert document.settle(accept=True) == (1, 1)
    assert "conflictIns" in xml_of(document)


def test_a_grid_recorded_as_changed_to_itself_is_no_change():
    same = table(row("a")).replace(
        "</tblGrid>", '<tblGridChange id="0"><tblGrid><gridCol w="2000"/></tblGrid></tblGridChange></tblGrid>'
    )
    assert opened(same, "b").content.changes == []
    assert len(opened(same.replace("2000", "900", 1), "b").content.changes) == 1


def shape(document):
    return [(each.text, each.look().align) for each in read(document.to_bytes()).content.paragraphs]


@given(tracked_documents, st.booleans(), st.randoms(use_true_random=False))
def test_one_by_one_in_any_order_equals_in_bulk(data, accept, random):
    document = read(data)
    while changes := document.content.changes:
        document.decide([random.choice(changes).id], accept=accept)
    assert shape(document) == shape(read(settled(data, accept=accept)))


@given(tracked_documents, st.randoms(use_true_random=False))
def test_patches_undo_and_redo_exactly_and_say_how_positions_moved(data, random):
    document, history = read(data), []
    while changes := document.content.changes:
        before, xml = document.content.text, shape(document)
        edit = document.decide([random.choice(changes).id], accept=random.random() < 0.5)
        history.append((edit.patch, xml, shape(document)))
        for hunk in reversed(edit.hunks):
            before = (
                before[: hunk.old_start] + document.content.text[hunk.new_start : hunk.new_end] + before[hunk.old_end :]
            )
        assert before == document.content.text == read(document.to_bytes()).content.text
    replayed = read(data)
    for patch, _, after in history:
        replayed.replay(patch)
        assert shape(replayed) == after
    for patch, before, _ in reversed(history):
        document.replay(patch, backwards=True)
        assert shape(document) == before
    assert etree.canonicalize(xml_of(document).rpartition("?>")[2]) == etree.canonicalize(xml_of(data))
