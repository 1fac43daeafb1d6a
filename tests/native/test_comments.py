import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.errors import UserError
from tests.support.documents import ME, footnote, note_reference, opened, p, parts_of, read, span, text_box, xml_of
from tests.support.outside_tools import corpus_files, new_schema_errors
from tests.support.strategies import tracked_documents


def threads(document):
    content = read(document.to_bytes()).content
    return [
        (t.range and content.text[slice(*t.range)], [c.text for c in t.comments], t.resolved) for t in content.threads
    ]


def commented(*body, on, **parts):
    document = opened(*body, **parts)
    document.add_comment(span(document.content, on), "Why?", ME)
    return document, document.content.threads[0].id


def test_a_comment_is_written_to_all_five_parts_and_read_back():
    document, _ = commented("Pay within thirty days", on="thirty")
    assert threads(document) == [("thirty", ["Why?"], False)]
    assert read(document.to_bytes()).content.threads[0].comments[0].date == ME.moment
    kinds = {"comments", "commentsExtended", "commentsIds", "commentsExtensible", "people"}
    assert {f"word/{kind}.xml" for kind in kinds} <= parts_of(document.to_bytes()).keys()


def test_replying_resolving_rewording_and_deleting():
    document, thread = commented("Pay within thirty days", on="thirty")
    document.reply(thread, "Because\n<b>so</b> & so\x00", ME)
    document.resolve_thread(thread, resolved=True)
    assert threads(document) == [("thirty", ["Why?", "Because\n<b>so</b> & so"], True)]
    document.reword_comment(thread, "Why\nnot?")
    document.resolve_thread(thread, resolved=False)
    assert threads(document) == [("thirty", ["Why\nnot?", "Because\n<b>so</b> & so"], False)]
    document.delete_comment(thread)
    assert threads(document) == []
    assert "comment" not in xml_of(document)


def test_minted_ids_are_in_the_range_that_word_accepts():
    document, _ = commented("abc", on="b")
    ids = re.findall(r'(?:paraId|durableId)="(\w+)"', xml_of(document, "word/commentsIds.xml"))
    assert len(ids) == 2
    assert all(0 < int(each, 16) < 0x7FFFFFFF for each in ids)


def test_comments_go_in_footnotes_but_not_where_word_allows_none():
    parts = {"footnotes": footnote(1, "In a note"), "header": "In a header"}
    body = p("Body" + note_reference(1) + text_box("In a box"))
    assert threads(commented(body, on="note", **parts)[0]) == [("note", ["Why?"], False)]
    for words in ("header", "box"):
        with pytest.raises(UserError, match="private note instead"):
            commented(body, on=words, **parts)


@given(tracked_documents, st.data())
def test_a_comment_lands_on_exactly_the_selection_and_changes_nothing_else(data, choices):
    document = read(data)
    before = document.content
    edges = [at for at, character in enumerate(before.text) if character != "\n"]
    if edges:
        start = choices.draw(st.sampled_from(edges))
        end = choices.draw(st.sampled_from([at for at in edges if at >= start])) + 1
        patch = document.add_comment((start, end), "Why?", ME).patch
        after = read(document.to_bytes()).content
        assert (after.text, after.threads[0].range) == (before.text, (start, end))
        assert [(c.ranges, c.before, c.after) for c in after.changes] == [
            (c.ranges, c.before, c.after) for c in before.changes
        ]
        kept = read(document.to_bytes())
        kept.settle(accept=choices.draw(st.booleans()))
        assert kept.content.threads[0].range is not None
        document.replay(patch, backwards=True)
        assert parts_of(document.to_bytes()).keys() == parts_of(data).keys()


def test_words_own_threads_and_resolved_states_are_read(corpus):
    found = read((corpus / "comments" / "docx2python-threads-resolved.docx").read_bytes()).content.threads
    assert any(len(thread.comments) > 1 for thread in found)
    assert {thread.resolved for thread in found} == {True, False}


@pytest.mark.parametrize("path", corpus_files("comments/*.docx"))
def test_real_threads_take_replies_and_stay_valid(corpus, path):
    document = read(path.read_bytes())
    before = threads(document)
    stored = xml_of(document, next(name for name in parts_of(path.read_bytes()) if name.endswith("comments.xml")))
    assert sum(len(texts) for _, texts, _ in before) == len(re.findall(r"<w:comment\s", stored))
    for at in range(len(before)):
        document.reply(document.content.threads[at].id, "Reply", ME)
        document.resolve_thread(document.content.threads[at].id, resolved=True)
    assert threads(document) == [(quote, [*texts, "Reply"], True) for quote, texts, _ in before]
    assert new_schema_errors(document.to_bytes(), path.read_bytes()) == []
