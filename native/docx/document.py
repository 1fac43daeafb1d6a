"""A Word document as an artifact: it joins the package, the index and the edits."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from native.docx import changes, journal
from native.docx.comment_edits import CommentEditor
from native.docx.comments import StoredComment, place_threads, read_comments
from native.docx.formatting import Formatting, Source
from native.docx.grouping import group
from native.docx.index import Index
from native.docx.journal import Journal
from native.docx.names import AUTHOR, DATE, Element, W, child, wall_clock, xml_text
from native.docx.package import Package
from native.docx.resolve import resolve
from native.docx.revisions import Locator, Revision, Scope, find_revisions, revised_parts, unknown_tags
from studio.artifact import Artifact, Conflict, Edit, Hunk, Scrubbed, Settled, Side, Signature
from studio.content import Content, Range
from studio.errors import StaleError, UserError

_AS_IF_ACCEPTED = "The documents had tracked changes of their own, and were compared as if those were accepted."
_NAMES_REMOVED = (
    "This file is set to drop authors’ names and dates whenever Word saves it. Earlier versions here keep them."
)


@dataclass
class _Reading:
    index: Index
    groups: dict[str, list[Revision]]
    threads: list[list[StoredComment]]
    inert: list[Revision]


class WordDocument:
    def __init__(self, data: bytes, name: str, token: str = "") -> None:
        """`token` marks the changes that this review inferred; see `native.docx.inferred`."""
        self._token = token
        self._package = Package(data, name)
        self._formatting = Formatting.read(self._package)
        self._unchanged: dict[Element, Source] = {}
        self._unknown_tags: frozenset[str] | None = None
        self._current: _Reading | None = None

    @property
    def content(self) -> Content:
        return self._reading.index.content

    def to_bytes(self) -> bytes:
        return self._package.to_bytes()

    def replay(self, patch: bytes, *, backwards: bool = False) -> None:
        self._forget(set(), journal.replay(self._package, patch, backwards=backwards))

    def decide(self, change_ids: Sequence[str], *, accept: bool) -> Edit:
        before = self._reading
        if not before.groups.keys() >= set(change_ids):
            raise StaleError("That change is no longer pending.")
        revisions = [revision for change_id in change_ids for revision in before.groups[change_id]]
        if any(revision.scope is Scope.UNKNOWN for revision in revisions):
            raise UserError("This kind of change can be decided only in Word.")
        if len(set(change_ids)) == len(before.groups):
            revisions += before.inert
        patch = self._edit(lambda log: resolve(self._package, revisions, log, accept=accept))
        return Edit(patch, _moved_positions(before.index, self._reading.index))

    def settle(self, *, accept: bool, only_inferred: bool = False) -> Settled:
        revisions = [each for each in self._revisions() if each.origin != "tracked" or not only_inferred]
        known = [each for each in revisions if each.scope is not Scope.UNKNOWN]
        self._edit(lambda log: resolve(self._package, known, log, accept=accept), recording=False)
        return Settled(sum(each.scope is not Scope.NOTHING for each in known), len(revisions) - len(known))

    def redline(self, old: Artifact, by: Signature, *, keep_pending: bool) -> list[str]:
        if not isinstance(earlier := old, WordDocument):
            raise UserError("A Word document can be compared only with another.")
        if not keep_pending:
            settled = [each.settle(accept=True) for each in (earlier, self)]
            if any(each.left for each in settled):
                raise UserError("A document has changes of a kind that only Word can decide. Decide them there first.")
            return [_AS_IF_ACCEPTED] * any(each.decided for each in settled) + self._compare(earlier, by)
        self._token = secrets.token_hex(8)
        notices = self._compare(earlier, by, self._token)
        # A change that the old version proposed and this one accepted is agreed, and no longer a difference.
        found = [each for each in self._revisions() if each.origin != "tracked"]
        for revision in found:
            if revision.element.get(AUTHOR) is not None:
                revision.element.attrib.update({AUTHOR: xml_text(by.author), DATE: wall_clock(by.moment)})
        agreed = [each for each in found if each.origin == "accepted"]
        self._edit(lambda log: resolve(self._package, agreed, log, accept=True), recording=False)
        return notices

    def reveal_untracked(self, old: bytes, moment: datetime) -> list[str]:
        return self._compare(WordDocument(old, "the earlier version"), Signature("", moment), self._token, lenient=True)

    def merge(self, base: bytes, ours: bytes, choices: Mapping[int, Side]) -> list[Conflict]:
        from native.docx.merge import Merger

        conflicts = Merger(Package(base, "the base"), Package(ours, "this version"), self._package, choices).merge()
        self._start_afresh()
        return conflicts

    def scrub(self, *, keep_comments: bool) -> Scrubbed:
        from native.docx.clean.scrub import scrub

        self._start_afresh()
        return scrub(self._package, keep_comments=keep_comments)

    def _compare(self, old: "WordDocument", by: Signature, token: str = "", *, lenient: bool = False) -> list[str]:
        from native.docx.compare.stories import mark_differences

        notices = mark_differences(old._package, self._package, by, token=token, lenient=lenient)
        self._start_afresh()
        return notices

    def _start_afresh(self) -> None:
        self._formatting, self._unchanged, self._current = Formatting.read(self._package), {}, None

    def add_comment(self, where: Range, text: str, by: Signature) -> Edit:
        return self._edit_comments(lambda editor: editor.add(where, text, by))

    def reply(self, thread_id: str, text: str, by: Signature) -> Edit:
        thread, _ = self._find_comment(thread_id)
        return self._edit_comments(lambda editor: editor.reply(thread, text, by))

    def reword_comment(self, comment_id: str, text: str) -> Edit:
        _, comment = self._find_comment(comment_id)
        return self._edit_comments(lambda editor: editor.reword(comment, text))

    def resolve_thread(self, thread_id: str, *, resolved: bool) -> Edit:
        thread, _ = self._find_comment(thread_id)
        return self._edit_comments(lambda editor: editor.set_resolved(thread, resolved=resolved))

    def delete_comment(self, comment_id: str) -> Edit:
        """Deleting the first comment of a thread deletes its replies, as in Word."""
        thread, comment = self._find_comment(comment_id)
        return self._edit_comments(lambda editor: editor.delete(thread if comment is thread[0] else [comment]))

    def _find_comment(self, comment_id: str) -> tuple[list[StoredComment], StoredComment]:
        for thread in self._reading.threads:
            for stored in thread:
                if stored.comment.id == comment_id:
                    return thread, stored
        raise StaleError("That comment is no longer in the document.")

    def _edit_comments(self, action: Callable[[CommentEditor], None]) -> Edit:
        index, styles = self._reading.index, self._formatting.styles
        return Edit(self._edit(lambda log: action(CommentEditor(self._package, index, styles, log))))

    def _edit(self, action: Callable[[Journal], None], *, recording: bool = True) -> bytes:
        log = Journal(self._package, recording=recording)
        action(log)
        patch = log.finish()
        self._forget(log.stale, log.parts)
        return patch

    def _forget(self, paragraphs: set[Element], parts: set[str]) -> None:
        self._current = None
        for paragraph in paragraphs:
            self._unchanged.pop(paragraph, None)
        if parts & {self._package.related("styles"), self._package.related("numbering")}:
            self._formatting, self._unchanged = Formatting.read(self._package), {}

    def _revisions(self) -> list[Revision]:
        parts = list(revised_parts(self._package))
        if self._unknown_tags is None:  # No edit of ours adds one.
            self._unknown_tags = unknown_tags(self._package, parts)
        return [each for part in parts for each in find_revisions(self._package, part, self._unknown_tags, self._token)]

    @property
    def _reading(self) -> _Reading:
        if self._current is None:
            self._current = self._read()
        return self._current

    def _read(self) -> _Reading:
        package = self._package
        index = Index(package, self._formatting, self._unchanged)
        self._unchanged = dict(index.sources)
        parts, revisions = revised_parts(package), self._revisions()
        inert = [each for each in revisions if each.scope is Scope.NOTHING]
        revisions = [each for each in revisions if each.scope is not Scope.NOTHING]
        locator = Locator(index)
        for revision in revisions:
            revision.range = locator.locate(revision)
        groups = {f"change-{number}": each for number, each in enumerate(group(revisions, index), 1)}
        threads = read_comments(package)
        content = index.content
        changes.mark_paragraphs(revisions, content)
        content.changes = [changes.describe(change_id, each, content, parts) for change_id, each in groups.items()]
        content.threads = place_threads(threads, index)
        if child(package.related_tree("settings"), W + "removePersonalInformation") is not None:
            content.advisories.append(_NAMES_REMOVED)
        return _Reading(index, groups, threads, inert)


def _moved_positions(old: Index, new: Index) -> list[Hunk]:
    """Exactly what a decision removed, found by following the XML elements that carry the text."""

    def stretches(index: Index, other: Index) -> list[tuple[Element, int, int]]:
        found = []
        for element, source in index.sources.items():
            paragraph = index.paragraphs[element]
            position = paragraph.start
            if other.sources.get(element) is not source:
                for text, leaf in source.scan.pieces:
                    found.append((leaf, position, position := position + len(text)))
            found.append((element, position, paragraph.end + 1))
        return found

    survivors: dict[Element, list[tuple[int, int]]] = {}
    for element, start, end in stretches(new, old):
        survivors.setdefault(element, []).append((start, end))
    hunks = []
    old_at = new_at = 0
    for element, start, end in stretches(old, new):
        if survivors.get(element):
            new_start, new_end = survivors[element].pop(0)
            if new_start >= new_at and new_end - new_start == end - start:
                if (start, new_start) != (old_at, new_at):
                    hunks.append(Hunk(old_at, start, new_at, new_start))
                old_at, new_at = end, new_end
    old_end, new_end = len(old.content.text), len(new.content.text)
    return [*hunks, Hunk(old_at, old_end, new_at, new_end)] if (old_at, new_at) != (old_end, new_end) else hunks
