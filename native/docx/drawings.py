"""Pictures, shapes and text boxes."""

from collections.abc import Callable

from native.docx.names import FALLBACK, TEXT_BOX, WP, A, Element, R, V, W, child, integer, points
from studio.looks import Align, Picture

_EMU_PER_POINT = 12700
_PAST_THE_MIDDLE = 260
_KINDS = {"chart": "Chart", "diagram": "Diagram", "wordprocessingInk": "Ink"}


def text_boxes(drawing: Element) -> list[Element]:
    """The outermost text boxes in a drawing, each once."""
    return [
        box
        for box in drawing.iter(TEXT_BOX)
        if next(each for each in box.iterancestors() if each is drawing or each.tag in (TEXT_BOX, FALLBACK)) is drawing
    ]


def size(drawing: Element) -> tuple[float, float]:
    if (extent := next(drawing.iter(WP + "extent"), None)) is not None:
        return points(extent.get("cx"), _EMU_PER_POINT), points(extent.get("cy"), _EMU_PER_POINT)
    css = next((shape.get("style", "") for shape in drawing.iter(V + "*") if shape.get("style")), "")
    rules = {name.strip(): length.strip() for name, _, length in (rule.partition(":") for rule in css.split(";"))}
    return points(rules.get("width"), 4 / 3), points(rules.get("height"), 4 / 3)


def picture(drawing: Element, load: Callable[[str], bytes]) -> Picture | None:
    """None for a text box, whose text is shown as blocks of its own."""
    if text_boxes(drawing):
        return None
    width, height = size(drawing)
    image = next(drawing.iter(A + "blip", V + "imagedata"), None)
    crop = next(drawing.iter(A + "srcRect"), None)
    left, top, right, bottom = (0 if crop is None else max(0, integer(crop.get(side))) / 100_000 for side in "ltrb")
    return Picture(
        max(width, 1),
        max(height, 1),
        describe(drawing),
        b"" if image is None else load(image.get(R + "embed") or image.get(R + "id") or ""),
        (left, top, right, bottom),
        _floating_side(drawing),
    )


def _floating_side(drawing: Element) -> Align | None:
    if (position := child(drawing, WP + "anchor", WP + "positionH")) is None:
        return None
    offset = points(position.findtext(WP + "posOffset"), _EMU_PER_POINT)
    sides: dict[str | None, Align] = {"center": "center", "right": "right"}
    return sides.get(position.findtext(WP + "align"), "right" if offset > _PAST_THE_MIDDLE else "left")


def describe(drawing: Element) -> str:
    if next(drawing.iter(V + "textpath"), None) is not None:
        words = [each.get("string") for each in drawing.iter(V + "textpath") if each.get("string")]
        return f"Watermark: {words[0]}" if words else "Watermark"
    if drawing.tag == W + "object":
        return "Embedded file"
    if next(drawing.iter(TEXT_BOX), None) is not None:
        return "Text box"
    if next(drawing.iter(A + "blip", V + "imagedata"), None) is not None:
        return "Picture"
    data = next(drawing.iter(A + "graphicData"), None)
    return _KINDS.get("" if data is None else data.get("uri", "").rpartition("/")[2], "Shape")
