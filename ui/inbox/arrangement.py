"""Which reviews the inbox shows, and in what order. No summary is parsed for it."""

from collections import Counter
from itertools import accumulate, chain
from typing import NamedTuple

from studio.review.summary import Shelf
from studio.store.listings import Listed

SHELF_NAMES: dict[Shelf | None, str] = {
    None: "All but archived",
    "to_review": "To review",
    "sent": "Sent",
    "approved": "Approved",
    "stopped": "Stopped",
    "archived": "Archived",
}
NO_MATTER = "Not in a matter"


class Heading(NamedTuple):
    matter: str
    size: int


class Arrangement:
    """The matter with the most pressing review leads, and so does that review within it."""

    def __init__(self, found: list[Listed], shelf: Shelf | None = None, matter: str | None = None) -> None:
        self.shelf_counts = Counter[str | None](each.shelf for each in found if matter in (None, each.matter))
        self.shelf_counts[None] = self.shelf_counts.total() - self.shelf_counts["archived"]
        shelved = [each for each in found if (each.shelf == shelf if shelf else each.shelf != "archived")]
        groups: dict[str, list[Listed]] = {}
        for each in sorted(shelved, key=_urgency):
            groups.setdefault(each.matter, []).append(each)
        self.matter_counts = Counter({name: len(group) for name, group in groups.items()})
        groups = {name: group for name, group in groups.items() if matter in (None, name)}
        self.reviews = list(chain.from_iterable(groups.values()))
        headings = [Heading(name, len(group)) for name, group in groups.items()]
        starts = accumulate((each.size for each in headings), initial=0)
        self.headings = dict(zip(starts, headings, strict=False)) if any(groups) else {}  # By the review below each.

    def index_of(self, review_id: str) -> int | None:
        return next((index for index, each in enumerate(self.reviews) if each.id == review_id), None)


def _urgency(review: Listed) -> int:
    return 0 if review.is_overdue or review.undelivered else 1 if review.is_new else 2 + (review.shelf != "to_review")
