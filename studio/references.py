"""Where a note's mark, a cross-reference or a defined term leads."""

import re
from itertools import takewhile
from typing import NamedTuple

from studio.content import Content, Paragraph, Range
from studio.terms import Glossary

_NUMBER = r"\d+[A-Z]?(?:\.\d+)*(?: ?\(\w{1,5}\))*"
CROSS_REFERENCE = re.compile(
    rf"(?:\b(?P<word>(?:sub-?)?(?:clause|section|paragraph|article))s?\s|§+\s?)(?P<number>{_NUMBER})"
    rf"(?P<more>(?:(?:,| and| or| to) {_NUMBER})*)"
    r"|\b(?P<division>(?:schedule|annex|appendix|exhibit|part)\s(?-i:\d+[A-Z]?|[A-Z]|[IVX]+))\b",
    re.IGNORECASE,
)
_OF_ANOTHER_DOCUMENT = re.compile(
    r"\s(?:\([^)]*\)\s)?(?:of|to|in)\s(?!this|these|the Agreement|Schedule|Part|Annex)(?:the\s)?[A-Z]"
)
_IN_DIVISION = re.compile(r"\s(?:\([^)]*\)\s)?of\s((?:Schedule|Annex|Appendix|Exhibit)\s\w+)")
_CONTENTS_LINE = re.compile(r"\t\d+\s*$")


class Reference(NamedTuple):
    where: Range
    target: Range
    title: str
    is_link: bool  # The file itself makes it one, so its words are not there to be edited.


def reference_at(content: Content, glossary: Glossary, position: int) -> Reference | None:
    if not content.paragraphs:
        return None
    paragraph = content.paragraph_at(position)
    offset = position - paragraph.start
    for link in paragraph.source.links():
        if link.start <= offset < link.end and (target := content.targets.get(link.target)) in content.order:
            where = paragraph.start + link.start, paragraph.start + link.end
            return _to_paragraph(content, where, content.paragraphs[content.order[target or 0]], is_link=True)
    text, positions = paragraph.final_text, paragraph.final_offsets()
    at = next((index for index, each in enumerate(positions) if each == offset), -1)

    def placed(start: int, end: int) -> Range:
        return paragraph.start + positions[start], paragraph.start + positions[end - 1] + 1

    for found in CROSS_REFERENCE.finditer(text):
        if found.start() <= at < found.end() and not _OF_ANOTHER_DOCUMENT.match(text, found.end()):
            further = (
                each for each in re.finditer(_NUMBER, text[: found.end()]) if found.end("number") <= each.start() <= at
            )
            number = next(reversed(list(further)), None) if found["number"] else None
            division = _IN_DIVISION.match(text, found.end())
            if division and (heading := find_clause(content, division[1])):
                cited = find_clause(
                    content, number[0] if number else found["number"] or found["division"], after=heading.start
                )
            elif found["word"] and found["word"].lower().endswith("paragraph"):
                cited = find_clause(
                    content, number[0] if number else found["number"], after=_division_start(content, position)
                )
            else:
                cited = find_clause(content, number[0] if number else found["number"] or found["division"])
            if cited and cited.start != paragraph.start:
                return _to_paragraph(content, placed(*(number or found).span()), cited, is_link=False)
    for (start, end), definition in glossary.uses(text):
        if start <= at < end and (meaning := definition.where(content)) and not meaning[0] <= position <= meaning[1]:
            return Reference(placed(start, end), meaning, f"“{definition.term}”", is_link=False)
    return None


def mark_of_note(content: Content, position: int) -> Reference | None:
    """From within a note, where it is cited."""
    story = content.story_at(position)
    for at, paragraph in enumerate(content.paragraphs.unshifted if "note" in story.kind else ()):
        for link in paragraph.source.links() if paragraph.inlines else ():
            target = content.order.get(content.targets.get(link.target, 0))
            if target is not None and content.story_at(content.paragraphs.starts[target]).id == story.id:
                mark = content.paragraphs.starts[at] + link.start
                return Reference((position, position), (mark, mark + 1), content.place(mark), is_link=False)
    return None


def find_clause(content: Content, name: str, *, after: int = 0) -> Paragraph | None:
    """By its number, such as "7.2(a)", or by a heading such as "Schedule 2". The first, if numbering starts again."""
    wanted, paragraphs = _bare(name), content.paragraphs
    first = content.index_at(after)
    if re.match(r"[a-z]{4}", wanted) and not re.match(r"clause|section|paragraph|article", wanted):
        found = (
            at for at in content.indexes_of(content.body) if at >= first and _heads(paragraphs.unshifted[at], name)
        )
    else:
        wanted, clauses = _unnamed(wanted), [each.text for each in content.clauses()]
        names = {each for each in set(clauses) if each and _unnamed(_bare(each)) == wanted}
        found = (
            at
            for at in range(first, len(clauses))
            if clauses[at] in names and not _CONTENTS_LINE.search(paragraphs.unshifted[at].text)
        )
    at = next(found, None)
    return None if at is None else paragraphs[at]


def clause_range(content: Content, name: str) -> Range | None:
    """With its limbs."""
    paragraph = find_clause(content, name)
    if paragraph is None:
        return None
    return paragraph.start, content.paragraphs[_last_limb(content, content.order[paragraph.id])].end


def _last_limb(content: Content, at: int, most: int = 10_000) -> int:
    own, *following = (
        each.text for each in content.clauses()[at : min(at + most, content.indexes_of(content.body).stop)]
    )
    return at + sum(1 for _ in takewhile(re.compile(rf"{re.escape(own)}(?:$|[.(])").match, following))


def _bare(name: str) -> str:
    return "".join(name.lower().split()).rstrip(".")


def _unnamed(name: str) -> str:
    return re.sub(r"^(?:clause|section|paragraph|article|§)", "", name)


def _heads(paragraph: Paragraph, name: str) -> bool:
    if len(paragraph.text) > 160 or _CONTENTS_LINE.search(paragraph.text):
        return False
    words = f"{paragraph.label} {paragraph.text}".lower().split()[:2]
    return [each.rstrip(":.–-") for each in words] == name.lower().split() and not paragraph.text.endswith((".", ";"))


def _division_start(content: Content, position: int) -> int:
    """Where the numbering that a position is under began."""
    clauses = content.clauses()
    for at in range(content.index_at(position), 0, -1):
        if clauses[at].text == "1" != clauses[at - 1].text:
            return content.paragraphs.starts[at]
    return 0


def _to_paragraph(content: Content, where: Range, paragraph: Paragraph, *, is_link: bool) -> Reference:
    """With the rest of a note, or the limbs of a clause."""
    story, at = content.story_at(paragraph.start), content.order[paragraph.id]
    if story.kind != "body":
        indexes = content.indexes_of(story)
        return Reference(where, (story.start, content.paragraphs[indexes[-1]].end), story.name, is_link)
    last = _last_limb(content, at, 12)
    return Reference(where, (paragraph.start, content.paragraphs[last].end), content.place(paragraph.start), is_link)
