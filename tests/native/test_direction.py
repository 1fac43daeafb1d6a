"""Capitals stand for Hebrew letters, so that what is expected can be read as it stands on the paper, from the left."""

import re

import pytest

from native.docx.layout import engine
from native.pdf.output import exported
from tests.native.test_layout import placed, wide_table
from tests.support.documents import ME, field, footnote, note_reference, opened, p, r, row, span, text_box
from tests.support.pages import lines_as_seen

CAPITALS, HEBREW = "ABCDEFGHIJ", "אבגדהוזחטי"
RIGHT_MARGIN = 540


def hebrew(text):
    return text.translate(str.maketrans(CAPITALS, HEBREW))


def rtl(text, properties=""):
    return r(hebrew(text), f"{properties}<rtl/>")


def bidi(runs, properties=""):
    return p(runs, f"<bidi/>{properties}")


def printed(document):
    pdf, notice = exported(document.printable(), markup=True)
    assert notice == ""
    return [(text.translate(str.maketrans(HEBREW, CAPITALS)), *edges) for text, *edges in lines_as_seen(pdf)]


def seen(document):
    return [text for text, _, _ in printed(document)]


LINES = {
    "date": (rtl("AB, ") + r("23") + rtl(" CD - ") + r("17") + rtl(" EF ") + r("2012"), "2012FE17-DC23,BA"),
    "reference": (rtl("AB ") + r("wrc") + "<r><noBreakHyphen/></r>" + r("07", "<b/>") + rtl(" CD"), "DCwrc-07BA"),
    "thousands": (rtl("AB ") + r("1\u00a0164") + rtl(" CD ") + r("2 500") + rtl("."), ".2500DC1164BA"),
    "one run": (rtl("AB form 12 CD 50% EF"), "FE50%DCform12BA"),
    "brackets": (rtl("AB (CD) ") + r("m(r)s [x]") + rtl(" EF"), "FEm(r)s[x](DC)BA"),
    "formatting": (rtl("AB ") + rtl("CD", "<b/>") + rtl("E FG"), "GFEDCBA"),
    "embedding": (rtl("AB \u202a12 CD 3 ab!\u202c EF"), "FE123DCab!BA"),
    "mark": (rtl("AB ab\u200f cd"), "cdabBA"),
    "link": (rtl("AB ") + f'<hyperlink anchor="x">{rtl("CD 1-2")}</hyperlink>' + field("AUTHOR", " a-1"), "a-11-2DCBA"),
}
PLACES = {
    "body": opened,
    "cell": lambda block: opened(wide_table(row(block))),
    "mirrored table": lambda block: opened(wide_table(row(block)).replace("<tblPr>", "<tblPr><bidiVisual/>")),
    "header": lambda block: opened("", header=block),
    "text box": lambda block: opened(p(text_box(block)).replace("width:200pt", "width:200pt;height:400pt")),
    "footnote": lambda block: opened(note_reference(1), footnotes=footnote(1, block)),
}


@pytest.mark.parametrize("place", PLACES)
def test_lines_stand_in_the_order_in_which_they_are_read(place):
    lines = seen(PLACES[place]("".join(bidi(runs) for runs, _ in LINES.values())))
    assert [each.replace("\u2011", "-") for each in lines[-len(LINES) :]] == [each for _, each in LINES.values()]


def test_a_phrase_within_a_left_to_right_paragraph_is_turned_round_alone():
    assert seen(opened(p(r("see ") + rtl("AB 12 ") + rtl("CD", "<b/>") + r(" and so on")))) == ["seeDC12BAandsoon"]


@pytest.mark.parametrize("place", ["body", "cell", "footnote"])
def test_a_long_paragraph_is_read_from_the_right_of_its_first_line_to_the_left_of_its_last(place):
    lines = seen(PLACES[place](bidi(rtl(" ".join(f"ABC x-{n}" for n in range(100, 160))), '<jc val="both"/>')))
    assert len(lines) > 3
    assert [int(n) for line in lines for n in reversed(re.findall(r"\d{3}", line))] == list(range(100, 160))


def test_figures_among_arabic_keep_their_order():
    runs = r("جنيف ", "<rtl/>") + r("WRC-07") + r(" يناير ١٢٣ في ", "<rtl/>") + r("1\u00a0164")
    (line,) = seen(opened(wide_table(row(bidi(runs)))))
    assert re.findall(r"[-\dA-Z]+", line) == ["1164", "١٢٣", "WRC-07"]


def test_an_arabic_header_does_not_garble_the_text_of_the_body():
    words = "العقد بين الطرفين"
    assert seen(opened(bidi(r(words)), header=bidi(r(words)))) == [words.replace(" ", "")[::-1]] * 2


def test_lines_start_from_the_right_and_are_indented_from_there():
    settings = ['<jc val="both"/>', '<ind left="1000"/>', '<ind left="1000" firstLine="600"/>', '<jc val="right"/>']
    *lines, last = printed(opened(*(bidi(rtl("AB CD"), each) for each in settings)))
    assert [RIGHT_MARGIN - right for _, _, right in lines] == pytest.approx([0, 50, 80], abs=2)
    assert last[1] == pytest.approx(72, abs=2)


def test_a_direction_that_comes_from_a_style_counts():
    styles = '<style type="paragraph" default="1" styleId="Normal"><pPr><bidi/></pPr></style>'
    assert seen(opened(wide_table(row(p(rtl("AB ") + r("x-1")))), styles=styles)) == ["x-1BA"]


def test_a_page_number_is_still_counted():
    footer = bidi(rtl("AB ") + field("PAGE", "7") + rtl(" CD"))
    assert seen(opened("", p("", "<pageBreakBefore/>"), footer=footer)) == ["DC1BA", "DC2BA"]


@pytest.mark.parametrize("place", ["body", "cell"])
def test_each_word_of_a_mixed_line_can_be_selected(place):
    document = PLACES[place](bidi(rtl("ABC DEF ") + r("acme trading 12") + rtl(" GHI\u200f 2012 JAB CDE FGH")))
    found = {word.text: (word.start, word.end) for word in placed(document)[0]}
    assert found == {word: span(document.content, word) for word in document.content.text.replace("\u200f", "").split()}


def test_what_cannot_be_put_in_order_is_named_in_the_notice():
    document = opened(bidi(rtl("AB 1")), bidi(rtl("CD \u2066ab 12\u2069 EF")))
    notice = exported(document.printable(), markup=False).warning
    assert hebrew("wrong order in 1 paragraph with right-to-left text. ") in notice
    assert hebrew("“CD ab 12 EF”") in notice


def test_a_comment_that_mixes_directions_is_named_only_when_it_is_printed():
    document = opened("Price")
    document.add_comment(span(document.content, "Price"), hebrew("AB 12 CD"), ME)
    assert hebrew("“AB 12 CD”") in exported(document.printable(), markup=True).warning
    assert exported(document.printable(), markup=False).warning == ""


FAULTS = {
    "out of order": lambda spots: {colour: spot._replace(x=-spot.x) for colour, spot in spots.items()},
    "not found": lambda spots: {},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_line_that_the_trial_layout_does_not_confirm_is_reported(monkeypatch, fault):
    locate = engine.locate
    monkeypatch.setattr(engine, "locate", lambda data, **options: FAULTS[fault](locate(data, **options)))
    assert "wrong order" in exported(opened(bidi(rtl("AB 12 CD"))).printable(), markup=False).warning


def test_a_left_to_right_document_gets_no_trial_layout(monkeypatch):
    monkeypatch.setattr(engine, "locate", lambda *_, **__: pytest.fail("Laid out twice"))
    assert seen(opened(p("plain 12", '<bidi val="0"/>'))) == ["plain12"]
