"""The user's own files are never written to."""

from pathlib import Path

from studio.errors import UserError
from studio.files import check_folder, same_file
from studio.review.review import Review
from studio.store import listings


def check_destination(review: Review, destination: Path) -> None:
    check_folder(destination.absolute().parent, review.log.store.folder)
    originals = {*review.state.user_paths, *listings.source_paths(review.log.store)}
    if any(same_file(destination, Path(original)) for original in originals if original):
        raise UserError(f"“{destination.name}” is an original, which is never changed. Choose another name.")
