"""The words of a file that is only there to be read."""

import multiprocessing

from charset_normalizer import from_bytes

from native.formats import open_artifact
from studio.errors import UserError
from studio.plain_text import lines

_PATIENCE_SECONDS = 60


def text_of(data: bytes, name: str) -> str:
    if b"%PDF-" in data[:1024]:
        return _in_another_process(data, name)
    if data.startswith(b"PK"):
        artifact = open_artifact(data, name)
        artifact.settle(accept=True)
        return "\n".join(lines(artifact.content))
    if (decoded := from_bytes(data).best()) is None:
        raise UserError(f"“{name}” is not text, a Word document or a PDF, so it cannot be shown here. Save a copy.")
    return str(decoded)


def _in_another_process(data: bytes, name: str) -> str:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            pages = pool.apply_async(_page_texts, (data,)).get(_PATIENCE_SECONDS)
        except multiprocessing.TimeoutError:
            pages = None
    if pages is None:
        raise UserError(f"“{name}” is damaged or has a password, so it cannot be shown here. Save a copy.")
    if not any(map(str.strip, pages)):
        raise UserError(f"“{name}” has no text, as happens with a scan. Save a copy to look at it.")
    return "\n".join(f"— Page {number} —\n{text}" for number, text in enumerate(pages, 1))


def _page_texts(data: bytes) -> list[str] | None:
    from native.pdf.file import page_texts  # The library is loaded in that process only.

    return page_texts(data)
