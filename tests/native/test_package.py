import io
import socket
import struct
import zipfile

import pytest

from native.docx import archive, package
from studio.errors import UserError
from tests.support.documents import ME, docx, edited, p, parts_of, read, text_of, xml_of, zipped

PLAIN = docx("Hello")


def refusal(data):
    with pytest.raises(UserError) as caught:
        _ = read(data).content
    return str(caught.value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"Dear Sirs", "not a Word document"),
        (b"%PDF-1.7", "a PDF"),
        (PLAIN[:-40], "damaged"),
        (zipped({"a.txt": "a"}), "not a Word document"),
        (zipped({"mimetype": "x"}), "OpenDocument"),
        (zipped({"word/styles.xml": "<a/>"}), "damaged"),
        (edited(PLAIN, "</w:p>", ""), "not well-formed"),
        (edited(PLAIN, "<w:p>", "<w:x>" * 300 + "</w:x>" * 300 + "<w:p>"), "nests deeper"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_bad_input_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("password-is-Password1234_.docx", "password"), ("old-word97.doc", "old Word 97"), ("old-word6.doc", "old Word")],
)
def test_real_files_that_cannot_be_read_are_named_for_what_they_are(corpus, name, cause):
    assert cause in refusal((corpus / "oddities" / name).read_bytes())


@pytest.mark.parametrize(
    ("module", "limit"),
    [(archive, "MAX_UNPACKED_BYTES"), (archive, "MAX_PARTS"), (package, "MAX_XML_BYTES"), (package, "MAX_XML_TAGS")],
)
def test_each_limit_is_enforced(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    assert "over the limit" in refusal(PLAIN)


def test_an_entry_that_understates_its_size_is_not_inflated():
    data = bytearray(zipped(parts_of(PLAIN) | {"big": b"0" * 5_000_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    assert "damaged" in refusal(bytes(data))


def test_two_parts_with_one_name_are_refused():
    assert "same name" in refusal(zipped(parts_of(PLAIN) | {"WORD/document.xml": "<a/>"}))


def test_entities_are_neither_read_nor_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("SECRET")
    hostile = edited(PLAIN, "<w:document", f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><w:document')
    assert "declares XML entities" in refusal(edited(hostile, "Hello", "&e;"))


def test_a_linked_picture_is_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        link = f'<Relationship Id="x" Type="image" TargetMode="External" Target="http://127.0.0.1:{server.getsockname()[1]}/"/>'
        data = docx(p('<r><pict><v:shape style="width:9pt;height:9pt"><v:imagedata r:id="x"/></v:shape></pict></r>'))
        data = edited(data, "</Relationships>", f"{link}</Relationships>", "word/_rels/document.xml.rels")
        assert read(data).content.paragraphs[0].look().spans[0].picture.data == b""
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_unedited_file_is_written_back_as_it_came():
    document = read(PLAIN)
    assert document.content.text == "Hello\n"
    assert document.to_bytes() == PLAIN


def test_an_edit_leaves_other_parts_byte_for_byte():
    data = zipped(parts_of(docx("a{+b+}", header="Top")) | {"customXml/item1.xml": b"<a   b='c' />"})
    document = read(data)
    document.decide(["change-1"], accept=True)
    before, after = parts_of(data), parts_of(document.to_bytes())
    assert [name for name in before if before[name] != after[name]] == ["word/document.xml"]
    assert list(after) == list(before)
    assert zipfile.ZipFile(io.BytesIO(document.to_bytes())).testzip() is None


def test_a_strict_file_stays_strict(corpus):
    document = read((corpus / "oddities" / "strict-lists-table.docx").read_bytes())
    start = document.content.body.start
    document.add_comment((start, start + 1), "Noted", ME)
    for part in ("word/document.xml", "word/comments.xml"):
        assert "purl.oclc.org/ooxml/wordprocessingml/main" in xml_of(document, part)
        assert "openxmlformats.org/wordprocessingml/2006/main" not in xml_of(document, part)
    assert read(document.to_bytes()).content.threads[-1].comments[0].text == "Noted"
    assert any(text_of(document))
