"""How a decision moved positions in the text."""

from collections.abc import Iterator

from native.docx.index import source_of
from native.docx.names import Element
from studio.artifact import Hunk
from studio.content import Content


def moved_positions(old: Content, new: Content) -> list[Hunk]:
    """Exactly what was removed, found by following the XML elements that carry the text."""
    before, after = new.differing_from(old)
    unchanged = {each.source for each in before} & {each.source for each in after}

    def stretches(is_old: bool) -> Iterator[tuple[Element, int, int]]:
        for paragraph in before if is_old else after:
            source, position = source_of(paragraph), paragraph.start
            for text, leaf in () if source in unchanged else source.scan.pieces:
                yield leaf, position, (position := position + len(text))
            yield source.element, position, paragraph.end + 1

    survivors: dict[Element, list[tuple[int, int]]] = {}
    for element, start, end in stretches(is_old=False):
        survivors.setdefault(element, []).append((start, end))
    hunks = []
    old_at = new_at = before[0].start if before else 0
    for element, start, end in stretches(is_old=True):
        if survivors.get(element):
            new_start, new_end = survivors[element].pop(0)
            if new_start >= new_at and new_end - new_start == end - start:
                if (start, new_start) != (old_at, new_at):
                    hunks.append(Hunk(old_at, start, new_at, new_start))
                old_at, new_at = end, new_end
    old_end, new_end = (each[-1].end + 1 if each else 0 for each in (before, after))
    return [*hunks, Hunk(old_at, old_end, new_at, new_end)] if (old_at, new_at) != (old_end, new_end) else hunks
