import re

import pytest
from hypothesis import given

from tests.support.documents import (
    ME,
    changes_in,
    docx,
    edited,
    field,
    footnote,
    note_reference,
    p,
    parts_of,
    r,
    read,
    redlined,
    row,
    settled,
    table,
    text_box,
    text_of,
    xml_of,
    zipped,
)
from tests.support.meaning import first_difference, meaning
from tests.support.outside_tools import corpus_files, new_schema_errors
from tests.support.strategies import document_pairs, tracked_documents

CLAUSE = "The Supplier shall deliver the goods within thirty days of the order."
OTHER = "Each party bears its own costs of preparing this agreement."


def lawful(old, new):
    redline = redlined(old, new)
    for accept, expected in ((False, old), (True, new)):
        assert (
            first_difference(meaning(settled(redline, accept=accept)), meaning(settled(expected, accept=True))) is None
        )
    return redline


def differences(old, new):
    return changes_in(lawful(docx(*old), docx(*new)))


def test_only_the_words_that_changed_are_marked():
    assert differences([CLAUSE], [CLAUSE.replace("thirty", "sixty").replace("shall", "may")]) == [
        ("shall", "may"),
        ("thirty", "sixty"),
    ]


def test_a_non_breaking_space_is_a_difference():
    assert differences(["clause 7"], ["clause\xa07"]) == [(" ", "\xa0")]


def test_run_splitting_rsids_and_proofing_language_are_not_changes():
    split = p(r("The Supp") + '<proofErr type="spellStart"/>' + r("lier pays", '<lang val="en-GB"/>'))
    assert differences(["The Supplier pays"], [split.replace("<p>", '<p rsidR="00AB12CD">')]) == []


def test_automatic_renumbering_is_not_a_change():
    numbering = '<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><lvlText val="%1."/></lvl>'
    numbering += '</abstractNum><num numId="{0}"><abstractNumId val="0"/></num>'

    def clauses(list_id, *texts):
        return docx(
            *(p(each, f'<numPr><numId val="{list_id}"/></numPr>') for each in texts),
            numbering=numbering.format(list_id),
        )

    assert changes_in(lawful(clauses(1, CLAUSE, OTHER), clauses(8, "New first.", CLAUSE, OTHER))) == [
        ("", "New first.\n")
    ]


def test_a_rewritten_sentence_is_one_replacement():
    old, new = "Either side may end it on the giving of notice", "Termination requires the written consent of both"
    assert differences([f"{CLAUSE} {old}. {OTHER}"], [f"{CLAUSE} {new}. {OTHER}"]) == [(old, new)]


def test_a_split_or_a_join_is_only_the_paragraph_mark():
    assert differences([f"{CLAUSE} {OTHER}", "End"], [f"{CLAUSE} ", OTHER, "End"]) == [("", "\n")]
    assert differences([f"{CLAUSE} ", OTHER, "End"], [f"{CLAUSE} {OTHER}", "End"]) == [("\n", "")]


def test_a_moved_clause_is_one_change():
    rest = [OTHER, "Notices are in writing.", "English law governs.", "End"]
    (change,) = read(lawful(docx(CLAUSE, *rest), docx(*rest[:3], CLAUSE, "End"))).content.changes
    assert (change.kind, change.after, len(change.ranges)) == ("move_text", f"{CLAUSE}\n", 2)


def test_formatting_is_tracked_as_formatting():
    assert differences([p(r("a ") + r("b c"))], [p(r("a b ") + r("c", "<b/>"), '<jc val="center"/>')]) == [
        "Alignment changed",
        "Bold added",
    ]


def test_the_last_mark_of_a_story_is_never_inserted_or_deleted():
    for old, new in ((["A", "B"], ["A"]), (["A"], ["A", "B"])):
        last = read(lawful(docx(*old), docx(*new))).content.paragraphs[-1]
        assert all(mark.end <= len(last.text) for mark in last.marks)


def test_rows_columns_and_cells_are_compared_in_place():
    old = table(row("Item", "Fee"), row("Hosting", "£100 a month"), row("Support", "£50 a month"))
    assert differences([old, ""], [table(row("Item", "Fee"), row("Hosting", "£120 a month")), ""]) == [
        ("100", "120"),
        ("Support\n£50 a month\n", ""),
    ]
    wider = table(row("Item", "Tax", "Fee"), row("Hosting", "20%", "£100 a month"), row("Support", "0%", "£50 a month"))
    assert [each.description for each in read(lawful(docx(old, ""), docx(wider, ""))).content.changes] == [
        "3 table cells inserted"
    ]


def test_notes_headers_and_text_boxes_are_compared_by_word():
    def version(word):
        body = p(r("Body") + note_reference(1) + text_box(f"Box {word} here"))
        return docx(body, footnotes=footnote(1, f"Note {word} here"), header=f"Top {word} here")

    assert changes_in(lawful(version("one"), version("two"))) == [("one", "two")] * 3


def test_a_link_that_goes_elsewhere_and_a_field_with_another_code_are_changes():
    link = '<hyperlink anchor="{}">' + r("here") + "</hyperlink>"
    assert differences([p(link.format("a"))], [p(link.format("b"))]) == [("here", "here")]
    assert differences([p(field("REF a", "7.1"))], [p(field("REF b", "7.1"))]) == [("7.1", "7.1")]
    assert differences([p(field("REF a", "7.1"))], [p(field("REF a", "7.2"))]) == [("7.1", "7.2")]


def test_a_changed_style_is_tracked_in_the_style():
    old = docx(p("a", '<pStyle val="S"/>'), styles='<style type="paragraph" styleId="S"><rPr><b/></rPr></style>')
    redline = redlined(old, edited(old, "<w:b/>", "<w:i/>", "word/styles.xml"))
    assert changes_in(redline) == ["Style S: Bold removed, Italic added"]
    assert read(settled(redline, accept=False)).content.paragraphs[0].look().spans[0].look.bold


def test_inputs_with_tracked_changes_are_compared_as_if_accepted():
    redline = redlined(docx("Pay in {-30-}{+45+} days"), docx("Pay in {-45-}{+60+} days{+ net+}"))
    assert changes_in(redline) == [("45", "60"), ("", " net")]
    assert {each.author for each in read(redline).content.changes} == {"Reviewer"}


def test_within_a_review_what_was_agreed_is_no_difference_and_what_was_refused_is_ours():
    theirs = docx("Pay in {-30-}{+45+} days, {+never +}by cheque{+, to London+}")
    ours = docx("Pay in 45 days, by cheque{+, to London+}")
    changes = read(redlined(theirs, ours, keep_pending=True)).content.changes
    assert [(each.author, each.before, each.after) for each in changes] == [
        ("Reviewer", "never ", ""),
        ("Ann", "", ", to London"),
    ]


@given(document_pairs())
def test_rejecting_gives_the_old_and_accepting_the_new(pair):
    redline = lawful(*pair)
    assert text_of(settled(redline, accept=True)) == text_of(pair[1])
    assert changes_in(redlined(pair[0], pair[0])) == []


def test_parts_with_no_difference_stay_byte_for_byte():
    old, new = docx("a", styles="<style/>", settings="<zoom/>"), docx("b", styles="<style/>", settings="<zoom/>")
    assert [name for name, data in parts_of(redlined(old, new)).items() if data != parts_of(new)[name]] == [
        "word/document.xml"
    ]
    assert "dateUtc" in xml_of(redlined(old, new))


@pytest.mark.parametrize("path", corpus_files("compare/*.before.docx"))
def test_real_pairs_obey_the_laws_both_ways_and_stay_valid(corpus, path):
    old, new = path.read_bytes(), path.with_name(path.name.replace(".before", ".after")).read_bytes()
    assert changes_in(lawful(new, old)) or meaning(old) == meaning(new)
    assert new_schema_errors(lawful(old, new), old, new) == []


def test_a_word_is_not_struck_out_only_because_others_came_or_went_on_both_sides_of_it():
    short, long = "Pay in 45 days.", "Pay in 45 working days without set-off."
    assert differences([short], [long]) == [("", "working "), ("", " without set-off")]
    assert differences([long], [short]) == [("working ", ""), (" without set-off", "")]


def test_a_changed_link_is_described_by_both_addresses():
    def linked(address):
        entry = f'<Relationship Id="to" Type="a/hyperlink" TargetMode="External" Target="{address}"/></Relationships>'
        data = docx(p(f'<hyperlink r:id="to">{r("terms")}</hyperlink>'))
        return edited(data, "</Relationships>", entry, "word/_rels/document.xml.rels")

    def in_a_field(address):
        return docx(p(field(f'HYPERLINK "{address}"', "terms")))

    for version in (linked, in_a_field):
        (change,) = read(redlined(version("https://a.example/v1"), version("https://a.example/v2"))).content.changes
        assert change.description == "Link changed from https://a.example/v1 to https://a.example/v2"


@pytest.mark.parametrize("path", corpus_files("compare/*.before.docx"))
def test_a_scrubbed_redline_of_a_real_pair_obeys_the_laws_for_visible_text(corpus, path):
    old, new = path.read_bytes(), path.with_name(path.name.replace(".before", ".after")).read_bytes()
    (document := read(new)).redline(read(old), ME, keep_pending=False, visible_only=True)
    redline = document.scrub(keep_comments=False).data
    for accept, expected in ((False, old), (True, new)):
        results = read(settled(redline, accept=accept)), read(settled(expected, accept=True))
        one, other = (meaning(each.scrub(keep_comments=False).data, formatting=False) for each in results)
        assert first_difference(one, other) is None


@given(tracked_documents)
def test_rejected_proposals_can_be_kept_out_of_a_redline_altogether(data):
    parts = parts_of(data)
    proposed = re.sub(rb"(<w:ins [^>]*[^/]><w:r><w:t[^>]*>)", rb"\1SECRET ", parts["word/document.xml"])
    old = zipped(parts | {"word/document.xml": proposed})
    (document := read(settled(old, accept=False))).redline(read(old), ME, keep_pending=True, show_rejected=False)
    assert "SECRET" not in xml_of(document)
