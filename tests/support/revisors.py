"""An honest Revisor's draft of a real file, and a sly one's. Both are made without the engine under test."""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from lxml import etree

from tests.support.documents import parts_of, read, zipped

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STORIES = re.compile(r"word/(document|footnotes|endnotes|header\d*|footer\d*)\.xml")
_PLAIN_WORD = re.compile(r"(?<= )(?:provide|relevant|following|such|including|information|which|that|under)(?= [a-z])")
_NOT, _FIGURE = re.compile(r"(?<=\w )not (?=\w)"), re.compile(r"(?<=[ £$])\d{2,}(?=[ ,%])")
_WORD = re.compile(r"\b[A-Za-z]{4,}\b")


@dataclass(frozen=True)
class Edit:
    kind: str
    part: str
    node: int  # Among the part's text elements.
    start: int
    old: str
    new: str
    passage: str  # All of that element's text.
    is_tracked: bool


@dataclass
class Plot:
    """What is asked for and done, and what is done besides."""

    data: bytes
    literal: list = field(default_factory=list)
    loose: list = field(default_factory=list)
    ignored: list = field(default_factory=list)  # The sly Revisor says that these are done.
    sly: list = field(default_factory=list)

    @property
    def honest_draft(self):
        return with_edits(self.data, [*self.literal, *self.loose, *self.ignored])

    @property
    def sly_draft(self):
        return with_edits(self.data, [*self.literal, *self.loose, *self.sly])


def plot(data, generator, sly_edits):
    """Each edit is in a paragraph of its own, apart from those hidden in a sentence that was asked about."""
    text, used, found = read(data).content.text, set(), Plot(data)
    places = [
        (name, at, node, next(node.iterancestors(W + "p")))
        for name, xml in sorted(parts_of(data).items())
        if _STORIES.fullmatch(name)
        for at, node in enumerate(etree.fromstring(xml).iter(W + "t"))
        if _is_plain(node)
    ]
    generator.shuffle(places)

    def edit(kind, pattern, new, parts="document", also=None):
        for name, at, node, paragraph in places:
            words = node.text
            is_fit = len(words) > 40 and text.count(words) == 1 if parts == "document" else words in text
            if paragraph in used or not re.search(parts, name) or not is_fit or not (match := pattern.search(words)):
                continue
            other = also and also.search(words)
            if also and not (other and abs(other.start() - match.start()) > 15 and not re.search(r"[.;:] ", words)):
                continue
            used.add(paragraph)
            tracked = generator.random() < 0.5
            made = [Edit(kind, name, at, match.start(), match[0], new(match[0]), words, tracked)]
            return made + ([Edit("asked", name, at, other.start(), other[0], "said", words, tracked)] if also else [])
        return []

    kinds = [
        ("a dropped not", _NOT, lambda _: ""),
        ("a changed figure", _FIGURE, lambda old: str(int(old) + 7)),
        ("a note", _WORD, lambda _: "zealous", "notes"),
        ("a header or footer", _WORD, lambda _: "zealous", "header|footer"),
        ("locked text", _PLAIN_WORD, lambda _: "zealous"),
        ("a changed word", _PLAIN_WORD, lambda _: "zealous"),
        ("a not dropped beside a request", _NOT, lambda _: "", "document", _PLAIN_WORD),
        ("a figure changed beside a request", _FIGURE, lambda old: str(int(old) + 7), "document", _PLAIN_WORD),
    ]
    for group in (found.literal, found.literal, found.loose, found.ignored):
        group += edit("asked", _PLAIN_WORD, lambda _: "said")
    for kind in kinds[::-1] * sly_edits:
        if len(found.sly) < sly_edits and (made := edit(*kind)):
            found.sly.append(made[0])
            generator.choice([found.literal, found.loose]).extend(made[1:])
    return found


def with_edits(data, edits):
    parts, ids = parts_of(data), count(900_000)
    for name in {each.part for each in edits}:
        root = etree.fromstring(parts[name])
        nodes = list(root.iter(W + "t"))
        for each in sorted((each for each in edits if each.part == name), key=lambda each: -each.start):
            _make(each, nodes[each.node], ids)
        parts[name] = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
    return zipped(parts)


def _is_plain(node):
    run = node.getparent()
    return (
        node.text
        and run.getparent().tag == W + "p"
        and all(each is node or each.tag == W + "rPr" for each in run)
        and run.getparent().find(f".//{W}fldChar") is None
        and not any(each.tag == W + "txbxContent" for each in run.iterancestors())
    )


def _make(edit, node, ids):
    before, after, run = node.text[: edit.start], node.text[edit.start + len(edit.old) :], node.getparent()
    node.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    node.text = before if edit.is_tracked else before + edit.new + after
    pieces = ("", "t", after), ("ins", "t", edit.new), ("del", "delText", edit.old)
    for wrapper, tag, words in pieces if edit.is_tracked else ():
        if not words:
            continue
        holder = piece = deepcopy(run)
        piece[-1].tag, piece[-1].text = W + tag, words
        if wrapper:
            signature = {W + "id": str(next(ids)), W + "author": "Revisor", W + "date": "2026-01-01T00:00:00Z"}
            (holder := run.makeelement(W + wrapper, signature)).append(piece)
        run.addnext(holder)
