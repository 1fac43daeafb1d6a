"""List definitions, and counting through them as Word does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from native.docx.names import PPR, RPR, VAL, Element, W, child, integer, is_on, value
from native.docx.number_formats import format_number
from native.docx.properties import read_properties
from native.docx.styles import Styles
from native.docx.symbols import from_font

LEVELS = 9
_PLACEHOLDER = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 255

Template = tuple[str, list[tuple[int, str]]]  # For `str.format`, with the level and format of each number in it.


@dataclass(frozen=True, slots=True)
class Level:
    start: int = 1
    format: str = "decimal"
    pattern: str = ""
    legal: bool = False
    restart_after: int = LEVELS  # Restarts after any level shallower than this.
    style: str = ""
    element: Element | None = None


@dataclass(eq=False)
class List:
    """One `w:num`. Lists with the same key share their counters, so that one continues another."""

    key: str
    levels: list[Level]
    restarts: frozenset[int] = frozenset()
    id: int = 0
    abstract_id: int = -1  # Where its levels are defined.
    rank: int = 0  # Among the lists that share its key.
    templates: dict[int, Template] = field(default_factory=dict, init=False)


class ListItem(NamedTuple):
    list: List
    level: int


def _built_in(name: str, formats: str, patterns: str) -> List:
    kinds = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
    levels = zip(formats, patterns.split(), strict=True)
    return List(name, [Level(format=kinds[kind], pattern=pattern) for kind, pattern in levels])


# The lists that a LISTNUM field can name without the file defining them.
_LEGAL_PATTERNS = " ".join("".join(f"%{n + 1}." for n in range(depth + 1)) for depth in range(LEVELS))
_BUILT_IN = {
    "numberdefault": _built_in("numberdefault", "1ai1ai1ai", "%1) %2) %3) (%4) (%5) (%6) %7. %8. %9."),
    "outlinedefault": _built_in("outlinedefault", "IA1a1aiai", "%1. %2. %3. %4) (%5) (%6) (%7) (%8) (%9)"),
    "legaldefault": _built_in("legaldefault", "1" * LEVELS, _LEGAL_PATTERNS),
}


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._abstracts: dict[int, Element] = {}
        self._instances: dict[int, Element] = {}
        self._lists: dict[int, List | None] = {}
        self._abstract_lists: dict[int, List] = {}
        self._ranks: defaultdict[int, Iterator[int]] = defaultdict(count)
        self._items: dict[tuple[str, str | None, str | None], ListItem | None] = {}
        if root is not None:
            self._abstracts = {integer(each.get(W + "abstractNumId")): each for each in root.iter(W + "abstractNum")}
            self._instances = {integer(each.get(W + "numId")): each for each in root.iterchildren(W + "num")}

    def item(self, direct: Element | None, style_id: str) -> ListItem | None:
        """The list and level of a paragraph with this `numPr` and this style."""
        own: dict[object, str] = {} if direct is None else {each.tag: each.get(VAL, "") for each in direct}
        key = style_id, own.get(W + "numId"), own.get(W + "ilvl")
        if key not in self._items:
            self._items[key] = self._item(*key)
        return self._items[key]

    def _item(self, style_id: str, own_id: str | None, own_level: str | None) -> ListItem | None:
        inherited = self._styles.get(style_id).paragraph
        list_id = integer(own_id, integer(inherited.get("numPr.numId")))
        written = inherited.get("numPr.ilvl") if own_level is None else own_level
        level = None if written is None else integer(written)
        found = self.by_id(list_id)
        if found is None:
            return None
        if level is None:
            linked = [each.style for each in found.levels]
            level = next((linked.index(each) for each in self._styles.lineage(style_id) if each in linked), 0)
        return ListItem(found, level) if 0 <= level < LEVELS else None

    def named(self, name: str) -> List:
        for abstract_id, abstract in self._abstracts.items():
            if (value(abstract, W + "name") or "").lower() == name.lower():
                return self._abstract_list(abstract_id)
        return _BUILT_IN.get(name.lower(), _BUILT_IN["numberdefault"])

    def abstract(self, numbered: List) -> Element:
        return self._abstracts[numbered.abstract_id]

    def instance(self, numbered: List) -> Element:
        return self._instances[numbered.id]

    def by_id(self, list_id: int) -> List | None:
        if list_id not in self._lists:
            self._lists[list_id] = self._read_list(list_id) if list_id else None
        return self._lists[list_id]

    def _read_list(self, list_id: int) -> List | None:
        own_id = abstract_id = self._abstract_of(list_id)
        if link := value(self._abstracts.get(abstract_id), W + "numStyleLink"):
            abstract_id = self._abstract_of(integer(self._styles.get(link).paragraph.get("numPr.numId")))
        if abstract_id not in self._abstracts:
            return None
        base = self._abstract_list(abstract_id)
        levels, restarts = list(base.levels), set()
        for override in self._instances[list_id].iterchildren(W + "lvlOverride"):
            depth = integer(override.get(W + "ilvl"))
            if not 0 <= depth < LEVELS:
                continue
            if (definition := child(override, W + "lvl")) is not None:
                levels[depth] = _level(definition, levels[depth].start)
            if (start := value(override, W + "startOverride")) is not None:
                levels[depth] = replace(levels[depth], start=integer(start))
                restarts.add(depth)
        # Lists that borrow their levels from one list style still count apart.
        return List(str(own_id), levels, frozenset(restarts), list_id, abstract_id, next(self._ranks[own_id]))

    def _abstract_of(self, list_id: int) -> int:
        return integer(value(self._instances.get(list_id), W + "abstractNumId"), -1)

    def _abstract_list(self, abstract_id: int) -> List:
        if abstract_id not in self._abstract_lists:
            defined = {integer(each.get(W + "ilvl")): each for each in self._abstracts[abstract_id].iter(W + "lvl")}
            levels = [_level(defined[depth], 0) if depth in defined else Level() for depth in range(LEVELS)]
            self._abstract_lists[abstract_id] = List(str(abstract_id), levels)
        return self._abstract_lists[abstract_id]


def _level(element: Element, default_start: int) -> Level:
    # A custom format comes wrapped in alternatives, of which the first is the real one.
    declared = next(element.iter(W + "numFmt"), None)
    kind = "decimal" if declared is None else declared.get(W + "format") or declared.get(VAL, "decimal")
    pattern = (value(element, W + "lvlText") or "")[:_LONGEST_PATTERN]
    if kind == "bullet":
        pattern = from_font(pattern, read_properties(child(element, RPR)).get("rFonts.ascii", ""))
    return Level(
        start=integer(value(element, W + "start"), default_start),
        format=kind,
        pattern=pattern,
        legal=is_on(value(element, W + "isLgl")),
        restart_after=integer(value(element, W + "lvlRestart"), LEVELS),
        style=value(element, W + "pStyle") or "",
        element=element,
    )


def level_properties(item: ListItem | None) -> tuple[dict[str, str], dict[str, str]]:
    """What a list level adds to its paragraphs, and to their numbers."""
    element = item.list.levels[item.level].element if item else None
    return read_properties(child(element, PPR)), read_properties(child(element, RPR))


class Tally(NamedTuple):
    """How far the lists that share a key have counted."""

    counts: list[int | None]
    restarted: int = 0  # A bit for each list and level that has had its restart.


_UNCOUNTED = Tally([None] * LEVELS)


@dataclass
class Counter:
    """The running counts of one story."""

    last: ListItem | None = None
    tallies: dict[str, Tally] = field(default_factory=dict)

    def label(self, item: ListItem, *, consume: bool = True, start: int | None = None) -> str:
        """A deleted paragraph shows the number it would have, and does not consume it."""
        numbered, depth = item
        levels = numbered.levels
        counts, restarted = self.tallies.get(numbered.key, _UNCOUNTED)
        counts = counts.copy()
        if depth in numbered.restarts and not restarted & (bit := 1 << numbered.rank * LEVELS + depth):
            counts[depth], restarted = None, restarted | bit
        for outer in range(depth):
            if counts[outer] is None:  # A level that was skipped counts as having appeared once.
                counts[outer] = levels[outer].start
        current = counts[depth]
        counts[depth] = start if start is not None else levels[depth].start if current is None else current + 1
        for inner in range(depth + 1, LEVELS):
            if depth < levels[inner].restart_after:
                counts[inner] = None
        if consume:
            self.tallies[numbered.key], self.last = Tally(counts, restarted), item
        if (template := numbered.templates.get(depth)) is None:
            template = numbered.templates[depth] = _template(levels, depth)
        pattern, shown = template
        return pattern.format(*[format_number(counts[level] or 0, kind) for level, kind in shown])


def _template(levels: list[Level], depth: int) -> Template:
    level, shown = levels[depth], []

    def slot(placeholder: re.Match[str]) -> str:
        if (outer := int(placeholder[1]) - 1) > depth:
            return ""
        kind = levels[outer].format
        shown.append((outer, "decimal" if level.legal and kind != "decimalZero" else kind))
        return "{}"

    return _PLACEHOLDER.sub(slot, level.pattern.replace("{", "{{").replace("}", "}}")), shown
