"""Starting a review from the redline of two files."""

from pathlib import Path

from studio.artifact import Opener, Signature
from studio.files import read_file
from studio.records.base import now
from studio.review.review import Origin, Review, printable
from studio.store.store import Store

COMPARISON_AUTHOR = "Comparison"


def start_comparison(store: Store, old: Path, new: Path, opener: Opener, user: str) -> tuple[Review, list[str]]:
    """Gives the review, and what the lawyer should know about how the two were compared."""
    before, after = (opener(read_file(path), path.name) for path in (old, new))
    notices = after.redline(before, Signature(COMPARISON_AUTHOR, now()), keep_pending=False)
    name = printable(f"{new.stem[:80]} against {old.stem[:80]}{new.suffix}")
    origin = Origin(name, printable(str(new.resolve())), other_path=printable(str(old.resolve())))
    return Review.start(store, after.to_bytes(), origin, opener, user), notices
