"""The wording of the notice about right-to-left text that may be printed in the wrong order."""

from collections.abc import Sequence

from studio.typesetting import DIRECTION_MARKS
from studio.wording import counted

_QUOTED_WORDS = 4


def notice(paragraphs: Sequence[str]) -> str:
    opening = " ".join(paragraphs[0].translate(dict.fromkeys(map(ord, DIRECTION_MARKS))).split()[:_QUOTED_WORDS])
    told = f"Words and figures may be in the wrong order in {counted(len(paragraphs), 'paragraph')} "
    told += f"with right-to-left text. {'It' if len(paragraphs) == 1 else 'The first'} begins “{opening}”. "
    return told + "Check against the Review view, or print the document from Word."
