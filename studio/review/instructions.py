"""What an instruction seems to ask for, and confirming one as a criterion."""

import re

from studio.errors import RefusedError
from studio.records.base import new_id
from studio.records.notes import Intent, Rationale, RunCriterion
from studio.review.notes import existing_note, write_note
from studio.review.review import Review

# The first that matches. An order to edit comes before words that the edit merely mentions.
_SIGNS: dict[Intent, str] = {
    "revise": r"^(?:replace|delete|insert|add|change|remove|rename|amend|redraft|rewrite|reword|shorten|raise|lower)\b",
    "preserve": r"^(?:keep|preserve|retain|leave)\b|^(?:do not|don['’]t|never) (?:change|touch|alter|amend|edit)\b",
    "source_check": r"\bcite-?check|\b(?:check|verify|confirm)\b.*\b(?:cit\w+|quot\w+|sources?|authorit\w+)\b",
    "research": r"\b(?:research|look up|find out|case law|precedents?|find (?:an? )?(?:authorit\w+|cases?))\b",
    "format": r"\b(?:(?:re)?format\w*|fonts?|indent\w*|spacing|renumber|bold|italics?|layout)\b",
    "replan": r"\b(?:start (?:again|over)|replan|from scratch|(?:new|different) approach)\b",
    "evaluate": r"\b(?:evaluate|assess|score|check (?:that|whether|if))\b",
    "discuss": r"\b(?:discuss|explain|what do you think)\b|^(?:why|what|is|are|does|do|should)\b.*\?$",
}


def suggested_intent(text: str) -> Intent:
    """From word patterns in English. It is only ever shown for the lawyer to keep or change."""
    words = re.sub(r"^(?:please|kindly)\W+", "", " ".join(text[:500].lower().split()))
    return next((intent for intent, sign in _SIGNS.items() if re.search(sign, words)), "revise")


def make_criterion(review: Review, note_id: str, pass_condition: str, reason: str, *, required: bool) -> None:
    """The only way in which an instruction becomes one."""
    note = existing_note(review, note_id)
    if note.directions is None or review.is_module:
        raise RefusedError(
            "Only an instruction can become a criterion, and only when you confirm it.",
            "general_directive_auto_promoted_to_criterion_without_confirmation",
        )
    if not pass_condition.strip():
        raise RefusedError("Say what a draft must do to pass.", "run_criterion_missing_required_criterion_fields")
    if not reason.strip():
        raise RefusedError("Give a reason for changing what drafts are tested against.")
    criterion = RunCriterion(
        criterion_id=new_id("criterion"),
        pass_condition=pass_condition.strip(),
        required=required,
        confirmed_by_ref=review.user,
        rationale=Rationale(triggers=("change_run_criterion",), text=reason.strip()),
    )
    promoted = note.but(directions=note.directions.but(criterion=criterion))
    write_note(review, "instruction_classified", "Made an instruction a criterion", promoted)


def criteria(review: Review) -> list[RunCriterion]:
    notes = (each for each in review.state.margins.notes.values() if not each.resolved)
    return [each.directions.criterion for each in notes if each.directions and each.directions.criterion]
