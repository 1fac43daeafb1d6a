"""What came back: the difference between a document that was handed out and the one that returned."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sized
from dataclasses import dataclass

from studio.anchors import map_range
from studio.artifact import Hunk
from studio.content import Change, ChangeKind, Comment, Content, MarkKind, Range, Thread
from studio.diff import text_differences
from studio.wording import counted


@dataclass(frozen=True)
class Returned:
    tracked: list[Change]  # New, placed in the returned document.
    untracked: list[Change]  # Likewise.
    accepted: list[Change]  # Placed in the document that was handed out.
    rejected: list[Change]
    gone: list[Change]  # Changes with no text of their own, so that how they were decided cannot be told.
    new_comments: list[tuple[Thread, Comment]]
    removed_comments: list[Comment]
    resolved: list[Thread]

    def summary(self) -> str:
        counts: list[tuple[Sized, str, str]] = [
            (self.tracked, "tracked change", ""),
            (self.untracked, "edit", " made without tracking"),
            (self.accepted, "change", " accepted"),
            (self.rejected, "change", " rejected"),
            (self.gone, "formatting change", " no longer pending"),
            (self.new_comments, "new comment", ""),
            (self.removed_comments, "comment", " removed"),
            (self.resolved, "comment", " resolved"),
        ]
        parts = [counted(len(items), noun) + rest for items, noun, rest in counts if items]
        return " · ".join(parts) or "no change to the wording or comments"


class _Reading:
    """A document's text with some stretches left out."""

    def __init__(self, content: Content, omitted: Iterable[Range]) -> None:
        self.hunks: list[Hunk] = []
        kept, at, size = [], 0, 0
        for start, end in sorted(omitted):
            if end > (start := max(start, at)):
                kept.append(content.text[at:start])
                size += start - at
                self.hunks.append(Hunk(start, end, size, size))
                at = end
        self.text = "".join([*kept, content.text[at:]])
        self._back = [Hunk(each.new_start, each.new_end, each.old_start, each.old_end) for each in self.hunks]
        self._content = content

    def original(self, where: Range) -> Range:
        return map_range(where, self._back)[0]

    def plain(self, where: Range) -> str:
        start, end = self.original(where)
        pieces = []
        for hunk in self.hunks[bisect_right(self.hunks, start, key=lambda hunk: hunk.old_end) :]:
            if hunk.old_start >= end:
                break
            pieces.append(self._content.plain(start, hunk.old_start))
            start = hunk.old_end
        return "".join([*pieces, self._content.plain(start, end)])


def _marked(content: Content, kind: MarkKind, within: Iterable[Change] | None = None) -> list[Range]:
    if within is None:
        spans: list[tuple[Range, str | None]] = [((0, len(content.text)), None)]
    else:
        spans = [(where, change.author) for change in within for where in change.ranges]
    return [
        (paragraph.start + mark.start, paragraph.start + mark.end)
        for (start, end), author in spans
        for paragraph in content.paragraphs_between(start, end)
        for mark in paragraph.marks
        if mark.kind == kind and author in (None, mark.author) and start <= paragraph.start + mark.start < end
    ]


def _not_in(changes: list[Change], others: list[Change]) -> list[Change]:
    """Editors renumber ids and round dates, so a change is known by its author and its words."""

    def identity(change: Change) -> tuple[str, str, str]:
        return change.author, change.before, change.after

    available = Counter(map(identity, others))
    missing = []
    for change in changes:
        available[identity(change)] -= 1
        if available[identity(change)] < 0:
            missing.append(change)
    return missing


def _touches(change: Change, reading: _Reading, hunks: list[Hunk]) -> bool:
    for where in change.ranges:
        start, end = map_range(where, reading.hunks)[0]
        nearest = bisect_left(hunks, start, key=lambda hunk: hunk.old_end)
        if nearest < len(hunks) and hunks[nearest].old_start <= end:
            return True
    return False


def compare_return(sent: Content, back: Content) -> Returned:
    vanished = _not_in(sent.changes, back.changes)
    worded = [change for change in vanished if change.before or change.after]

    # With every pending change rejected, tracked editing leaves the text as it was. What differs was
    # either accepted or typed with tracking off.
    base_back = _Reading(back, _marked(back, "inserted"))
    base_sent = _Reading(sent, _marked(sent, "inserted"))
    hunks = text_differences(base_sent.text, base_back.text)
    accepted = [change for change in worded if _touches(change, base_sent, hunks)]
    if accepted:
        still_out = set(_marked(sent, "inserted")) - set(_marked(sent, "inserted", accepted))
        base_sent = _Reading(sent, [*still_out, *_marked(sent, "deleted", accepted)])
        hunks = text_differences(base_sent.text, base_back.text)
    accepted_ids = {change.id for change in accepted}

    known = Counter((each.author, each.text) for thread in sent.threads for each in thread.comments)
    present = Counter((each.author, each.text) for thread in back.threads for each in thread.comments)
    added, removed = present - known, known - present
    were_open = {(each.comments[0].author, each.comments[0].text) for each in sent.threads if not each.resolved}
    return Returned(
        tracked=_not_in(back.changes, sent.changes),
        untracked=[_untracked(number, hunk, base_sent, base_back) for number, hunk in enumerate(hunks, 1)],
        accepted=accepted,
        rejected=[change for change in worded if change.id not in accepted_ids],
        gone=[change for change in vanished if not (change.before or change.after)],
        new_comments=[(t, c) for t in back.threads for c in t.comments if (c.author, c.text) in added],
        removed_comments=[c for t in sent.threads for c in t.comments if (c.author, c.text) in removed],
        resolved=[t for t in back.threads if t.resolved and (t.comments[0].author, t.comments[0].text) in were_open],
    )


def _untracked(number: int, hunk: Hunk, sent: _Reading, back: _Reading) -> Change:
    before, after = sent.plain((hunk.old_start, hunk.old_end)), back.plain((hunk.new_start, hunk.new_end))
    kind: ChangeKind = "replace_text" if before and after else "insert_text" if after else "delete_text"
    return Change(
        f"untracked-{number}", kind, "", None, (back.original((hunk.new_start, hunk.new_end)),), before, after
    )
