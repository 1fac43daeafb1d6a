import pytest
from hypothesis import given
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from surfaces.document.view import DocumentView
from surfaces.palette import AuthorColours
from tests.support.documents import opened, p, r, read, row, span, table
from tests.support.outside_tools import corpus_files
from tests.support.strategies import tracked_documents

TAB = "<r><tab/></r>"


@pytest.fixture
def show(qtbot):
    view = DocumentView(AuthorColours())
    qtbot.addWidget(view)
    view.resize(800, 600)
    view.show()

    def showing(document):
        view.clear()
        view.show_content(document.content)
        return view

    return showing


def x_of(view, words):
    return view.caret_area(view.flow.content.text.index(words))[1].left()


def test_tabs_stop_where_word_puts_them_whatever_the_indent(show):
    stops = '<tabs><tab val="left" pos="2000"/><tab val="right" pos="8000"/></tabs><ind left="-400"/>'
    view = show(opened(p(r("a") + TAB + r("b") + TAB + r("c."), stops)))
    assert [x_of(view, each) for each in ("a", "b", "\n")] == pytest.approx([-20, 100, 400], abs=0.5)


def test_a_hanging_indent_holds_the_number_and_wrapped_lines_align(show):
    view = show(opened(p(r("1.") + TAB + r("word " * 80), '<ind left="720" hanging="720"/>')))
    lines = view.flow.locate(0)[1].layout.areas(3, 400)
    assert len(lines) > 2
    assert [each.left() for each in lines] == pytest.approx([36] * len(lines), abs=0.5)


def test_a_merged_cell_spans_its_rows(show):
    top, below = (
        f"<tc><tcPr><vMerge{how}/></tcPr>{p(text)}</tc>" for how, text in ((' val="restart"', "tall"), ("", ""))
    )
    view = show(opened(table(row(top, "one"), row(below, "two")), "end"))
    (strip, one), (same, two) = (view.caret_area(view.flow.content.text.index(each)) for each in ("one", "two"))
    assert strip == same
    assert two.top() >= one.bottom()
    assert x_of(view, "one") > x_of(view, "tall")


def test_changes_are_marked_by_more_than_colour(show):
    display = show(opened("a{+b+}{-c-}¶-", "d")).flow.locate(0)[1].layout.display
    assert display.text == "abc¶"
    assert [(each.look.underline, each.look.strike) for each in display.pieces] == [(0, 0), (1, 0), (0, 1), (0, 1)]


@given(tracked_documents)
def test_clicking_where_a_position_is_drawn_gives_that_position(show, data):
    view = show(read(data))
    for position in range(len(view.flow.content.text)):
        view.show_position(position)
        assert view.position_at(view.screen_area(position).center()) == position


def test_the_keyboard_selects_whole_characters_and_copy_leaves_out_deletions(show, qtbot):
    view = show(opened("𝒳{-old-}{+new+}", "next"))
    qtbot.keyClick(view, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert view.selection == (0, 1)
    qtbot.keyClick(view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(view, Qt.Key.Key_End, Qt.KeyboardModifier.ShiftModifier)
    view.copy()
    assert QGuiApplication.clipboard().text() == "𝒳new\nnext"


def test_the_reader_keeps_their_place_when_text_above_goes(show):
    document = opened(*["{-gone-}¶-"] * 40, *(f"line {number}." for number in range(200)))
    view = show(document)
    view.put_at_top(span(document.content, "line 90.")[0])
    before = view.screen_area(span(document.content, "line 95.")[0])
    document.decide(["change-1"], accept=True)
    view.show_content(document.content)
    assert view.screen_area(span(document.content, "line 95.")[0]) == before


@pytest.mark.parametrize("path", corpus_files("legal/*.docx", "oddities/*.do??", "revisions/no-answer/*.docx"))
def test_every_real_file_paints_from_top_to_bottom_with_all_its_text(corpus, show, path):
    view = show(read(path.read_bytes()))
    flow, drawn = view.flow, set()
    for index in range(len(flow.strips)):
        drawn |= {each.paragraph for each in flow.arrangement(index).placed}
        if index % 200 == 0:
            view.scroll_to(index, 0)
            assert not view.grab().isNull()
    assert [each.text for each in flow.content.paragraphs if each.text.strip() and each not in drawn] == []
