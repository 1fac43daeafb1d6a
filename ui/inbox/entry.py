"""What the inbox says about one review."""

from pathlib import PurePath
from typing import NamedTuple

from studio.errors import UserError
from studio.records.terms import Terms
from studio.review.summary import ReviewSummary
from studio.review.terms import labels_of
from studio.store.listings import Listed
from studio.wording import counted, when

_TONES = {"approved": "SUCCESS", "stopped": "DANGER", "sent": "NOTE", "archived": "MUTED"}


class Entry(NamedTuple):
    """Tones are names in the palette."""

    title: str
    status: str
    tone: str
    details: str
    labels: tuple[str, ...] = ()
    timing: str = ""
    timing_tone: str = "MUTED"
    is_new: bool = False

    @property
    def lines(self) -> list[str]:
        return [each for each in (self.title, self.status, *self.labels, self.timing, self.details) if each]


def entry_of(listed: Listed) -> Entry:
    try:
        review = ReviewSummary.read(listed.summary)
    except UserError:  # It keeps its place, so that it can still be opened or deleted.
        return Entry(f"Review {listed.id}", "Damaged", "DANGER", "Its entry in this list cannot be read.")
    details = (
        f"From {review.submitted_by}" if review.submitted_by else _folder(review),
        f"Waiting for {review.assigned_to}" if review.assigned_to and review.shelf == "to_review" else "",
        f"Round {review.round}" * (review.round > 1),
        f"Version {review.version}",
        when(review.updated_at),
    )
    return Entry(
        review.title,
        review.status,
        _TONES.get(review.shelf, "ACCENT"),
        "  ·  ".join(filter(None, details)),
        tuple(labels_of(Terms(governance=review.governance.but(matter=None)))),
        *_timing(review),
        is_new=bool(listed.is_new),
    )


def _folder(review: ReviewSummary) -> str:
    name = PurePath(review.source_path).parent.name
    return name and f"From the folder “{name}”"


def _timing(review: ReviewSummary) -> tuple[str, str]:
    due = f"{'Overdue since' if review.is_overdue else 'Due'} {when(review.expires_at)}" if review.expires_at else ""
    owed = review.undelivered - review.failed
    parts = (
        f"{counted(owed, 'item')} not yet delivered" if owed else "",
        f"{counted(review.failed, 'request')} not answered" if review.failed else "",
        "Reminded" * (review.is_reminded and not review.is_overdue),
        due,
    )
    tone = "DANGER" if review.is_overdue or review.undelivered else "CAUTION" if review.is_reminded else "MUTED"
    return "  ·  ".join(filter(None, parts)), tone
