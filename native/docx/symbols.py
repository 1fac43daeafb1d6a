"""Unicode for characters that Word stores as positions in a symbol font."""

_SYMBOL = dict(zip(b"abgdezhqiklmnxoprstufcyw", "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_SYMBOL |= dict(zip(b"ABGDEZHQIKLMNXOPRSTUFCYW", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", strict=True))
_SYMBOL |= {0x2D: "−", 0xA3: "≤", 0xA5: "∞", 0xA8: "♦", 0xAE: "→", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×"}
_SYMBOL |= {0xB7: "•", 0xB8: "÷", 0xB9: "≠", 0xBB: "≈", 0xBE: "—", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√"}
_SYMBOL |= {0xDE: "⇒", 0xE2: "®", 0xE3: "©", 0xE4: "™", 0xE5: "∑"}
_WINGDINGS = {0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "❑", 0x72: "❒", 0x75: "◆", 0x76: "❖", 0x78: "☒"}
_WINGDINGS |= {0x9F: "•", 0xA7: "▪", 0xA8: "☐", 0xD8: "➢", 0xE0: "→", 0xE8: "➔", 0xFB: "✗", 0xFC: "✓"}
_WINGDINGS |= {0xFD: "☒", 0xFE: "☑"}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings 2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐", 0x2A: "☐"},
    "wingdings 3": {},
    "webdings": {},
}
_PRIVATE_USE = range(0xF000, 0xF100)


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(code: int, font: str) -> str:
    table = _FONTS.get(font.lower())
    if code in _PRIVATE_USE:
        code -= _PRIVATE_USE.start
    elif code > 0xFF:
        return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
    if code < 0x20:
        return " "
    if table is None or (table is _SYMBOL and code < 0x40 and code not in table):
        return bytes([code]).decode("cp1252", "replace")
    return table.get(code, " " if code == 0x20 else "•")


def from_font(text: str, font: str) -> str:
    if not is_symbol_font(font):
        return text
    return "".join(character if character.isspace() else symbol(ord(character), font) for character in text)
