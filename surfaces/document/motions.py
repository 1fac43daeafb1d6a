"""Where the keyboard takes the caret."""

from PySide6.QtCore import QPointF

from surfaces.document.canvas import Canvas
from surfaces.document.flow import Flow

_FAR = 10_000


def shown(flow: Flow, position: int, *, forwards: bool) -> int:
    """The nearest position in that direction that is on the page; past the last, the last."""
    first = flow.strip_of(position)
    for index in range(first, len(flow.strips)) if forwards else range(first, 0, -1):
        paragraphs = [each.paragraph for each in flow.arrangement(index).placed]
        for paragraph in paragraphs if forwards else reversed(paragraphs):
            if paragraph.end >= position if forwards else paragraph.start <= position:
                return min(max(position, paragraph.start), paragraph.end)
    found = flow.locate(position)
    return 0 if found is None else found[1].paragraph.end if forwards else found[1].paragraph.start


def stepped(flow: Flow, position: int, *, forwards: bool, by_word: bool) -> int:
    if (found := flow.locate(position)) is None:
        return position
    paragraph, layout, _ = found[1]
    offset = max(0, min(position, paragraph.end) - paragraph.start)
    return shown(flow, paragraph.start + layout.step(offset, forwards=forwards, by_word=by_word), forwards=forwards)


def moved(canvas: Canvas, caret: int, motion: str, column: float) -> int:
    """`column` is how far across the page the caret tries to stay."""
    flow = canvas.flow
    found, area = flow and flow.locate(caret), canvas.caret_area(caret)
    if flow is None or not found or area is None:
        return 0
    if motion in ("first", "last"):
        content, body = flow.content, flow.content.indexes_of(flow.content.body)
        edge = content.paragraphs[body[-1]].end if motion == "last" and body else content.body.start
        return shown(flow, edge, forwards=motion == "first")
    paragraph, layout, place = found[1]
    if motion in ("home", "end"):
        to_right = (motion == "end") != layout.look.right_to_left
        return paragraph.start + layout.offset_at(
            QPointF(_FAR if to_right else -_FAR, area[1].center().y() - place.top())
        )
    if motion == "paragraph_up":
        return (
            paragraph.start
            if caret > paragraph.start
            else flow.content.paragraph_at(shown(flow, caret - 1, forwards=False)).start
        )
    if motion == "paragraph_down":
        return shown(flow, paragraph.end + 1, forwards=True)
    if motion in ("page_up", "page_down"):
        on_screen = canvas.screen_area(caret)
        canvas.scroll_by(canvas.page_height * (0.9 if motion == "page_down" else -0.9))
        return canvas.position_at(on_screen.center() if on_screen else QPointF(0, canvas.viewport().height() / 2)) or 0
    if motion in ("up", "down"):
        return _next_line(canvas, flow, caret, 1 if motion == "down" else -1, column)
    forwards = motion.endswith("right") != layout.look.right_to_left
    return stepped(flow, caret, forwards=forwards, by_word=motion.startswith("word"))


def _next_line(canvas: Canvas, flow: Flow, caret: int, direction: int, column: float) -> int:
    """Probes a little further each time, until the nearest text is on another line."""
    start = canvas.caret_area(caret)
    assert start is not None
    index, y = start[0], start[1].bottom() if direction > 0 else start[1].top()
    while True:
        y += 4 * direction
        if not 0 <= y <= canvas.measure(index):
            index += direction
            if not 0 <= index < len(flow.strips):
                return caret
            y = 0 if direction > 0 else canvas.measure(index)
        position = canvas.position_in(index, QPointF(column, y)) if flow.arrangement(index).placed else None
        found = None if position is None else canvas.caret_area(position)
        if position is not None and found and (found[0], found[1].top()) != (start[0], start[1].top()):
            return position
