import pytest

from native.docx.clean import hidden
from studio.errors import UserError
from studio.plain_text import visible_text
from tests.support.documents import (
    ME,
    docx,
    edited,
    field,
    footnote,
    opened,
    p,
    parts_of,
    r,
    read,
    row,
    settled,
    span,
    table,
    text_box,
    text_of,
    xml_of,
    zipped,
)
from tests.support.outside_tools import corpus_files, new_schema_errors

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cleaned(data, *, keep_comments=False):
    return read(settled(data, accept=True)).scrub(keep_comments=keep_comments)


def with_part(data, listing, kind, name, text, link_id="extra"):
    link = f'<Relationship Id="{link_id}" Type="{OFFICE}/{kind}" Target="/{name}"/></Relationships>'
    return zipped(parts_of(edited(data, "</Relationships>", link, listing)) | {name: text})


def holds(data, secret="SECRET"):
    return [name for name, part in parts_of(data).items() if secret.encode() in part]


def commented(data):
    document = read(data)
    document.add_comment(span(document.content, "Text"), "SECRET", ME)
    return document.to_bytes()


MAIN_LINKS = "word/_rels/document.xml.rels"
PICTURE = '<r><pict><v:shape style="width:9pt;height:9pt"{}><v:imagedata r:id="extra"/></v:shape></pict></r>'
LEAKS = {
    "comment": commented(docx("Text")),
    "deleted text": docx("Text{-SECRET-}"),
    "author": docx(p("{+Text+}", by="SECRET")),
    "hidden text": docx(p(r("Text") + r("SECRET", "<vanish/>"))),
    "text hidden by a style": docx(
        p(r("Text") + r("SECRET", '<rStyle val="H"/>')), styles='<style styleId="H"><rPr><vanish/></rPr></style>'
    ),
    "hidden text in a text box": docx(p(r("Text") + text_box(p(r("SECRET", "<vanish/>"))))),
    "hidden index entry": docx(p(r("Text") + field('XE "SECRET"').replace("<r>", "<r><rPr><vanish/></rPr>"))),
    "text hidden by a table's style": docx(
        "Text",
        table(row("SECRET")).replace("<tblPr/>", '<tblPr><tblStyle val="T"/></tblPr>'),
        styles='<style styleId="H"><rPr><vanish/></rPr></style><style styleId="T"><basedOn val="H"/></style>',
    ),
    "stored value": docx(p(r("Text") + field('SET Floor "SECRET"'))),
    "unused branch": docx(p(field('IF 1 = 1 "Text" "SECRET"', "Text"))),
    "field within an unused branch": docx(
        p(field('IF 1 = 1 "Text" "', "Text").replace("</instrText></r>", f"</instrText></r>{field('QUOTE SECRET')}"))
    ),
    "unused branch of a simple field": docx(p(f'<fldSimple instr="IF 1 = 1 Text SECRET">{r("Text")}</fldSimple>')),
    "control's title and tag": docx(
        p(f'<sdt><sdtPr><alias val="SECRET"/><tag val="SECRET"/></sdtPr><sdtContent>{r("Text")}</sdtContent></sdt>')
    ),
    "tooltip": docx(p(f'<hyperlink anchor="a" tooltip="SECRET">{r("Text")}</hyperlink>')),
    "tooltip in a field": docx(p(field('HYPERLINK "https://example.org" \\o "SECRET"', "Text"))),
    "table's description": docx(
        table(row("Text")).replace("<tblPr/>", '<tblPr><tblDescription val="SECRET"/></tblPr>')
    ),
    "bookmark": docx(p(f'<bookmarkStart id="1" name="SECRET"/>{r("Text")}<bookmarkEnd id="1"/>')),
    "document variable": docx("Text", settings='<docVars><docVar name="matter" val="SECRET"/></docVars>'),
    "rsid": edited(docx("Text", settings='<rsids><rsid val="SECRET"/></rsids>'), "<w:p>", '<w:p w:rsidR="SECRET">'),
    "XML comment": edited(docx("Text"), "<w:p>", "<w:p><!--SECRET-->"),
    "uncited note": docx("Text", footnotes=footnote(1, "SECRET")),
    "header that is switched off": edited(docx("Text", header="SECRET"), '"default"', '"first"'),
    "properties": with_part(docx("Text"), "_rels/.rels", "custom-properties", "docProps/custom.xml", "<a>SECRET</a>"),
    "thumbnail": with_part(docx("Text"), "_rels/.rels", "thumbnail", "docProps/thumbnail.jpeg", "SECRET"),
    "custom XML": with_part(docx("Text"), MAIN_LINKS, "customXml", "customXml/item1.xml", "<a>SECRET</a>"),
    "an add-in's part": with_part(docx("Text"), MAIN_LINKS, "anything", "word/dms.xml", "<a>SECRET</a>"),
    "orphan part": zipped(parts_of(docx("Text")) | {"word/old.xml": "SECRET"}),
    "deleted picture": with_part(
        docx(p(f'{r("Text")}<del id="1" author="A">{PICTURE.format("")}</del>')),
        MAIN_LINKS,
        "image",
        "word/a.png",
        "SECRET",
    ),
    "picture's path": with_part(
        docx(p(r("Text") + PICTURE.format(' alt="C:\\SECRET.png"'))), MAIN_LINKS, "image", "word/a.png", "x"
    ),
    "template's path": zipped(
        parts_of(docx("Text", settings='<attachedTemplate r:id="t"/>'))
        | {
            "word/_rels/settings.xml.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="t" Type="{OFFICE}/attachedTemplate" TargetMode="External" Target="file:///SECRET.dotx"/></Relationships>'
        }
    ),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_what_a_clean_copy_does_not_promise_is_gone(leak):
    assert holds(LEAKS[leak])
    data = cleaned(LEAKS[leak]).data
    assert holds(data) == []
    assert text_of(data)[0].startswith("Text")


def test_comments_stay_when_promised_but_the_list_of_people_does_not():
    data = cleaned(LEAKS["comment"], keep_comments=True).data
    assert read(data).content.threads[0].comments[0].date == ME.moment
    assert "word/people.xml" not in parts_of(data)


def test_pending_changes_stay_when_not_accepted():
    assert len(read(opened("a{-b-}").scrub(keep_comments=False).data).content.changes) == 1


def test_a_style_separator_stays():
    separator = p("Heading.", "<rPr><vanish/><specVanish/></rPr>")
    assert "<w:vanish/><w:specVanish/>" in xml_of(cleaned(docx(separator, " Its text.")).data)


def test_bound_controls_and_property_fields_keep_their_text_without_their_source():
    bound = f'<sdt><sdtPr><dataBinding xpath="/a" storeItemID="x"/></sdtPr><sdtContent>{r("Buyer")}</sdtContent></sdt>'
    data = cleaned(docx(p(bound + field("DOCPROPERTY Matter", " 123") + field("PAGE", " 1")))).data
    assert text_of(data) == ["Buyer 123 1"]
    assert ("dataBinding" in xml_of(data), "DOCPROPERTY" in xml_of(data), "PAGE" in xml_of(data)) == (
        False,
        False,
        True,
    )


def test_what_remains_and_could_embarrass_is_listed():
    body = p(
        r("white words", '<color val="FFFFFF"/>')
        + field('HYPERLINK "file://server/deal"', "a")
        + field('HYPERLINK "https://example.org"', "b")
    )
    on_black = p(r("legible", '<color val="FFFFFF"/>'), '<shd val="clear" fill="000000"/>')
    data = with_part(
        docx(body, on_black, p('<r><object r:id="extra"/></r>')), MAIN_LINKS, "oleObject", "word/e.bin", "x"
    )
    assert cleaned(data).remaining == [
        "1 embedded file, which can hold anything",
        "Text that is tiny, white or blacked out: “white words”",
        "Links to files or internal sites: “file://server/deal”",
    ]


def test_the_rescan_refuses_a_file_that_the_scrubber_failed_on(monkeypatch):
    monkeypatch.setattr(hidden, "remove_hidden_text", lambda _: "")
    with pytest.raises(UserError, match="hidden text would remain"):
        cleaned(LEAKS["hidden text"])


@pytest.mark.parametrize(
    "path", corpus_files("legal/*.docx", "oddities/*.do??", "comments/*.docx", "revisions/no-answer/*.docx")
)
def test_real_files_read_the_same_once_cleaned(corpus, path):
    before, after = read(settled(path.read_bytes(), accept=True)), read(data := cleaned(path.read_bytes()).data)

    def body(document):
        return [
            (visible_text(each), each.look().align, each.look().left)
            for each in document.content.paragraphs_of(document.content.body)
        ]

    assert body(after) == body(before)
    assert (after.content.changes, after.content.threads) == ([], [])
    assert not any(name.startswith(("docProps", "customXml")) for name in parts_of(data))
    assert holds(data, "w:rsid") == []
    if len(before.content.paragraphs) < 1000:  # The validator takes minutes on the longest.
        assert new_schema_errors(data, path.read_bytes()) == []


def test_fields_and_bookmarks_that_the_text_depends_on_stay_and_are_listed():
    by_page = field('IF 1 = 1 "Last" "More"', "More").replace("</instrText></r>", f"</instrText></r>{field('PAGE')}")
    marked = f'<bookmarkStart id="1" name="walkaway"/>{r("Cap")}<bookmarkEnd id="1"/>'
    used = field("SET Floor 750") + field("REF floor", "750") + field("REF walkaway", "Cap")
    scrubbed = cleaned(docx(p(by_page), p(marked + used)))
    assert scrubbed.remaining == [
        'Field codes with text that is not shown: “IF 1 = 1 "Last" "More"”, “SET Floor 750”',
        "The names of bookmarks that links or fields use: “walkaway”",
    ]


@pytest.mark.parametrize(
    "block",
    [
        p(r("750,000", '<highlight val="black"/>')),
        p(r("750,000", '<color val="FF0000"/><highlight val="red"/>')),
        p(r("750,000", '<shd val="clear" fill="000000"/>')),
        p(r("750,000", '<color val="336699"/>'), '<shd val="clear" fill="336699"/>'),
        table(row(f'<tc><tcPr><shd val="solid"/></tcPr>{p("750,000")}</tc>')),
        p("750,000", '<pStyle val="Tiny"/>'),
    ],
)
def test_text_that_cannot_be_told_from_what_is_behind_it_is_listed(block):
    styles = '<style styleId="Tiny"><rPr><sz val="2"/></rPr></style>'
    data = docx(block, p(r("legible", '<highlight val="yellow"/>')), styles=styles)
    assert cleaned(data).remaining == ["Text that is tiny, white or blacked out: “750,000”"]
