"""The lawyer's wording stays theirs, and an instruction is a criterion only when they say so."""

import pytest

from studio.errors import RefusedError
from studio.records.ports import COMMENTS
from studio.review import editing, locks, merging, notes, versions
from studio.review.instructions import criteria, make_criterion
from studio.store.store import ref_of
from tests.support.documents import docx, edited, p, span
from tests.support.gate import (
    CLAUSES,
    CONTRACT,
    answer,
    collected,
    locked,
    note,
    on,
    rewrite,
    saved_outside,
    send,
    submitted,
    wording,
)


def test_locks_follow_undo_and_redo(start):
    review = start(CONTRACT)
    locks.lock(review, on(review, "in writing"))
    rewrite(review, "30", "14")
    locks.unlock(review, span(review.content, "writing"))
    seen = [locked(review)]
    for step in (editing.undo, editing.undo, editing.undo, editing.redo, editing.redo):
        step(review)
        seen.append(locked(review))
    assert seen == [["14"], ["in writing", "14"], ["in writing"], [], ["in writing"], ["in writing", "14"]]


def test_nothing_cannot_be_locked(start):
    review = start(CONTRACT)
    with pytest.raises(RefusedError, match="Select"):
        locks.lock(review, on(review, ""))


def test_rejecting_ones_own_insertion_drops_its_lock(start):
    review = start(CONTRACT)
    rewrite(review, "30", "14")
    editing.decide(review, [review.content.changes[0].id], accept=False, revision=review.revision)
    assert locked(review) == []


def test_locks_survive_a_trip_to_word_and_gain_what_was_typed_there(start):
    review = start(CONTRACT)
    locks.lock(review, on(review, "in writing"))
    rewrite(review, "Ohio", "Iowa")
    saved_outside(review, edited(review.artifact.to_bytes(), "The Buyer", "The first Buyer"))
    assert [each.strip() for each in locked(review)] == ["in writing", "Iowa", "first"]


def test_a_merge_keeps_the_locks_of_both_lines_of_work(start):
    review = start(CONTRACT)
    rewrite(review, "Ohio", "Iowa")
    late = docx(p("The Buyer shall pay within {-30-}{+14+} days.", by="Reviewer"), *CLAUSES[1:])
    merging.merge_if_clear(review, saved_outside(review, late, review.state.versions[0]))
    assert sorted(locked(review)) == ["14", "Iowa"]


def test_restoring_ones_own_edits_locks_them_again(start):
    review = start(CONTRACT)
    rewrite(review, "30", "14")
    versions.restore(review, 1)
    assert locked(review) == []
    versions.restore(review, 2)
    assert locked(review) == ["14"]


@pytest.mark.parametrize(
    "take",
    [
        lambda review: versions.restore(review, 2),
        lambda review: merging.merge_if_clear(review, review.state.versions[1]),
    ],
    ids=["restored", "merged"],
)
def test_a_modules_wording_is_never_locked_as_the_lawyers(store, take):
    caller, review = submitted(store, CONTRACT)
    draft = docx(
        p("The Buyer shall pay within {-30-}{+14+} days.", by="Reviewer"), "Notice must be by post.", CLAUSES[2]
    )
    answer(caller, review, draft, base_version_ref=ref_of(CONTRACT))
    take(review)
    assert (wording(review.artifact.to_bytes()), locked(review)) == (wording(draft), [])


def test_an_instruction_to_preserve_travels_as_a_lock_and_asks_no_repair(store):
    caller, review = submitted(store, CONTRACT)
    send(review, "caller", "", note_ids=[note(review, "Keep this", "Ohio", "preserve")])
    package = collected(caller, review)[COMMENTS].package
    assert [(each["reason"], each["anchor"]["quote"]) for each in package["preservation_locks"]] == [
        ("locked_by_hand", "Ohio")
    ]
    assert package["repair_instructions"] == []


def test_a_criterion_takes_a_reason_and_lapses_when_its_instruction_is_reworded_or_resolved(start):
    review = start(CONTRACT)
    key = note(review, "Keep it mutual", intent="revise")
    with pytest.raises(RefusedError, match="reason"):
        make_criterion(review, key, "Each duty is mutual", " ", required=True)
    make_criterion(review, key, "Each duty is mutual", "The client insists", required=True)
    directions = review.notes()[0].directions
    notes.reword_note(review, key, "Keep it short", directions)
    assert criteria(review) == []
    editing.undo(review)
    assert [each.confirmed_by_ref for each in criteria(review)] == ["Reviewer"]
    notes.add_note(review, None, "A copy", directions=directions)
    notes.resolve_note(review, key, resolved=True)
    assert criteria(review) == []
