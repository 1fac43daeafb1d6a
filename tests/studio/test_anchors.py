from studio import anchors
from tests.support.documents import opened, span

CLAUSE = "The Supplier shall deliver the goods within thirty days of the order."
OTHER = "Each party bears its own costs of preparing this agreement."


def carried(old, new, quote, occurrence=0):
    old, new = opened(*old).content, opened(*new).content
    start = [at for at in range(len(old.text)) if old.text.startswith(quote, at)][occurrence]
    anchor = anchors.across_versions({"a": anchors.anchor_at(old, (start, start + len(quote)))}, old, new)["a"]
    return (
        (anchor.status, new.index_at(anchor.start), new.text[anchor.start : anchor.end])
        if anchor.attached
        else anchor.status
    )


def test_untouched_words_are_exact_or_shifted():
    assert carried([CLAUSE], [CLAUSE, OTHER], "thirty") == ("exact", 0, "thirty")
    assert carried([CLAUSE], [OTHER, CLAUSE], "thirty") == ("shifted", 1, "thirty")


def test_reworded_text_keeps_its_note_and_says_so():
    assert carried([CLAUSE], [CLAUSE.replace("thirty", "sixty")], "thirty days") == ("changed", 0, "sixty days")


def test_a_note_follows_a_clause_that_moved():
    rest = [OTHER, "One.", "Two.", "Three."]
    assert carried([CLAUSE, *rest], [*rest, CLAUSE], CLAUSE[4:]) == ("shifted", 4, CLAUSE[4:])


def test_a_note_on_deleted_text_does_not_jump_to_a_copy_elsewhere():
    assert carried([CLAUSE, OTHER, "End.", CLAUSE], [OTHER, "End.", CLAUSE], CLAUSE) == "lost"


def test_when_one_of_two_twins_goes_neither_is_guessed():
    for occurrence in (0, 1):
        assert carried([OTHER, CLAUSE, CLAUSE, "End."], [OTHER, CLAUSE, "End."], "thirty", occurrence) in (
            "ambiguous",
            "lost",
        )


def test_our_own_edits_move_anchors_exactly():
    document = opened("{-same -}same same")
    anchor = anchors.anchor_at(document.content, (10, 14))
    doomed = anchors.anchor_at(document.content, span(document.content, "same"))
    hunks = document.decide(["change-1"], accept=True).hunks
    assert (anchors.through_edit(anchor, hunks).start, anchors.through_edit(doomed, hunks).status) == (5, "lost")
