import difflib
import re

import pytest
from lxml import etree

from native.docx.number_formats import format_number
from tests.support.documents import field, opened, p, read, settled, text_of


def level(depth, pattern, kind="decimal", extra="", start=1):
    return f'<lvl ilvl="{depth}"><start val="{start}"/><numFmt val="{kind}"/>{extra}<lvlText val="{pattern}"/></lvl>'


def lists(*levels, second=""):
    abstract = f'<abstractNum abstractNumId="0"><name val="Main"/>{"".join(levels)}</abstractNum>'
    return (
        f'{abstract}<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>{second}</num>'
    )


def item(depth, list_id=1, text="x"):
    return p(text, f'<numPr><ilvl val="{depth}"/><numId val="{list_id}"/></numPr>')


def labels(*body, **parts):
    return [each.label for each in opened(*body, **parts).content.paragraphs]


LEVELS = level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter")


def test_deeper_levels_restart_under_each_clause():
    found = labels(*map(item, (0, 1, 2, 2, 1, 2, 0, 1)), numbering=lists(*LEVELS))
    assert found == ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1"]


def test_a_skipped_level_counts_once():
    assert labels(item(1), item(0), numbering=lists(*LEVELS)) == ["1.1", "2."]


def test_a_second_list_on_one_definition_continues_unless_it_overrides_the_start():
    body = item(0), item(0, 2), item(0, 2), item(0)
    assert labels(*body, numbering=lists(*LEVELS)) == ["1.", "2.", "3.", "4."]
    restart = '<lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride>'
    assert labels(*body, numbering=lists(*LEVELS, second=restart)) == ["1.", "7.", "8.", "9."]


def test_a_level_can_be_redefined_or_told_not_to_restart():
    redefined = f'<lvlOverride ilvl="0">{level(0, "Part %1", "upperRoman")}</lvlOverride>'
    assert labels(item(0), item(0, 2), numbering=lists(*LEVELS, second=redefined)) == ["1.", "Part II"]
    running = lists(LEVELS[0], level(1, "%2)", extra='<lvlRestart val="0"/>'))
    assert labels(item(0), item(1), item(0), item(1), numbering=running) == ["1.", "1)", "2.", "2)"]


def test_legal_format_turns_outer_levels_to_digits():
    numbering = lists(level(0, "Article %1", "upperRoman", start=4), level(1, "%1.%2", "decimalZero", "<isLgl/>"))
    assert labels(item(0), item(1), numbering=numbering) == ["Article IV", "4.01"]


def test_numbering_is_inherited_through_styles_and_can_be_switched_off():
    styles = (
        '<style styleId="One"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
        '<style styleId="Two"><basedOn val="One"/><pPr><numPr><ilvl val="1"/></numPr></pPr></style>'
        '<style styleId="Plain"><basedOn val="Two"/></style>'
    )
    body = [p("x", f'<pStyle val="{name}"/>') for name in ("One", "Two", "Plain")]
    off = p("x", '<pStyle val="One"/><numPr><numId val="0"/></numPr>')
    assert labels(*body, off, numbering=lists(*LEVELS), styles=styles) == ["1.", "1.1", "1.2", ""]


def test_lists_that_share_a_list_style_count_apart():
    borrowed = '<abstractNum abstractNumId="5"><numStyleLink val="Shared"/></abstractNum>'
    numbering = borrowed + lists(*LEVELS) + '<num numId="3"><abstractNumId val="5"/></num>'
    styles = '<style styleId="Shared"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    assert labels(item(0), item(0, 3), item(0), numbering=numbering, styles=styles) == ["1.", "1.", "2."]


def test_a_deleted_paragraph_and_a_bare_section_break_use_up_no_number():
    section = p("", '<numPr><numId val="1"/></numPr><sectPr/>')
    found = labels(item(0), item(0, text="{-x-}¶-"), section, item(0), numbering=lists(*LEVELS))
    assert found == ["1.", "2.", "", "2."]


def test_a_listnum_field_counts_in_its_paragraphs_list():
    first = item(0, text=field('LISTNUM "main" \\l 2') + " First")
    assert text_of(opened(first, item(1), numbering=lists(*LEVELS))) == ["1. 1.1 First", "1.2 x"]


def test_a_place_is_named_as_a_lawyer_would_cite_it():
    content = opened("Title", item(0), item(1), item(2), "More", "9.4\tTyped", numbering=lists(*LEVELS)).content
    assert [content.place(each.start) for each in content.paragraphs] == ["", "1", "1.1", "1.1(a)", "1.1(a)", "9.4"]


@pytest.mark.parametrize(
    ("number", "kind", "written"),
    [
        (28, "lowerLetter", "bb"),
        (1994, "upperRoman", "MCMXCIV"),
        (112, "ordinal", "112th"),
        (42, "ordinalText", "Forty-second"),
        (120, "cardinalText", "One hundred twenty"),
        (21, "chineseCounting", "二十一"),
        (7, "001, 002, 003, ...", "007"),
        (10**9, "lowerLetter", "1000000000"),
    ],
)
def test_number_formats(number, kind, written):
    assert format_number(number, kind) == written


def letters(text):
    return re.sub(r"[\W\d_]", "", text).lower()


def agreement(ours, theirs):
    """Pairs numbered paragraphs with a reference by their opening words. Gives (checked, disagreements)."""
    checked, wrong, at = 0, [], 0
    for label, words in ours:
        opening = letters(words)[:25]
        nearby = range(at, min(at + 80, len(theirs))) if len(opening) >= 8 else ()
        found = next((each for each in nearby if opening in letters(theirs[each])[:45]), None)
        if found is not None:
            at = found + 1
            if any(map(str.isalnum, label)):
                checked += 1
                wrong += [] if theirs[found].strip().startswith(f"{label.strip()} ") else [(label, theirs[found][:40])]
    return checked, wrong


def numbered(data):
    content = read(data).content
    return [(each.label, each.text.partition("\u2028")[0]) for each in content.paragraphs_of(content.body)]


def test_clause_numbers_agree_with_libreoffice(corpus, libreoffice, tmp_path):
    # Files with a published reference are checked against that instead: LibreOffice counts no LISTNUM field,
    # and runs one judgment's appendix on from 402 where the judgment itself cites it from 1.
    sources = [each for each in sorted((corpus / "legal").glob("*.docx")) if not each.with_suffix(".akn.xml").exists()]
    for source in sources:
        (tmp_path / source.name).write_bytes(settled(source.read_bytes(), accept=True))
    paths = [tmp_path / source.name for source in sources]
    results = [
        agreement(numbered(path.read_bytes()), text.split("\n"))
        for path, text in zip(paths, libreoffice.texts(paths), strict=True)
    ]
    checked = sum(count for count, _ in results)
    wrong = [each for _, differing in results for each in differing]
    print(f"{checked} numbers checked, {len(wrong)} differ: {wrong}")
    assert checked > 4500
    assert len(wrong) <= checked / 100


def akoma_ntoso_numbers(path):
    """Each number with the words that follow it directly. One that only opens a subdivision has none."""
    root = etree.parse(path)
    etree.strip_elements(root, "{*}authorialNote", with_tail=False)
    for number in root.iter("{*}num"):
        inside = (each for sibling in number.itersiblings() for each in sibling.iter("{*}num", "{*}p"))
        following = next(inside, None)
        if following is not None and not following.tag.endswith("num"):
            yield "".join(number.itertext()).strip(), letters("".join(following.itertext()))[:30]


def test_clause_numbers_agree_with_akoma_ntoso(corpus):
    checked, wrong = 0, []
    for reference in sorted((corpus / "legal").glob("*.akn.xml")):
        data = settled(reference.with_name(reference.name.replace(".akn.xml", ".docx")).read_bytes(), accept=True)
        ours, theirs = [], list(akoma_ntoso_numbers(reference))
        content = read(data).content
        for paragraph in content.paragraphs_of(content.body):
            # Legislation opens "3.—(1)", where the second number is a LISTNUM field.
            inline = paragraph.inlines.get(1) if paragraph.text.startswith("—") else None
            if label := inline.shown if inline else paragraph.label:
                ours.append((label.strip(), letters(paragraph.text)[:30]))
        matcher = difflib.SequenceMatcher(
            None, [each[1] for each in ours], [each[1] for each in theirs], autojunk=False
        )
        for at, other, size in matcher.get_matching_blocks():
            pairs = [
                (ours[at + n][0], *theirs[other + n]) for n in range(size) if any(map(str.isalnum, ours[at + n][0]))
            ]
            checked, wrong = checked + len(pairs), wrong + [each for each in pairs if each[0] != each[1]]
    print(f"{checked} numbers checked, {len(wrong)} differ: {wrong}")
    assert checked > 1500
    assert len(wrong) <= checked / 100


def test_the_self_describing_numbering_file_says_what_we_say(corpus):
    content = read((corpus / "oddities" / "numbering-overrides.docx").read_bytes()).content
    pairs = [(each.label, each.text) for each in content.paragraphs if any(map(str.isalnum, each.label))]
    assert len(pairs) > 35
    assert [pair for pair in pairs if pair[0] != pair[1]] == []
