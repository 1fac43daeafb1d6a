"""Qt's fonts and formats for a look."""

from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QTextCharFormat

import resources
from studio.looks import TextLook
from surfaces import palette

# Qt rounds font sizes to whole pixels, so text is laid out this much larger than its size in points and
# scaled when painted. Lines then break in the same places at every zoom.
FINE = 4

# Free fonts with the same widths as Word's.
_STAND_INS = {
    "calibri": "Carlito",
    "calibri light": "Carlito",
    "aptos": "Carlito",
    "cambria": "Caladea",
    "arial": "Liberation Sans",
    "times new roman": "Liberation Serif",
    "courier new": "Liberation Mono",
}
_SERIF_WORDS = ("times", "roman", "georgia", "garamond", "book", "century", "palatino", "cambria", "serif", "song")
_ALIGNMENTS = {
    1: QTextCharFormat.VerticalAlignment.AlignSuperScript,
    -1: QTextCharFormat.VerticalAlignment.AlignSubScript,
}


@lru_cache(maxsize=256)
def families(family: str) -> list[str]:
    """The family, then what stands in for it. A bundled font is loaded only if the system has neither."""
    name = family.lower()
    is_serif = any(word in name for word in _SERIF_WORDS) and "sans" not in name
    nearest = family if name in _STAND_INS else "Times New Roman" if is_serif else "Arial"
    found = [each for each in dict.fromkeys((family, nearest, _STAND_INS[nearest.lower()])) if each]
    if not any(map(QFontDatabase.hasFamily, found)):
        for path in (resources.FOLDER / "fonts").glob(f"{found[-1].replace(' ', '')}-*.ttf"):
            QFontDatabase.addApplicationFont(str(path))
    return found


@lru_cache(maxsize=1024)
def font(look: TextLook) -> QFont:
    result = QFont(families(look.family))
    result.setPixelSize(max(1, round(look.size * FINE)))
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setKerning(False)  # Word does not kern unless asked.
    result.setBold(look.bold)
    result.setItalic(look.italic)
    result.setUnderline(look.underline)
    result.setStrikeOut(look.strike)
    if look.spacing:
        result.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, look.spacing * FINE)
    return result


@lru_cache(maxsize=1024)
def metrics(look: TextLook) -> QFontMetricsF:
    return QFontMetricsF(font(look))


@lru_cache(maxsize=1024)
def text_format(look: TextLook) -> QTextCharFormat:
    result = QTextCharFormat()
    result.setFont(font(look))
    result.setForeground(QColor(palette.MUTED) if look.hidden else palette.on_paper(look.colour))
    if look.background:
        result.setBackground(palette.on_paper(look.background))
    if look.raised:
        result.setVerticalAlignment(_ALIGNMENTS[look.raised])
    if look.hidden:
        result.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    return result


def gap_format(look: TextLook, character: str, width: float) -> QTextCharFormat:
    """Makes one character invisible and exactly so wide, to hold the place of a tab or a picture."""
    plain = TextLook(look.family, look.size, background=look.background)
    result = QTextCharFormat(text_format(plain))
    result.setForeground(QColor(0, 0, 0, 0))
    result.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    result.setFontLetterSpacing(width - metrics(plain).horizontalAdvance(character))
    return result


def is_dark(colour: str) -> bool:
    shade = QColor(colour)
    return bool(colour) and 0.299 * shade.red() + 0.587 * shade.green() + 0.114 * shade.blue() < 110
