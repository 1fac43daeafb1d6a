"""Opens a file's bytes as the artifact of its format."""

from native.docx.document import WordDocument
from studio.artifact import Artifact

FILE_PATTERNS = ("*.docx", "*.docm", "*.dotx", "*.dotm")


def open_artifact(data: bytes, name: str, token: str = "") -> Artifact:
    return WordDocument(data, name, token)
