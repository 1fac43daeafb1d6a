"""The main job in the real window, on a real contract, with a real LibreOffice."""

from native.formats import open_artifact
from studio.gate.verification import decisions_on, store_faults
from studio.modules import registry
from studio.store.store import Store
from tests.support import gate
from tests.support.documents import parts_of, read, text_of
from tests.support.outside_tools import new_schema_errors

SECRET = "Client will concede this"


def leaks(data):
    return any(SECRET.encode() in part for part in parts_of(data).values())


def test_review_go_to_libreoffice_come_back_send_and_approve(studio, corpus, libreoffice, tmp_path):
    source = corpus / "legal" / "uk-contract-financial-distress.docx"
    original, desk = source.read_bytes(), studio.desk
    studio.bench.save_settings(editor=str(libreoffice.as_editor()))
    studio.open(source)
    content = studio.context.content
    assert content.place(content.text.index("shall survive termination")) == "1.2"

    studio.press("Accept all")
    assert studio.context.content.changes == []
    studio.press("Undo")
    assert len(studio.context.content.changes) == len(content.changes) > 0
    studio.press("Redo")
    studio.write("survive termination", SECRET)
    studio.write("financial standing", "Define this", "comment")
    studio.press("Reply")
    studio.press("Comment")
    desk.comments.composer.text.setPlainText("See Annex 1")
    studio.press("Add comment")

    studio.press("Open in LibreOffice")
    try:
        (working,) = (studio.bench.folder / "working").glob("*/*.docx")
        assert not leaks(working.read_bytes())
        assert new_schema_errors(working.read_bytes(), original) == []
        assert "Reply" not in studio.buttons()
        libreoffice.do("replace", "termination or expiry", "termination", "tracked")
        libreoffice.do("comment", "profits warning", "Too wide?")
        libreoffice.do("save")
        studio.until(lambda: "new comment" in studio.banners())
        assert "1 tracked change · 1 new comment" in studio.banners()

        # The studio is closed while LibreOffice has the file, and misses a save.
        studio.close()
        libreoffice.do("replace", "stock exchange", "regulator", "untracked")
        libreoffice.do("save")
        studio.start()
        studio.open(source)
        studio.until(lambda: "regulator" in studio.context.content.text)
        assert "1 edit made without tracking" in studio.banners()
    finally:
        libreoffice.do("leave")
    studio.until(lambda: studio.context.state.open_trip is None)

    desk = studio.desk
    assert studio.context.snapshot.notes[0].anchor.attached
    comments = studio.tab(desk.comments)
    assert all(any(text in card for card in comments) for text in ("Define this", "See Annex 1", "Too wide?"))
    studio.choose(desk.changes, "or expiry")
    studio.press("Accept")

    assert [card.split()[1] for card in studio.tab(desk.versions)] == ["4", "3", "2", "1"]
    assert any("Saved in LibreOffice" in card for card in studio.tab(desk.provenance))
    studio.choose(desk.versions, "Version 1")
    studio.press("View")
    assert studio.context.content.text == content.text
    studio.press("Restore this version")
    studio.choose(desk.versions, "Version 5")
    studio.press("Restore")
    assert "regulator" in studio.context.content.text

    studio.press("Send to Revisor")
    studio.pick(studio.dialog().request.to, "Connect another…")
    studio.dialog().folder.edit.setText(str(tmp_path))
    studio.press("Connect")
    studio.dialog().request.instruction.setPlainText("Answer the comments")
    studio.press("Send to Revisor")
    (parcel,) = gate.received(*registry.connected(studio.bench.folder))
    assert SECRET.encode() not in parcel["bytes"]["delivery.json"]
    assert "Too wide?" in [each["body"] for each in parcel["package"]["comments_to_address"]]
    assert not leaks(parcel["bytes"][source.name])

    studio.press("Reopen review")
    studio.press("Approve & Continue")
    studio.dialog().destination.edit.setText(str(approved := tmp_path / "approved.docx"))
    studio.dialog().confirm.click()
    studio.until(lambda: "Approved by Reviewer" in studio.banners())
    assert "1.2 The terms of this Schedule shall survive termination of this Contract." in map(
        str.strip, text_of(approved.read_bytes())
    )
    assert read(approved.read_bytes()).content.changes == []
    assert not leaks(approved.read_bytes())
    assert "survive termination of" in libreoffice.texts([approved])[0]
    with Store(studio.bench.folder) as store:
        assert decisions_on(store, approved.read_bytes())[-1][1].decided.action == "approve_continue"
        assert list(store_faults(store, open_artifact)) == []
    assert source.read_bytes() == original
