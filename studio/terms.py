"""A document's defined terms: where each is defined, and where it is used."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from studio.content import Content, Paragraph, Range

_QUOTED = r"[“\"‘]([A-Z0-9][^“”\"\n]{0,58}?)[,.]?[”\"’]"
_MEANS = r"(?:shall |will )?(?:means?|ha(?:s|ve) the (?:same )?meanings?|includes?|refers? to|(?:is|are|as) defined)\b"
_BY_VERB = re.compile(rf"{_QUOTED}(?: (?:or|and) {_QUOTED})?\s*(?:[:–—]\s|,?\s{_MEANS})")
_IN_BRACKETS = re.compile(
    rf"(?:\(|\b(?:the|an?|each|together|collectively|or|and|as|this),? ){_QUOTED}(?=[^()]{{0,80}}\))"
)
_UNQUOTED = re.compile(r"\s*([A-Z][\w’'&/-]*(?: (?:[A-Z][\w’'&/-]*|of|and|in|for)){0,5}):?\s+means\b")
_ALONE = re.compile(rf"\s*{_QUOTED}:?\s*")  # The first cell of a row in a table of definitions.
_OPENS_MEANING = re.compile(rf"\s*{_MEANS}")
ORGANISATION = re.compile(r"\b(?:Limited|Ltd|LLP|LLC|L\.L\.C|plc|PLC|Inc|Corp(?:oration)?|GmbH|S\.A|B\.V|N\.V|Pty)\b")
_LONGEST_DEFINITION = 15  # Paragraphs.


class Definition(NamedTuple):
    term: str
    first: int  # The ids of its first and last paragraphs.
    last: int
    stands_alone: bool
    is_party: bool

    def where(self, content: Content) -> Range | None:
        if self.first not in content.order or self.last not in content.order:
            return None
        return content.paragraphs[content.order[self.first]].start, content.paragraphs[content.order[self.last]].end


def defined_in(paragraph: Paragraph) -> list[tuple[str, bool]]:
    """Each term, and whether the paragraph is about nothing else."""
    text = paragraph.text
    if not ("“" in text or '"' in text or "‘" in text or "means" in text):
        return []
    text = paragraph.final_text or text  # A definition that is being deleted still defines.
    if found := _ALONE.fullmatch(text) or _UNQUOTED.match(text):
        return [(found[1], True)]
    terms = [(term, each.start() < 12) for each in _BY_VERB.finditer(text) for term in each.groups() if term]
    return terms + [(each[1], False) for each in _IN_BRACKETS.finditer(text)]


def opens_meaning(paragraph: Paragraph) -> bool:
    return _OPENS_MEANING.match(paragraph.text) is not None


class Glossary:
    def __init__(self, content: Content) -> None:
        self.definitions: dict[str, Definition] = {}
        for definition in _definitions(content.paragraphs.unshifted):
            self.definitions.setdefault(definition.term, definition)

    def uses(self, text: str) -> Iterator[tuple[Range, Definition]]:
        for found in self._pattern.finditer(text) if self.definitions else ():
            yield found.span(), self._spellings[found[1]]

    def defined_at(self, content: Content, position: int) -> bool:
        """Whether a position is within a definition that has its paragraphs to itself."""
        at = content.index_at(position)
        for paragraph in content.paragraphs.unshifted[max(0, at - _LONGEST_DEFINITION) : at + 1]:
            if (last := self._extents.get(paragraph.id)) and content.order.get(last, -1) >= at:
                return True
        return False

    @cached_property
    def _extents(self) -> dict[int, int]:
        return {each.first: each.last for each in self.definitions.values() if each.stands_alone}

    @cached_property
    def _spellings(self) -> dict[str, Definition]:
        singular = {term.removesuffix("s"): each for term, each in self.definitions.items() if len(term) > 3}
        plural = {f"{term[:-1]}ies": each for term, each in self.definitions.items() if term.endswith("y")}
        return singular | plural | self.definitions

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        terms = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?=[A-Z0-9])({terms})(?:e?s)?(?!\w)")


def _definitions(paragraphs: list[Paragraph]) -> Iterator[Definition]:
    found = {at: terms for at, each in enumerate(paragraphs) if (terms := defined_in(each))}
    for at, (name, meaning) in enumerate(pairwise(paragraphs)):
        if 1 < len(name.text) < 60 and at not in found and name.text[0].isupper() and opens_meaning(meaning):
            found[at] = [(name.final_text.strip(" :"), True)]
    for at, terms in sorted(found.items()):
        paragraph, last = paragraphs[at], at
        # A term on its own is followed by its meaning, and a meaning that ends in a colon by its limbs.
        goes_on = any(is_about and len(paragraph.final_text) < len(term) + 6 for term, is_about in terms)
        has_limbs = False
        while last + 1 < min(len(paragraphs), at + _LONGEST_DEFINITION) and last + 1 not in found:
            has_limbs = has_limbs or paragraphs[last].text.rstrip().endswith((":", "—", "-"))
            following = paragraphs[last + 1]
            is_limb = following.list_level > paragraph.list_level or following.text.lstrip().startswith("(")
            if not (goes_on and last == at) and not (has_limbs and is_limb):
                break
            last += 1
        for term, is_about in terms:
            is_party = not is_about and ORGANISATION.search(paragraph.text.partition(term)[0][-240:]) is not None
            if term.strip():
                yield Definition(
                    term.strip(), paragraph.id, paragraphs[last if is_about else at].id, is_about, is_party
                )
