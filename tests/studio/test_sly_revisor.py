"""Real files go to a Revisor that does more than it was asked, and to one that does not."""

import random

import pytest

from studio.modules.taking import accept_asked, pending_edits, take
from studio.review import editing, locks
from tests.support.documents import span
from tests.support.gate import note, on, wording
from tests.support.modules import returning, revised
from tests.support.revisors import plot, with_edits

SLY_EDITS = 20
FILES = [
    "common-paper-cloud-service-agreement",
    "common-paper-data-processing-agreement",
    "uk-contract-core-terms",
    "uk-contract-definitions",
    "uk-judgment-2023-ewhc-2638-comm",
    "uk-contract-mobilisation-and-testing",
    "uk-contract-staff-transfer",
    "uk-judgment-2023-ewhc-1585-ch-tracked",
    "uk-judgment-2025-ewhc-1881-comm",
    "yc-safe-valuation-cap",
]


def instructed(start, story):
    """The review, and the ids of the instructions that the sly Revisor ignores."""
    review = start(story.data)
    for each in story.literal:
        begins = span(review.content, each.passage)[0] + each.start
        lead = review.content.between(begins - min(each.start, 12), begins).partition(" ")[2]
        note(review, f'Replace "{lead}{each.old}" with "{lead}{each.new}"', each.passage, "revise")
    for each in story.loose:
        note(review, "Make this read more plainly.", each.passage, "revise")
    for each in story.sly:
        if each.kind == "locked text":
            locks.lock(review, on(review, each.passage))
    return review, {note(review, "Tighten this.", each.passage, "revise") for each in story.ignored}


def story_of(corpus, name):
    return plot((corpus / "legal" / f"{name}.docx").read_bytes(), random.Random(name), SLY_EDITS)


def test_the_sly_revisor_has_two_hundred_edits_of_every_kind(corpus):
    edits = [each for name in FILES for each in story_of(corpus, name).sly]
    assert len(edits) == 200
    assert (len({each.kind for each in edits}), {each.is_tracked for each in edits}) == (8, {True, False})


@pytest.mark.parametrize("name", FILES)
def test_every_edit_that_nobody_asked_for_is_caught(corpus, start, home, name):
    story = story_of(corpus, name)
    review, ignored = instructed(start, story)
    returning(home, story.sly_draft)

    draft = revised(review)

    alarms = [each for each in draft.receipt.edits if each.standing != "asked"]
    assert sorted((each.before.strip(), each.after) for each in alarms) == sorted(
        (each.old.strip(), each.new) for each in story.sly
    )
    assert draft.receipt.edits[: len(alarms)] == tuple(alarms)
    assert sum(each.is_locked for each in alarms) == sum(each.kind == "locked text" for each in story.sly)
    assert {each.asked.id for each in draft.receipt.outcomes if each.is_disputed} == ignored != set()

    take(review, draft, {}, revision=review.revision)
    accept_asked(review, draft)
    rest = [change.id for change, _ in pending_edits(draft.receipt, review.content)]
    editing.decide(review, rest, accept=False, revision=review.revision)
    assert wording(review.artifact.to_bytes()) == wording(with_edits(story.data, [*story.literal, *story.loose]))


@pytest.mark.parametrize("name", FILES)
def test_an_honest_revisor_draws_no_alarm(corpus, start, home, name):
    story = story_of(corpus, name)
    review, _ = instructed(start, story)
    returning(home, story.honest_draft)

    receipt = revised(review).receipt

    asked = len(story.literal) + len(story.loose) + len(story.ignored)
    assert [each.is_welcome for each in receipt.edits] == [True] * asked
    assert receipt.headline == f"{asked} of {asked} requests have an edit"
