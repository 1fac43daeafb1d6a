"""Faults that have been reported against other tools, each as an input of our own and the right result."""

import re
from datetime import UTC, datetime

import pytest
from lxml import etree

from studio.errors import StaleError
from studio.returns import report
from tests.support.documents import (
    ME,
    changes_in,
    docx,
    edited,
    field,
    footnote,
    note_reference,
    opened,
    p,
    parts_of,
    r,
    read,
    redlined,
    revealed,
    row,
    settled,
    signed,
    span,
    table,
    text_box,
    text_of,
    xml_of,
    zipped,
)
from tests.support.meaning import meaning
from tests.support.outside_tools import new_schema_errors

PLAIN_COMMENT = f'<comment id="0" author="Ann">{p("Why?")}</comment>'


def commented(runs, comment_id=0):
    ending = f'<commentRangeEnd id="{comment_id}"/><r><commentReference id="{comment_id}"/></r>'
    return f'<commentRangeStart id="{comment_id}"/>{runs}{ending}'


def both(data):
    return text_of(settled(data, accept=True)), text_of(settled(data, accept=False))


def markers(document):
    return re.findall(r'<w:comment(RangeStart|RangeEnd|Reference) w:id="(\d+)"', xml_of(document))


def test_01_inserted_words_are_in_the_text():
    data = docx("a {+b+}{-c-}")
    assert (read(data).content.text, *both(data)) == ("a bc\n", ["a b"], ["a c"])


def test_02_a_new_section_and_footer_are_changes():
    new = docx(p("a", "<sectPr/>"), "b", footer="Confidential")
    assert ("", "Confidential") in changes_in(redline := redlined(docx("a", "b"), new))
    assert meaning(settled(redline, accept=False)) == meaning(docx("a", "b"))


def test_03_a_cover_page_in_a_content_control_is_shown():
    assert text_of(docx(f"<sdt><sdtPr/><sdtContent>{p('Cover')}</sdtContent></sdt>", "Body")) == ["Cover", "Body"]


def test_04_comments_without_extension_parts_are_shown():
    assert opened(p(commented(r("a"))), comments=PLAIN_COMMENT).content.threads[0].comments[0].text == "Why?"


def test_05_a_deletion_spelled_with_plain_text_is_read():
    assert changes_in(docx(p(f"<del {signed()}>{r('gone')}</del>"))) == [("gone", "")]


def test_06_a_tracked_split_or_join_is_resolved():
    assert (both(docx("a¶+", "b")), both(docx("a¶-", "b"))) == ((["a", "b"], ["ab"]), (["ab"], ["a", "b"]))


def test_07_a_deleted_paragraph_leaves_no_empty_one():
    assert both(redlined(docx("a", "b", "c"), docx("a", "c"))) == (["a", "c"], ["a", "b", "c"])


def test_08_deleted_text_under_an_untracked_mark_leaves_its_paragraph():
    assert both(docx("a", "{-b-}", "c"))[0] == ["a", "", "c"]


def test_09_rejecting_in_a_cell_is_the_same_singly_and_in_bulk():
    data = docx(table(row("{-a-}{+b+}c{-d-}")), "")
    document = read(data)
    while document.content.changes:
        document.decide([document.content.changes[-1].id], accept=False)
    assert text_of(document) == both(data)[1] == ["acd", ""]


def test_10_move_markers_are_handled():
    start = '<moveFromRangeStart id="1" author="Ann" name="m"/>'
    data = docx(
        p(f"{start}<moveFrom {signed()}>{r('a')}</moveFrom>"), '<bookmarkEnd id="5"/><moveFromRangeEnd id="1"/>', "b"
    )
    assert both(data) == (["", "b"], ["a", "b"])
    assert "move" not in xml_of(settled(data, accept=True))


def test_11_a_deleted_content_control_is_recognised():
    opening, closing = (
        (f'<customXmlDelRangeStart id="{n}" author="Ann"/>', f'<customXmlDelRangeEnd id="{n}"/>') for n in (1, 2)
    )
    data = docx(p(f"{opening[0]}<sdt><sdtContent>{opening[1]}{r('a')}{closing[0]}</sdtContent></sdt>{closing[1]}"))
    assert changes_in(data) == ["Content control deleted"]
    assert ["<w:sdt>" in xml_of(settled(data, accept=each)) for each in (True, False)] == [False, True]


def test_12_deciding_a_change_that_is_not_there_is_not_a_success():
    document = opened("{+a+}")
    document.decide(["change-1"], accept=True)
    with pytest.raises(StaleError):
        document.decide(["change-1"], accept=True)


def test_13_an_empty_paragraph_in_a_footnote_survives_a_redline():
    old, new = (docx(p(note_reference(1)), footnotes=footnote(1, word, "", "End")) for word in ("one", "two"))
    redline = redlined(old, new)
    assert [meaning(settled(redline, accept=each)) for each in (False, True)] == [meaning(old), meaning(new)]


def test_14_editing_a_paragraph_keeps_its_comment_and_footnote():
    def version(word):
        return docx(
            p(commented(r(f"pay {word} now")) + note_reference(1)), comments=PLAIN_COMMENT, footnotes=footnote(1, "n")
        )

    content = read(redlined(version("one"), version("two"))).content
    assert (content.threads[0].range, content.stories[1].name) == (span(content, "pay onetwo now"), "Footnote 1")


@pytest.mark.parametrize("accept", [True, False])
def test_15_16_deciding_a_commented_change_keeps_the_thread_and_its_three_markers(accept):
    runs = f"<del {signed()}>{commented(r('a', tag='delText'))}</del><ins {signed()}>{r('b')}</ins>"
    result = settled(docx(p(runs), comments=PLAIN_COMMENT), accept=accept)
    assert (len(markers(result)), len(read(result).content.threads)) == (3, 1)


def test_17_a_comment_over_many_runs_is_one_comment():
    assert [each.range for each in opened(p(commented(r("a") * 17)), comments=PLAIN_COMMENT).content.threads] == [
        (0, 17)
    ]


def test_18_19_a_reply_has_its_own_markers_and_is_keyed_on_last_paragraphs():
    document = opened("abc")
    document.add_comment((0, 3), "One\nTwo", ME)
    document.reply(document.content.threads[0].id, "Three\nFour", ME)
    assert len(set(markers(document))) == 6
    ids = re.findall(r'w14:paraId="(\w+)"', xml_of(document, "word/comments.xml"))
    assert f'w15:paraId="{ids[3]}" w15:done="0" w15:paraIdParent="{ids[1]}"' in xml_of(
        document, "word/commentsExtended.xml"
    )


def test_20_markers_on_deleted_text_stay_outside_the_deletion():
    document = opened("a{-bcd-}e")
    document.add_comment((2, 3), "Why?", ME)
    assert not etree.fromstring(xml_of(document).encode()).xpath(
        "//*[local-name()='del']//*[starts-with(local-name(), 'comment')]"
    )
    assert changes_in(document) == [("bcd", "")]


def test_21_a_first_comment_declares_the_prefixes_that_it_uses():
    parts = parts_of(docx(p(commented(r("a"))), comments=PLAIN_COMMENT))
    document = read(zipped({name: re.sub(rb' xmlns:w1\w+="[^"]+"', b"", data) for name, data in parts.items()}))
    document.reply(document.content.threads[0].id, "Because", ME)
    assert len(read(document.to_bytes()).content.threads[0].comments) == 2


def test_22_a_prefix_named_only_as_ignorable_keeps_its_declaration():
    future = ' xmlns:w99="urn:future" mc:Ignorable="w99"><w:body>'
    old, new = (edited(docx(word), "><w:body>", future) for word in ("a{+b+}", "c"))
    new = edited(new, ' xmlns:w16du="http://schemas.microsoft.com/office/word/2023/wordml/word16du"', "")
    for written in (settled(old, accept=True), redlined(old, new), read(old).scrub(keep_comments=False).data):
        root = etree.fromstring(xml_of(written).encode())
        assert {"w99"} <= set(root.xpath("string(@*[local-name()='Ignorable'])").split()) <= root.nsmap.keys()


def test_23_a_move_is_written_as_a_deletion_and_an_insertion_with_distinct_ids():
    moved, rest = "This sentence is long enough to count as moved.", ["One.", "Two.", "Three."]
    xml = xml_of(redlined(docx(moved, *rest), docx(*rest[:2], moved, rest[2])))
    ids = re.findall(r'w:id="(\d+)"', xml)
    assert ("<w:move" in xml, len(ids)) == (False, len(set(ids)))


def test_24_a_change_in_a_text_box_is_written_inside_both_copies():
    redline = redlined(docx(p(text_box("one word"))), docx(p(text_box("two word"))))
    root = etree.fromstring(xml_of(redline).encode())
    assert [etree.QName(each.getparent()).localname for each in root.iter("{*}ins", "{*}del")] == ["p"] * 4


def test_25_a_deleted_field_goes_whole_and_in_its_deleted_spelling():
    redline = redlined(docx(p(r("See ") + field("REF a", "7.1"))), docx("See "))
    root = etree.fromstring(xml_of(redline).encode())
    assert all(
        etree.QName(each.getparent().getparent()).localname == "del"
        for each in root.iter("{*}fldChar", "{*}delInstrText")
    )
    assert ("<w:instrText" in xml_of(redline), "<w:instrText" in xml_of(settled(redline, accept=False))) == (
        False,
        True,
    )


def test_26_files_that_already_have_tracked_changes_compare_cleanly():
    redline = redlined(docx("a {-b-}{+c+}¶+", "d"), docx("a {+e+}¶-", "d"))
    assert both(redline) == (["a ed"], ["a c", "d"])
    assert new_schema_errors(redline, docx("a")) == []


def test_27_earlier_changes_stay_beneath_new_ones_with_their_authors():
    content = read(
        redlined(docx("pay {+promptly +}in cash"), docx("pay {+promptly +}in gold"), keep_pending=True)
    ).content
    assert [(each.author, each.after) for each in content.changes] == [("Ann", "promptly "), ("Reviewer", "gold")]


def test_28_a_deletion_inside_an_insertion_keeps_both_authors():
    document = opened(p(f"<ins {signed('Ann')}>{r('a')}<del {signed('Bob')}>{r('b', tag='delText')}</del></ins>"))
    assert [(each.author, each.before, each.after) for each in document.content.changes] == [
        ("Ann", "", "ab"),
        ("Bob", "b", ""),
    ]
    document.decide(["change-1"], accept=True)
    assert [(each.author, each.before) for each in read(document.to_bytes()).content.changes] == [("Bob", "b")]


def test_29_saving_twice_gives_the_same_file():
    document = opened("{+a+}", header="{+b+}")
    document.decide([document.content.changes[1].id], accept=True)
    assert document.to_bytes() == document.to_bytes()
    assert changes_in(document.to_bytes()) == [("", "b")]


def test_30_utc_is_preferred_and_the_wall_clock_is_not_shifted():
    runs = f'<ins {signed()} w16du:dateUtc="2026-01-02T15:00:00Z">{r("a")}</ins>{r(" ")}<ins {signed()}>{r("b")}</ins>'
    precise, local = (each.date for each in opened(p(runs)).content.changes)
    assert (precise, local.hour, local.tzinfo) == (datetime(2026, 1, 2, 15, tzinfo=UTC), 9, None)


def test_31_names_removed_by_word_are_announced_and_not_taken_for_new_changes():
    sent = docx("a{+b+}", settings="<removePersonalInformation/>")
    assert "drop authors’ names" in read(sent).content.advisories[0]
    assert report(read(sent).content, revealed(sent, edited(sent, '"Ann"', '"Author"')).content, []).lines == ()
