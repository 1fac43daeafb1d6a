"""Gives an OpenType font TrueType outlines, the only kind that a Word document can embed."""

import struct
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

# Points of the em square as complex numbers: one for a move or a straight line, and three for a cubic curve.
Contour = list[tuple[complex, ...]]

_TRUETYPE = b"\0\1\0\0"
_POSTSCRIPT_TABLES = (b"CFF ", b"VORG", b"DSIG")


def is_truetype(font: bytes) -> bool:
    return font.startswith(_TRUETYPE)


def is_postscript(font: bytes) -> bool:
    return font.startswith(b"OTTO")


def with_outlines(font: bytes, glyphs: Sequence[Sequence[Contour]]) -> bytes:
    """The tables that map, measure and shape the glyphs stay as they are."""
    tables = {tag: table for tag, table in _tables(font) if tag not in _POSTSCRIPT_TABLES}
    (em,) = struct.unpack_from(">H", tables[b"head"], 18)
    outlines = [[list(_points(contour, em)) for contour in glyph if len(contour) > 1] for glyph in glyphs]
    packed = [_padded(_glyph(each)) for each in outlines]
    most = max(sum(map(len, each)) for each in outlines), max(map(len, outlines))
    tables[b"glyf"] = b"".join(packed)
    tables[b"loca"] = struct.pack(f">{len(packed) + 1}I", *accumulate(map(len, packed), initial=0))
    tables[b"maxp"] = _TRUETYPE + struct.pack(">14H", len(packed), *most, 0, 0, 1, *[0] * 8)
    tables[b"head"] = tables[b"head"][:50] + struct.pack(">2h", 1, 0)  # The offsets in "loca" are long.
    return _file(tables)


def _tables(font: bytes) -> Iterator[tuple[bytes, bytes]]:
    (count,) = struct.unpack_from(">H", font, 4)
    for tag, _, start, length in struct.iter_unpack(">4s3I", font[12 : 12 + 16 * count]):
        yield tag, font[start : start + length]


def _points(contour: Contour, em: int) -> Iterator[tuple[int, int, bool]]:
    """Each with whether it is on the curve. Two quadratic curves stand for a cubic one."""
    here = 0j
    for *controls, end in contour:
        pulls = [here + (controls[0] - here) * 0.75, end + (controls[1] - end) * 0.75] if controls else []
        for at, point in enumerate([*pulls, end]):
            yield round(point.real * em), round(point.imag * em), at == len(pulls)
        here = end


def _glyph(contours: list[list[tuple[int, int, bool]]]) -> bytes:
    if not contours:
        return b""
    xs, ys, flags = zip(*(point for contour in contours for point in contour), strict=True)
    ends = [total - 1 for total in accumulate(map(len, contours))]
    steps = [after - before for axis in (xs, ys) for before, after in pairwise((0, *axis))]
    head = struct.pack(f">5h{len(ends) + 1}H", len(ends), min(xs), min(ys), max(xs), max(ys), *ends, 0)
    return head + bytes(flags) + struct.pack(f">{len(steps)}h", *steps)


def _file(tables: dict[bytes, bytes]) -> bytes:
    power = len(tables).bit_length() - 1
    directory = _TRUETYPE + struct.pack(">4H", len(tables), 16 << power, power, 16 * len(tables) - (16 << power))
    body = b""
    for tag, table in sorted(tables.items()):
        whole = _padded(table)
        checksum = sum(struct.unpack(f">{len(whole) // 4}I", whole)) % 2**32
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += whole
    return directory + body


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
