"""Versions from outside, through the review: untracked edits, comments' identity, merges and output modes."""

import json
import re

import pytest

from native.formats import open_artifact
from native.roundtrip.trips import Trips
from studio.anchors import anchor_at
from studio.comment_identity import identity
from studio.errors import UnrelatedError, UserError
from studio.gate.verification import decisions_on, store_faults
from studio.review import editing, merging, notes, outside, versions
from studio.review.review import Review
from tests.support import gate
from tests.support.documents import ME, changes_in, docx, edited, p, parts_of, read, span, text_of, zipped

DRAFT = docx("The Supplier shall not suspend.", "Pay in {-30-}{+45+} days.", "Notices are in writing.")
SLY = docx("The Supplier shall suspend.", "Pay in {-30-}{+45+} days.", p("Notices are in writing{+ only+}.", by="Bob"))


@pytest.fixture
def receive(tmp_path):
    def from_other_side(review, data, base=1):
        (path := tmp_path / f"theirs-{len(review.state.versions)}.docx").write_bytes(data)
        return Trips(review).import_file(path, base=review.state.versions[base - 1])

    return from_other_side


def decide(review, words, *, accept):
    change = next(each for each in review.content.changes if words in each.before + each.after)
    editing.decide(review, [change.id], accept=accept, revision=review.state.document_revision)


def sent_to_revisor(review):
    revisor = gate.connect(review.log.store.folder, "revisor")
    gate.decide(review, "send_to_revisor", to={"revisor_request_out": revisor.id}, instruction="Go")
    return gate.received(revisor)[-1]["package"]


def approved(review, tmp_path, **choice):
    gate.approve(review, out := tmp_path / f"out-{review.state.sequence}.docx", choice=choice or None)
    return out.read_bytes()


def test_an_unmarked_change_is_shown_and_the_stored_version_is_still_their_bytes(start, receive):
    version = receive(review := start(DRAFT), SLY)
    assert version.summary.endswith("1 edit made without tracking · 1 tracked change")
    assert [each.origin for each in review.content.changes] == ["untracked", "tracked", "tracked"]
    assert review.log.read_ref(version.ref) == SLY
    delta = json.loads(review.log.read_ref(version.checkpoint.native_revision_delta_ref))
    assert (delta["extraction_confidence"], delta["revisions"][0]["before_text"]) == ("diff_inferred", "not ")
    assert review.state.margins.locks == ()


def test_reverting_it_survives_a_restart_and_reaches_the_approved_file(start, receive, store, tmp_path):
    receive(review := start(DRAFT), SLY)
    decide(review, "not", accept=False)
    review = Review.load(store, review.state.id, open_artifact, "Reviewer")
    assert text_of(approved(review, tmp_path))[0] == "The Supplier shall not suspend."
    assert list(store_faults(store, open_artifact)) == []


@pytest.mark.parametrize("mode", ["clean", "with_comments", "with_track_changes", "redline", "native_current"])
def test_an_undecided_one_is_warned_of_and_its_marks_never_leave(start, receive, tmp_path, mode):
    receive(review := start(DRAFT), SLY)
    decide(review, "45", accept=True)
    assert any("1 untracked change" in line.text for line in gate.sheet(review, "approve_continue").lines)
    data = approved(review, tmp_path, mode=mode)
    assert not any(review.state.token.encode() in part or b"|untracked|" in part for part in parts_of(data).values())
    assert read(data).content.final(0, 40).startswith("The Supplier shall suspend.")


def test_untracked_edits_stay_marked_through_a_later_save(start, receive):
    receive(review := start(DRAFT), SLY)
    version = outside.take_in(review, outside.Incoming(edited(SLY, "Notices", "Demands"), review.state.current))
    assert [each.before for each in review.content.changes if each.origin == "untracked"] == ["not ", "Notices"]
    assert version.summary.endswith("1 edit made without tracking")


def test_a_file_that_is_another_document_or_nothing_new_is_not_taken(start, receive):
    review = start(docx(" ".join(f"lease{n}" for n in range(60))))
    with pytest.raises(UnrelatedError):
        receive(review, docx(" ".join(f"will{n}" for n in range(60))))
    with pytest.raises(UserError, match="already here"):
        receive(review, review.log.read_ref(review.state.current.ref))
    assert len(review.state.versions) == 1


def test_a_comment_keeps_its_identity_through_a_save_that_renumbers_everything(start, receive):
    review = start(DRAFT)
    for words in ("Supplier", "Notices"):
        editing.add_comment(review, anchor_at(review.content, span(review.content, words)), "Check this")
    before = [identity(each.comments[0], review.state.comment_ids) for each in review.content.threads]
    parts = parts_of(review.log.read_ref(versions.checkpoint(review, "manual_checkpoint").ref))
    for name in ("word/document.xml", "word/comments.xml"):
        parts[name] = re.sub(rb'w:id="(\d+)"', lambda found: b'w:id="%d"' % (90_000 - int(found[1])), parts[name])
    parts["word/comments.xml"] = re.sub(rb' w14:paraId="\w+"', b"", parts["word/comments.xml"]).replace(
        b"Check this", b"Check this now", 1
    )
    version = receive(review, zipped(parts), base=2)
    assert [identity(each.comments[0], review.state.comment_ids) for each in review.content.threads] == before
    assert version.summary.endswith("1 comment edited")
    maps = json.loads(review.log.read_ref(version.created.identity_map_ref))["maps"]
    assert [each["canonical_comment_id"] for each in maps] == before


def test_work_done_meanwhile_is_merged_with_its_comments_and_notes(start, receive):
    review = start(DRAFT)
    decide(review, "45", accept=False)
    editing.add_comment(review, anchor_at(review.content, span(review.content, "in writing")), "By e-mail too?")
    notes.add_note(review, anchor_at(review.content, span(review.content, "30 days")), "Hold firm")
    theirs = read(SLY)
    theirs.add_comment(span(theirs.content, "days"), "Theirs", ME)
    version = receive(review, theirs.to_bytes())
    content = review.content
    assert (version.set_aside, review.state.current.summary) == (True, "Merged versions 2 and 3")
    assert changes_in(review.artifact) == [("not ", ""), ("", " only")]
    assert [(content.text[slice(*each.range)], each.comments[0].text) for each in content.threads] == [
        ("days", "Theirs"),
        ("in writing", "By e-mail too?"),
    ]
    assert review.notes()[0].anchor.quote == "30 days"


def test_a_real_conflict_waits_for_a_choice_and_both_versions_are_kept(start, receive):
    review = start(DRAFT)
    decide(review, "45", accept=False)
    version = receive(review, edited(DRAFT, "45", "90"))
    assert review.state.session_state == "stale_base_requires_rebase"
    assert [each[1:3] for each in merging.conflicts_with(review, version)] == [("Pay in 30 days.", "Pay in 90 days.")]
    with pytest.raises(UserError, match="Choose one side"):
        merging.merge(review, version, {}, revision=review.state.document_revision)
    merging.merge(review, version, {0: "ours"}, revision=review.state.document_revision)
    assert (text_of(review.artifact)[1], review.state.unseen_versions) == ("Pay in 30 days.", [])
    assert "90" in review.open_version(version).content.text


def test_their_reply_to_a_clean_copy_is_compared_with_that_copy(start, receive, tmp_path):
    review = start(DRAFT)
    sent = approved(review, tmp_path, mode="clean")
    version = receive(review, edited(sent, "not ", ""), base=review.state.decisions[-1].version.number)
    assert (version.summary.rpartition(": ")[2], review.state.round_number) == ("1 edit made without tracking", 2)


@pytest.mark.parametrize(
    ("choice", "changes", "comments", "status"),
    [
        ({}, 1, 1, "approved_with_track_changes"),
        ({"mode": "clean", "keep_comments": True}, 0, 0, "approved_clean"),
        ({"mode": "with_comments"}, 0, 1, "approved_with_comments"),
        ({"mode": "with_track_changes"}, 1, 0, "approved_with_track_changes"),
        ({"mode": "redline", "against": 1}, 1, 0, "approved_with_track_changes"),
        ({"mode": "native_current"}, 1, 1, "approved_with_track_changes"),
    ],
)
def test_each_output_mode_carries_what_it_promises_and_is_what_is_attested(
    start, store, tmp_path, choice, changes, comments, status
):
    review = start(edited(DRAFT, "<w:p>", '<w:p w:rsidR="00AB12CD">'))
    editing.add_comment(review, anchor_at(review.content, span(review.content, "Notices")), "Shared")
    data = approved(review, tmp_path, **choice)
    content, ((_, decision),) = read(data).content, decisions_on(store, data)
    package = json.loads(review.log.read_ref(decision.decided.packages["approved_review_package_out"]))
    assert (len(content.changes), len(content.threads), package["approval_status"]) == (changes, comments, status)
    assert (b"00AB12CD" in parts_of(data)["word/document.xml"]) == (package["output_mode"] == "native_current")
    assert ("accepting 1 pending change" in decision.event.summary) == (changes == 0)
    assert len(review.content.changes) == 1
    assert list(store_faults(store, open_artifact)) == []


def test_the_revisor_is_not_told_of_decisions_that_a_restore_took_back(start, tmp_path):
    decide(review := start(DRAFT), "45", accept=True)
    versions.restore(review, 1)
    assert "user_revision_data" not in sent_to_revisor(review)


PROPOSAL = docx(
    "Intro.", "Payment is due. {+The Supplier shall not be liable for delay.+}", "Pay in {-30-}{+45+} days."
)
SLIPPED = edited(PROPOSAL, "for delay", "for delay unless negligent")


@pytest.mark.parametrize("theirs", [SLIPPED, edited(PROPOSAL, "not be", "be")], ids=["added", "removed"])
def test_an_edit_within_our_own_insertion_is_reported_as_unmarked_and_reverts_alone(start, receive, theirs):
    version = receive(review := start(PROPOSAL), theirs)
    assert version.summary.rpartition(": ")[2] == "1 edit made without tracking"
    assert outside.known_names(review).theirs == set()
    (unmarked,) = (each.id for each in review.content.changes if each.origin == "untracked")
    editing.decide(review, [unmarked], accept=False, revision=review.state.document_revision)
    assert changes_in(review.artifact) == changes_in(PROPOSAL)


def test_words_under_our_name_stay_singled_out_through_a_merge_and_a_later_save(start, receive):
    decide(review := start(PROPOSAL), "45", accept=True)
    receive(review, SLIPPED)
    for _ in range(2):
        assert " unless negligent" in [each.after for each in review.content.changes if each.origin == "untracked"]
        saved = edited(review.log.read_ref(review.state.current.ref), "Intro", "An Intro")
        outside.take_in(review, outside.Incoming(saved, review.state.current))


def test_a_long_unrelated_file_is_questioned_even_when_the_document_is_short(start, receive):
    review, long = start(docx("Pay in 30 days.")), " ".join(f"will{n}" for n in range(60))
    with pytest.raises(UnrelatedError):
        receive(review, docx(long))
    assert receive(review, docx("Pay in 30 days.", long)).number == 2


def warnings(review, **choice):
    sheet = gate.sheet(review, "approve_continue", choice=choice or None)
    return " ".join(line.text for line in sheet.lines if line.tone == "warning")


FALLBACK = docx("Cap is one million.{+ We accept five million.+}", "Pay in {-30-}{+45+} days.")


def test_a_redline_leaves_out_what_was_only_proposed_on_our_side(start, tmp_path):
    decide(review := start(FALLBACK), "five", accept=False)
    said = warnings(review, mode="redline")
    assert "those since rejected are left out" in said
    assert "1 change against version 1, with deleted text and authors’ names" in said
    data = approved(review, tmp_path, mode="redline")
    assert not any(b"five" in part for part in parts_of(data).values())
    assert changes_in(data) == [("30", "45")]


@pytest.mark.parametrize("sender", ["us", "them", "the Revisor"])
def test_a_redline_strikes_out_a_proposal_only_if_the_other_side_saw_it(start, receive, tmp_path, sender):
    review = start(docx("Cap is one million.", "Pay in 30 days.") if sender == "them" else FALLBACK)
    if sender == "them":
        receive(review, FALLBACK)
    elif sender == "us":
        approved(review, tmp_path, mode="with_track_changes")
    else:
        sent_to_revisor(review)
    against = len(review.state.versions)
    versions.reopen(review)
    decide(review, "five", accept=False)
    data = approved(review, tmp_path, mode="redline", against=against)
    assert ((" We accept five million.", "") in changes_in(data)) == (sender != "the Revisor")


def test_the_sheet_says_where_a_reply_differs_unmarked_from_their_version(start, receive):
    receive(review := start(DRAFT), SLY)
    assert "differs" not in warnings(review)
    decide(review, "45", accept=True)
    assert "differs" not in warnings(review)
    for words in ("not", "only"):
        decide(review, words, accept=False)
    for mode in ("clean", "with_track_changes", "native_current"):
        assert "differs from the other side’s version 2 in 2 places" in warnings(review, mode=mode)
    said = warnings(review, mode="redline", against=2)
    assert ("differs" in said, "shows 2 changes" in said) == (False, True)


def test_the_sheet_says_whose_comments_go_with_the_file(start):
    document = read(DRAFT)
    for words, author in (("Supplier", "Partner"), ("Notices", "Bob"), ("days", "Partner")):
        document.add_comment(span(document.content, words), "Hm", ME._replace(author=author))
    assert "3 comments (2 by Partner, 1 by Bob)" in warnings(start(document.to_bytes()))


def test_the_sheet_does_not_call_their_decisions_untracked(start, receive):
    receive(
        review := start(DRAFT), docx("The Supplier shall not suspend.", "Pay in 45 days.", "Notices are in writing.")
    )
    assert "1 change accepted outside the studio" in warnings(review)
    assert "untracked" not in warnings(review)
