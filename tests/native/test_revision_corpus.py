"""Real files with tracked changes: the expected results, validity, and what random damage does."""

import os
import random
import re

import pytest
from lxml import etree

from studio.errors import UserError
from tests.support.documents import ME, parts_of, read, redlined, settled, xml_of, zipped
from tests.support.meaning import first_difference, meaning
from tests.support.outside_tools import corpus_files, new_schema_errors

REVISION = re.compile(r"<w:(ins|del|move\w+|cell(Ins|Del|Merge)|\w+Change|customXml\w+Range\w+|delText)\b")
# The expected files were made by a library, not by Word. Where we differ from it on purpose:
DIFFERENCES = {
    "RP051-Arabic.rejected": "it keeps a paragraph break that the source marks as inserted",
    "RP051-Arabic.accepted": "it gives two joined paragraphs the style of a mark that was deleted",
    "RP015-MoveFrom-MoveTo.accepted": "it leaves an empty paragraph whose mark the source marks as moved",
    "RP015-MoveFrom-MoveTo.rejected": "it leaves an empty paragraph whose mark the source marks as moved",
}


def words(data):
    return re.sub(r"\s", "", read(data).content.text)


@pytest.mark.parametrize("expected", corpus_files("revisions/*.accepted.docx", "revisions/*.rejected.docx"))
def test_accepting_and_rejecting_give_the_expected_text_tables_and_formatting(corpus, expected):
    source = expected.with_name(expected.name.partition(".")[0] + ".docx").read_bytes()
    result = settled(source, accept=".accepted" in expected.name)
    assert not REVISION.search(xml_of(result))
    if expected.stem in DIFFERENCES:
        assert words(result) == words(expected.read_bytes())
    else:
        wanted = meaning(expected.read_bytes())
        has_section = "<w:sectPr" in xml_of(expected.read_bytes())  # The library drops it from some files.
        assert first_difference(meaning(result)[: None if has_section else len(wanted)], wanted) is None
    assert new_schema_errors(result, source, expected.read_bytes()) == []


def tracked_files():
    found = corpus_files(
        "revisions/RP*.docx", "revisions/no-answer/*.docx", "legal/*tracked.docx", "compare/*.word.docx"
    )
    return [each for each in found if each is None or not re.search("accepted|rejected", each.id)]


@pytest.mark.parametrize("path", tracked_files())
@pytest.mark.parametrize("accept", [True, False])
def test_one_by_one_equals_in_bulk(corpus, path, accept):
    document, generator = read(path.read_bytes()), random.Random(1)
    assert document.content.changes
    assert all(each.decidable for each in document.content.changes)
    for turn in range(1000):
        if changes := document.content.changes:
            # Singly at first; a file with hundreds then goes in handfuls, to stay quick.
            chosen = generator.sample(changes, 1 if turn < 12 else (len(changes) + 2) // 3)
            document.decide([each.id for each in chosen], accept=accept)
    assert first_difference(meaning(document.to_bytes()), meaning(settled(path.read_bytes(), accept=accept))) is None


def test_everything_we_write_opens_in_libreoffice(corpus, libreoffice, tmp_path):
    written = {}
    for path in (each.values[0] for each in tracked_files()):
        for accept in (True, False):
            written[f"{path.stem}-{accept}.docx"] = settled(path.read_bytes(), accept=accept)
    for path in sorted(corpus.glob("compare/*.before.docx")):
        after = path.with_name(path.name.replace(".before", ".after"))
        written[f"redline-{path.name}"] = redlined(path.read_bytes(), after.read_bytes())
    for path in sorted([*corpus.glob("oddities/*.do??"), *corpus.glob("comments/*.docx")]):
        if "password" not in path.name:
            document = read(path.read_bytes())
            document.add_comment((document.content.body.start, document.content.body.start + 1), "Noted", ME)
            written[f"commented-{path.name}"] = document.to_bytes()
            written[f"clean-{path.name}"] = (
                read(settled(path.read_bytes(), accept=True)).scrub(keep_comments=False).data
            )
    for name, data in written.items():
        (tmp_path / name).write_bytes(data)
    converted = libreoffice.convert([tmp_path / name for name in written], "txt:Text (encoded):UTF8")
    assert len(converted) > 200
    assert [each.name for each in converted if not each.exists()] == []


def mutate(root, generator):
    elements = list(root.iter("{*}*"))[1:]
    one, other = generator.choice(elements), generator.choice(elements)
    match generator.randrange(6):
        case 0:
            one.getparent().remove(one)
        case 1 if one is not other and one not in other.iterancestors():
            other.append(one)
        case 2:
            one.addnext(etree.fromstring(etree.tostring(one, with_tail=False)))
        case 3:
            one.tag = other.tag
        case 4 if one.attrib:
            one.set(generator.choice(one.keys()), generator.choice(["", "-1", "99999999999", "nan", "x", "0", "1e9"]))
        case _:
            one.attrib.clear()


def test_a_randomly_damaged_file_is_read_correctly_or_refused_clearly(corpus):
    paths = [
        each
        for each in sorted(corpus.glob("*/**/*.docx"))
        if each.stat().st_size < 30_000 and "password" not in each.name
    ]
    first = int(os.environ.get("FIRST_MUTATION", 0))
    for seed in range(first, first + int(os.environ.get("MUTATIONS", 250))):
        generator = random.Random(seed)
        original = generator.choice(paths).read_bytes()
        parts = parts_of(original)
        names = [name for name in parts if name.endswith((".xml", ".rels")) and parts[name].count(b"<") > 40]
        name = generator.choice([*names, *[each for each in parts if each.endswith("word/document.xml")] * 12])
        root = etree.fromstring(parts[name])
        for _ in range(generator.randint(1, 6)):
            if len(root):
                mutate(root, generator)
        try:
            exercise(zipped(parts | {name: etree.tostring(root)}), original, generator)
        except UserError as refusal:
            assert len(str(refusal)) > 20
        except Exception as error:
            error.add_note(f"FIRST_MUTATION={seed} MUTATIONS=1")
            raise


def exercise(data, original, generator):
    document = read(data)
    content = document.content
    assert all(sum(span.length for span in each.look().spans) == len(each.text) for each in content.paragraphs)
    assert_no_text_is_unseen(data, content)
    if decidable := [each.id for each in content.changes if each.decidable]:
        patch = document.decide(
            generator.sample(decidable, (len(decidable) + 1) // 2), accept=generator.random() < 0.5
        ).patch
        assert read(document.to_bytes()).content.text == document.content.text
        document.replay(patch, backwards=True)
        assert document.content.text == content.text
    read(settled(data, accept=True)).scrub(keep_comments=False)
    redline = redlined(original, data)
    assert words(settled(redline, accept=True)) == words(settled(data, accept=True))


def assert_no_text_is_unseen(data, content):
    """Every word in the body's XML is in what we show, unless we say that something is not."""
    root = etree.fromstring(next(part for name, part in parts_of(data).items() if name.endswith("word/document.xml")))
    for text in () if content.notices else root.iter("{*}t", "{*}delText"):
        hidden = any(
            re.search(
                "(Fallback|}rt|Pr|PrEx|Grid|}t|Text|drawing|pict|Reference|Char|}tab|}br|proofErr|Break|RangeStart|RangeEnd|sym)$",
                each.tag,
            )
            for each in text.iterancestors()
        )
        assert (
            hidden
            or " ".join((text.text or "").split()) in " ".join(content.text.split())
            or "instrText" in xml_of(data)
        )
