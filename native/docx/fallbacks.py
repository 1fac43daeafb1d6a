"""Word stores each text box twice. Edits are made to the first copy, and the second follows."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from native.docx.ids import renumber
from native.docx.names import ALTERNATIVES, FALLBACK, TEXT_BOX, Element, ancestor, child


def copy_to_fallbacks(boxes: Iterable[Element], ids: Iterator[str]) -> None:
    for box in sorted(boxes, key=lambda each: -len(list(each.iterancestors(TEXT_BOX)))):
        alternatives = ancestor(box, ALTERNATIVES)
        fallback = child(alternatives, FALLBACK)
        if alternatives is None or fallback is None or fallback is alternatives[0]:
            continue
        for first, second in zip(_outer_boxes(alternatives[0]), _outer_boxes(fallback), strict=False):
            if first is box:
                second[:] = [deepcopy(block) for block in box]
                renumber(second, ids)


def _outer_boxes(branch: Element) -> list[Element]:
    outside = ancestor(branch, TEXT_BOX)
    return [box for box in branch.iter(TEXT_BOX) if ancestor(box, TEXT_BOX) is outside]
