"""Opens a file's bytes as the artifact of its format."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from native.docx.document import WordDocument
from studio.artifact import Artifact

if TYPE_CHECKING:  # The document commands start without the store.
    from studio.issues_list import Issue

FILE_PATTERNS = ("*.docx", "*.docm", "*.dotx", "*.dotm")


def open_artifact(data: bytes, name: str, token: str = "") -> Artifact:
    return WordDocument(data, name, token)


def tabulate_issues(title: str, issues: Sequence["Issue"]) -> bytes:
    from native.docx.issues_table import issues_table  # python-docx is slow to import.

    return issues_table(title, issues)
