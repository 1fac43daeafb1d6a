"""One state machine for findings, and whose word moves them."""

import pytest

from studio.errors import RefusedError, StaleError, UserError
from studio.gate.rechecks import request_recheck
from studio.records.destinations import SAVED_FILE
from studio.records.findings import EvaluationFinding
from studio.review import editing, versions
from studio.review.evaluations import Sender, take_result
from studio.review.findings import apply_fix, decide_findings
from studio.store.store import ref_of
from tests.support.documents import changes_in, docx, edited, footnote, note_reference, span, xml_of
from tests.support.gate import (
    CONTRACT,
    NOTICE,
    PAYMENT,
    answer,
    connect,
    finding,
    locked,
    received,
    result,
    rewrite,
    sheet,
    stale,
    states,
    submitted,
)

STATES = {
    "confirm_finding": "confirmed",
    "contest_finding": "contested",
    "dismiss_finding": "dismissed",
    "modify_finding": "confirmed",
    "mark_addressed_by_user_edit": "addressed",
    "defer_finding": "deferred",
    "send_to_repair": "in_repair",
}


def rule(review, kind):
    reworded = EvaluationFinding(message="Far too long", severity="low") if kind == "modify_finding" else None
    decide_findings(review, ["pay"], kind, "Because", reworded)


def checkpointed(review):
    return versions.checkpoint(review, "manual_checkpoint").ref


@pytest.mark.parametrize("first", STATES)
def test_any_disposition_follows_any_other_and_is_undone_and_redone(evaluated, first):
    _, review = evaluated
    rewrite(review, "30", "14")
    rule(review, first)
    for second, state in STATES.items():
        rule(review, second)
        editing.undo(review)
        assert states(review) == {"pay": STATES[first], "notice": "open"}
        editing.redo(review)
        assert states(review)["pay"] == state
        editing.undo(review)
    editing.undo(review)
    assert (states(review)["pay"], review.placed().unsubmitted()) == ("open", [])


def test_rewording_a_required_finding_does_not_make_it_optional(evaluated):
    _, review = evaluated
    rule(review, "modify_finding")
    reworded = review.placed().findings[0]
    assert (reworded.id, reworded.record.message, reworded.stands_in_the_way) == ("pay", "Far too long", True)


def test_nothing_is_fixed_without_an_edit(evaluated):
    with pytest.raises(RefusedError, match="not changed"):
        rule(evaluated[1], "mark_addressed_by_user_edit")


def test_an_edit_makes_its_own_clauses_findings_stale_until_it_is_undone(evaluated):
    _, review = evaluated
    rewrite(review, "Buyer", "Seller")
    assert stale(review) == {"pay"}
    editing.undo(review)
    assert stale(review) == set()
    editing.redo(review)
    assert sheet(review, "approve_continue").preflight.revalidation_required


def test_a_finding_on_new_words_comes_back_to_them_on_redo(store):
    caller, review = submitted(store, CONTRACT)
    rewrite(review, "Ohio", "Narnia")
    answer(caller, review, findings=result(finding("Narnia"), artifact_version_ref=checkpointed(review)))
    editing.undo(review)
    assert review.placed().findings[0].start == -1
    editing.redo(review)
    assert (review.placed().findings[0].start, stale(review)) == (span(review.content, "Narnia")[0], set())


def test_a_finding_that_is_found_again_is_open_again_unless_it_was_dismissed(evaluated):
    caller, review = evaluated
    rewrite(review, "Buyer", "Seller")
    rule(review, "mark_addressed_by_user_edit")
    decide_findings(review, ["notice"], "dismiss_finding")
    answer(caller, review, findings=result(PAYMENT, NOTICE, artifact_version_ref=checkpointed(review)))
    assert (states(review), stale(review)) == ({"pay": "open", "notice": "dismissed"}, set())


def test_a_resolved_finding_is_beyond_the_lawyer_and_beyond_undo(evaluated):
    caller, review = evaluated
    rule(review, "confirm_finding")
    answer(caller, review, findings=result(artifact_version_ref=ref_of(CONTRACT), resolved_finding_ids=["pay"]))
    editing.undo(review)
    with pytest.raises(StaleError, match="resolved"):
        rule(review, "confirm_finding")


def test_only_its_own_evaluator_resolves_a_finding(evaluated):
    _, review = evaluated
    other, named = Sender(SAVED_FILE, "other.json"), {"artifact_version_ref": ref_of(CONTRACT), "evaluator": "Other"}
    with pytest.raises(UserError, match="cannot resolve"):
        take_result(review, result(resolved_finding_ids=["pay"], **named), other)
    take_result(review, result(PAYMENT | {"severity": "low"}, **named), other)
    assert sorted(each.record.severity for each in review.placed().findings if each.id != "notice") == ["high", "low"]


def test_a_receipt_for_an_older_version_speaks_only_for_wording_that_is_unchanged(store):
    caller, review = submitted(store, CONTRACT, PAYMENT, NOTICE, {"finding_id": "whole", "message": "No cap"})
    rewrite(review, "Buyer", "Seller")
    answer(
        caller,
        review,
        findings=result(artifact_version_ref=ref_of(CONTRACT), resolved_finding_ids=["pay", "notice", "whole"]),
    )
    assert states(review) == {"pay": "open", "notice": "resolved", "whole": "open"}
    assert review.state.session_state == "revalidation_required"


def test_a_late_receipt_does_not_reopen_what_was_fixed_since(evaluated):
    caller, review = evaluated
    rewrite(review, "30", "14")
    rule(review, "mark_addressed_by_user_edit")
    answer(caller, review, findings=result(PAYMENT, artifact_version_ref=ref_of(CONTRACT)))
    assert (states(review)["pay"], stale(review)) == ("addressed", {"pay"})


def test_a_fail_takes_a_reason_until_this_very_wording_passes(store):
    caller, review = submitted(store, CONTRACT)
    answer(caller, review, findings=result(verdict="fail"))
    candidate = edited(CONTRACT, "30", "14")
    passed = result(verdict="pass", artifact_version_ref=ref_of(candidate))
    answer(caller, review, candidate, passed, base_version_ref=ref_of(CONTRACT))
    assert sheet(review, "approve_continue").reason_needed_for == ("override_evaluator_fail",)
    versions.restore(review, 2)
    answer(caller, review, findings=passed)
    assert sheet(review, "approve_continue").reason_needed_for == ()


def test_a_recheck_names_the_findings_that_its_evaluator_gave_by_file(start, home):
    review, evaluator = start(CONTRACT), connect(home, "evaluator")
    request_recheck(review, evaluator.id, dry_run=False)
    request_id = received(evaluator)[0]["package"]["request_id"]
    take_result(review, result(PAYMENT, request_id=request_id), Sender(SAVED_FILE, "result.json"))
    request_recheck(review, evaluator.id, dry_run=False)
    assert sorted(each["package"]["finding_ids_to_revalidate"] for each in received(evaluator)) == [[], ["pay"]]


@pytest.mark.parametrize(
    ("paragraph", "quote", "fix", "changes"),
    [
        ("Pay within 30 days by wire", "30 days by wire", "14 days by cheque", [("30", "14"), ("wire", "cheque")]),
        (f"Pay within{note_reference(1)} 30 days", "within 30 days", "within 14 days", [("30", "14")]),
        (
            "Pay {-promptly -}within {+30 +}days by wire",
            "Pay within 30 days by wire",
            "Pay within 30 days by cheque",
            [("promptly ", ""), ("", "30 "), ("wire", "cheque")],
        ),
        ("The “Buyer’s Fee” is due", 'the "Buyer\'s Fee" is due', 'The "Buyer\'s Fee" is waived', [("due", "waived")]),
        ("Pay now and always", " and always", "", [("and always", "")]),
    ],
)
def test_a_suggested_fix_marks_only_what_differs_and_is_one_undo_step(store, paragraph, quote, fix, changes):
    data = docx(paragraph, footnotes=footnote(1, "A note"))
    _, review = submitted(store, data, finding(quote, finding_id="it", suggested_fix=fix))
    apply_fix(review, "it", revision=review.revision)
    assert (changes_in(review.artifact), states(review)) == (changes, {"it": "addressed"})
    assert xml_of(review.artifact).count("footnoteReference") == xml_of(data).count("footnoteReference")
    editing.undo(review)
    assert (review.state.journal, review.state.undo_stack, states(review), locked(review)) == (
        [],
        [],
        {"it": "open"},
        [],
    )


def test_a_fix_for_words_that_have_changed_is_refused(store):
    _, review = submitted(store, CONTRACT, PAYMENT | {"suggested_fix": "14 days"})
    rewrite(review, "30", "60")
    with pytest.raises(StaleError):
        apply_fix(review, "pay", revision=review.revision)


def test_a_fix_and_its_decision_are_stored_together_or_not_at_all(store, monkeypatch):
    _, review = submitted(store, CONTRACT, PAYMENT | {"suggested_fix": "14 days"})
    commit = store.commit

    def full(review_id, head, rows, *rest):
        if any(b"finding_decided" in each.body for each in rows):
            raise UserError("The disk is full.")
        commit(review_id, head, rows, *rest)

    monkeypatch.setattr(store, "commit", full)
    with pytest.raises(UserError, match="full"):
        apply_fix(review, "pay", revision=review.revision)
    assert (changes_in(review.artifact), states(review)) == ([], {"pay": "open"})
