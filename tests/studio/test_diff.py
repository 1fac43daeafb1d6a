import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio import diff
from tests.support.strategies import phrases

texts = st.lists(phrases, max_size=8).map("\n".join)


def patched(old, new, hunks):
    for hunk in reversed(hunks):
        old = old[: hunk.old_start] + new[hunk.new_start : hunk.new_end] + old[hunk.old_end :]
    return old


def replacements(old, new):
    return [(old[a:b], new[c:d]) for a, b, c, d in diff.text_differences(old, new)]


@given(texts, texts)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    assert patched(old, new, diff.text_differences(old, new)) == new


@given(st.lists(st.integers(0, 30), max_size=60), st.lists(st.integers(0, 30), max_size=60))
def test_cutting_at_landmarks_is_still_a_true_diff(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diff, "_EXACT_LIMIT", 9)
        assert patched(old, new, diff.differences(old, new)) == new


def test_figures_and_possessives_change_as_whole_words():
    found = replacements("the Buyer’s cap is 1,500.00 a year", "the Seller’s cap is 1,500.50 a year")
    assert found == [("Buyer’s", "Seller’s"), ("1,500.00", "1,500.50")]


def test_a_rewritten_sentence_is_one_replacement():
    old, new = "Either side may end it on the giving of notice", "Termination requires the written consent of both"
    assert replacements(old, new) == [(old, new)]


def test_scattered_edits_in_a_long_text_stay_small():
    generator = random.Random(1)
    old = [generator.randrange(10**6) for _ in range(30_000)]
    new = [-1 if at % 500 == 0 else item for at, item in enumerate(old)]
    assert sum(hunk.old_end - hunk.old_start for hunk in diff.differences(old, new)) == 60
