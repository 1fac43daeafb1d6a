"""Edited and marked-up copies of corpus files, made without the engine under test."""

import random
import re
from copy import deepcopy
from itertools import count

from lxml import etree

from tests.support.documents import parts_of, zipped
from tests.support.outside_tools import CORPUS

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAIN = "word/document.xml"
# By name: the file, and how many words are edited in it.
SOURCES = {
    "22-page contract": ("uk-contract-core-terms.docx", 100),
    "140-page judgment": ("uk-judgment-2023-ewhc-2638-comm.docx", 600),
    "221-page contract": ("uk-contract-service-requirements.docx", 1000),
    "132-page order": ("uk-order-longfield-solar-farm.docx", 600),  # A run for each word: the worst case.
}


def source(name):
    return (CORPUS / "legal" / SOURCES[name][0]).read_bytes()


def with_edits(data, edits, *, tracked):
    """Replaces one word in each of so many runs. Gives the file, and the characters removed and added."""
    parts, generator, ids = parts_of(data), random.Random(edits), count(900_000)
    root = etree.fromstring(parts[MAIN])
    candidates = [
        text
        for text in root.iter(W + "t")
        if re.search(r"(?<=\s)[a-z]{4,}(?=\s)|^[a-z]{6,}$", text.text or "")
        and len(text.getparent()) <= 2
        and text.getparent().getparent().tag == W + "p"
    ]
    size = 0
    for text in generator.sample(candidates, edits):
        words = list(re.finditer(r"(?<=\s)[a-z]{4,}(?=\s)|^[a-z]{6,}$", text.text))
        word, new = generator.choice(words), generator.choice(["zealous", "quarterly", "hereunder", "promptly2"])
        before, after, run = text.text[: word.start()], text.text[word.end() :], text.getparent()
        size += len(word[0]) + len(new)
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.text = before if tracked else before + new + after
        for wrapper, tag, words in (
            (("", "t", after), ("ins", "t", new), ("del", "delText", word[0])) if tracked else ()
        ):
            piece = deepcopy(run)
            piece[:] = [*piece.iterchildren(W + "rPr"), deepcopy(text)]
            piece[-1].tag, piece[-1].text = W + tag, words
            if wrapper:
                signature = {W + "id": str(next(ids)), W + "author": "Other side", W + "date": "2026-01-01T00:00:00Z"}
                run.addnext(holder := run.makeelement(W + wrapper, signature))
                holder.append(piece)
            else:
                run.addnext(piece)
    return zipped(parts | {MAIN: etree.tostring(root, xml_declaration=True, encoding="UTF-8")}), size


def marked_up(name):
    return with_edits(source(name), SOURCES[name][1], tracked=True)[0]


def with_comments(data, comments):
    """One on each of so many runs."""
    parts, generator = parts_of(data), random.Random(comments)
    root = etree.fromstring(parts[MAIN])
    runs = [each for each in root.iter(W + "r") if each.getparent().tag == W + "p" and each.findtext(W + "t")]
    listed = etree.Element(W + "comments", nsmap={"w": W[1:-1]})
    for number, run in enumerate(generator.sample(runs, comments), 800_000):
        key = {W + "id": str(number)}
        run.addprevious(run.makeelement(W + "commentRangeStart", key))
        run.addnext(reference := run.makeelement(W + "r"))
        etree.SubElement(reference, W + "commentReference", key)
        run.addnext(run.makeelement(W + "commentRangeEnd", key))
        holder = etree.SubElement(listed, W + "comment", key | {W + "author": "Other side"})
        for tag in "prt":
            holder = etree.SubElement(holder, W + tag)
        holder.text = f"Our client cannot agree to this as drafted; see point {number}."
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
    link = f'<Relationship Id="rIdComments" Type="{kind}" Target="comments.xml"/></Relationships>'
    media = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
    override = f'<Override PartName="/word/comments.xml" ContentType="{media}"/></Types>'
    links, types = "word/_rels/document.xml.rels", "[Content_Types].xml"
    parts[links] = parts[links].replace(b"</Relationships>", link.encode())
    parts[types] = parts[types].replace(b"</Types>", override.encode())
    return zipped(parts | {MAIN: etree.tostring(root), "word/comments.xml": etree.tostring(listed)})


def busy_contract(times=1):
    """The 221-page contract with 2,000 changes and 500 comments, or so many times all of that."""
    marked = with_edits(repeated(source("221-page contract"), times), 2000 * times, tracked=True)[0]
    return with_comments(marked, 500 * times)


def repeated(data, times):
    parts = parts_of(data)
    root = etree.fromstring(parts[MAIN])
    *blocks, section = root[-1]
    for _ in range(times - 1):
        for block in blocks:
            section.addprevious(deepcopy(block))
    return zipped(parts | {MAIN: etree.tostring(root)})
