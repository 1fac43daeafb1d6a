"""Reads comment threads from the five parts that hold them."""

from dataclasses import dataclass

from native.docx.index import Index
from native.docx.names import (
    AUTHOR,
    COMMENT_END,
    COMMENT_REFERENCE,
    COMMENT_START,
    DATE,
    DEL,
    ID,
    PARAGRAPH,
    W14,
    W15,
    W16CEX,
    W16CID,
    Element,
    W,
    ancestor,
    is_on,
    moment,
)
from native.docx.package import Package
from native.docx.scan import Scan
from studio.content import LINE_BREAK, OBJECT, Comment, Range, Thread


@dataclass(slots=True, eq=False)
class StoredComment:
    """A comment and its entries in the parts that extend it, all of which are optional."""

    comment: Comment
    element: Element
    paragraph_id: str
    extended: Element | None
    durable: Element | None
    extensible: Element | None


def _entries(package: Package, kind: str, key: str) -> dict[str, Element]:
    root = package.related_tree(kind)
    return {} if root is None else {each.get(key, "").upper(): each for each in root.iterchildren("{*}*")}


def read_comments(package: Package) -> list[list[StoredComment]]:
    """Threads, each with its first comment first."""
    root = package.related_tree("comments")
    if root is None:
        return []
    extended = _entries(package, "commentsExtended", W15 + "paraId")
    durable = _entries(package, "commentsIds", W16CID + "paraId")
    extensible = _entries(package, "commentsExtensible", W16CEX + "durableId")
    stored: dict[str, StoredComment] = {}
    by_paragraph: dict[str, StoredComment] = {}
    for element in root.iterchildren(W + "comment"):
        paragraph_ids = [found.upper() for each in element.iter(PARAGRAPH) if (found := each.get(W14 + "paraId"))]
        # The key should be the last paragraph's id; some programs use another's.
        key = next((each for each in reversed(paragraph_ids) if each in extended or each in durable), None)
        ids = durable.get(key) if key else None
        durable_id = "" if ids is None else ids.get(W16CID + "durableId", "").upper()
        dates = extensible.get(durable_id) if durable_id else None
        native_id = element.get(ID, "")
        comment_id = durable_id or f"comment-{native_id}"
        while comment_id in stored:
            comment_id += "+"
        date = moment(element.get(DATE), None if dates is None else dates.get(W16CEX + "dateUtc"))
        comment = Comment(comment_id, native_id, element.get(AUTHOR, ""), date, _text(element), bool(durable_id))
        entry = StoredComment(comment, element, key or "", extended.get(key) if key else None, ids, dates)
        stored[comment_id] = entry
        by_paragraph.update(dict.fromkeys(paragraph_ids, entry))

    threads: dict[StoredComment, list[StoredComment]] = {}
    for entry in stored.values():
        lineage = [entry]
        while (link := lineage[-1].extended) is not None:
            parent = by_paragraph.get(link.get(W15 + "paraIdParent", "").upper())
            if parent is None or parent in lineage:
                break
            lineage.append(parent)
        first = lineage[-1] if link is None or parent is None else entry  # A loop has no first comment.
        thread = threads.setdefault(first, [first])
        if entry is not first:
            thread.append(entry)
    return list(threads.values())


def _text(comment: Element) -> str:
    lines = [
        "".join(text for text, leaf in Scan(paragraph).pieces if ancestor(leaf, DEL) is None)
        for paragraph in comment.iter(PARAGRAPH)
    ]
    return "\n".join(lines).replace(LINE_BREAK, "\n").replace(OBJECT, "[Picture]").strip()


def place_threads(stored: list[list[StoredComment]], index: Index) -> list[Thread]:
    positions = {(marker.tag, marker.get(ID)): position for marker, position in index.markers}
    last = max(0, len(index.content.text) - 1) if stored else 0

    def range_of(native_id: str) -> Range | None:
        found = [positions.get((tag, native_id)) for tag in (COMMENT_START, COMMENT_END, COMMENT_REFERENCE)]
        present = [min(position, last) for position in found if position is not None]
        return (present[0], max(present[:2])) if present else None

    threads = [
        Thread(
            tuple(each.comment for each in thread),
            next(filter(None, (range_of(each.comment.native_id) for each in thread)), None),
            thread[0].extended is not None and is_on(thread[0].extended.get(W15 + "done")),
        )
        for thread in stored
    ]
    return sorted(threads, key=lambda thread: thread.range or (last + 1, 0))
