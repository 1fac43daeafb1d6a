"""Sequences kept for use in any review. An outline names no note, finding or wording of one."""

from pathlib import Path

from studio.errors import UserError
from studio.files import read_file, write_file
from studio.records.base import Model
from studio.records.reading import json_of, validated
from studio.stages.outline import Outline, require_length, usual_step

FILE_NAME = "stage-templates.json"
SUPPLIED = Outline(
    name="Research, revise, evaluate",
    steps=(
        usual_step("research_module", "Research the legal questions that the draft raises, and write a short memo."),
        usual_step("revisor", "Revise the draft in the light of the research, changing as little as will do."),
        usual_step("evaluator", "Check the revised draft for errors, inconsistencies and ambiguities."),
    ),
)


class _Templates(Model):
    templates: tuple[Outline, ...] = ()


def saved(home: Path) -> list[Outline]:
    path = home / FILE_NAME
    return (
        list(validated(_Templates, json_of(read_file(path), str(path)), str(path)).templates) if path.exists() else []
    )


def save(home: Path, outline: Outline) -> None:
    """Adds it, or replaces the one with its name."""
    require_length(outline)
    if outline.name.strip() in ("", SUPPLIED.name):
        raise UserError("Give the template a name of its own.")
    _write(home, [*(each for each in saved(home) if each.name != outline.name), outline])


def delete(home: Path, name: str) -> None:
    _write(home, [each for each in saved(home) if each.name != name])


def _write(home: Path, outlines: list[Outline]) -> None:
    templates = _Templates(templates=tuple(sorted(outlines, key=lambda each: each.name.casefold())))
    write_file(home / FILE_NAME, templates.model_dump_json(indent=2, exclude_none=True).encode())
