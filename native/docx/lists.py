"""Which list of one document is which list of another. Their ids say little, since editors renumber them."""

from copy import deepcopy

from native.docx.formatting import Formatting
from native.docx.journal import Journal
from native.docx.names import VAL, Element, W, child, integer, remove
from native.docx.numbering import List
from native.docx.package import Package
from native.docx.parts import open_part


def _definition(numbered: List) -> tuple[object, ...]:
    levels = [(each.start, each.format, each.pattern, each.legal, each.restart_after) for each in numbered.levels]
    return numbered.restarts, levels


class ListMatcher:
    """Keeps the match one to one, for lists and for the counters they share, so that numbers come out the same."""

    def __init__(self, source: Package, target: Package, journal: Journal, old: Formatting, new: Formatting) -> None:
        self._source, self._target, self._journal = source, target, journal
        self._old, self._new = old.numbering, new.numbering
        self._lists: dict[int, int] = {}
        self._counters: dict[str, str] = {}

    def match(self, old: List, new: List) -> bool:
        """Whether two lists are the same one. They become so, if they are alike and both still free."""
        if old.id not in self._lists and new.id not in self._lists.values() and _definition(old) == _definition(new):
            is_free = old.key not in self._counters and new.key not in self._counters.values()
            if is_free or self._counters.get(old.key) == new.key:
                self._lists[old.id], self._counters[old.key] = new.id, new.key
        return self._lists.get(old.id) == new.id

    def pair(self, old: List, new: List) -> None:
        """For lists that were seen to give the same numbers, however each is defined."""
        self._lists.setdefault(old.id, new.id)
        self._counters.setdefault(old.key, new.key)

    def in_target(self, list_id: int) -> int:
        old = self._old.by_id(list_id)
        if old is None:
            return 0
        if (namesake := self._new.by_id(list_id)) is not None:
            self.match(old, namesake)
        if list_id not in self._lists:
            self._lists[list_id] = self._copy(old)
        return self._lists[list_id]

    def _copy(self, old: List) -> int:
        _, root = open_part(self._target, self._journal, "numbering")
        if old.key not in self._counters:
            abstract = deepcopy(self._old.abstract(old))
            # These would tie the copy to the target's own lists and styles.
            for tie in list(abstract.iter(*(W + name for name in ("nsid", "name", "styleLink", "lvlPicBulletId")))):
                remove(tie)
            self._counters[old.key] = _next_id(root, "abstractNum", "abstractNumId")
            abstract.set(W + "abstractNumId", self._counters[old.key])
            root.insert(_position(root, "numPicBullet", "abstractNum"), abstract)
        instance = deepcopy(self._old.instance(old))
        instance.attrib.clear()
        instance.set(W + "numId", list_id := _next_id(root, "num", "numId"))
        if (link := child(instance, W + "abstractNumId")) is not None:
            link.set(VAL, self._counters[old.key])
        root.insert(_position(root, "numPicBullet", "abstractNum", "num"), instance)
        return int(list_id)


def _next_id(root: Element, tag: str, attribute: str) -> str:
    return str(max((integer(each.get(W + attribute)) for each in root.iterchildren(W + tag)), default=0) + 1)


def _position(root: Element, *after: str) -> int:
    return sum(1 for _ in root.iterchildren(*(W + tag for tag in after)))
