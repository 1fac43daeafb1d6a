"""Building and steering a sequence by the window's own buttons."""

from PySide6.QtCore import Qt

from studio.modules import taking
from studio.stages import templates
from tests.support import gate
from tests.support.gate import CONTRACT, connect, finding, received
from tests.support.modules import program, requests_to
from tests.support.stages import MEMO, begin, evaluating, revising, step


def new_sequence(studio):
    studio.window.commands.run("go_to_stages")
    studio.settle()
    studio.press("New sequence…")
    return studio.dialog()


def test_a_sequence_is_rearranged_kept_as_a_template_reused_and_deleted(studio, home):
    studio.open_bytes(CONTRACT)
    sheet = new_sequence(studio)
    assert (sheet.confirm.isEnabled(), sheet.editors[0].warning.text()) == (False, "Choose who does this stage.")
    assert "only literal instructions" in sheet.editors[1].warning.text()
    sheet.editors[0].remove.click()
    studio.press("Add a stage")
    sheet.editors[2].instruction.setPlainText("Mine")
    sheet.editors[2].up.click()
    studio.pick(sheet.mode, "Wait for me to start each stage")
    studio.press("Save as a template…")
    studio.dialog().name.setText("Twice")
    studio.press("Save")
    studio.press("Cancel")
    sheet = new_sequence(studio)
    studio.pick(sheet.templates.choice, "Twice")
    assert [each.step.instruction[:5] for each in sheet.editors] == ["Revis", "Mine", "Check"]
    assert sheet.mode.currentData() == "manual_advance"
    studio.press("Delete template")
    studio.press("Delete")
    assert templates.saved(home) == []


def test_a_sequence_needs_consent_and_is_tried_again_paused_and_cancelled(studio, home):
    flag = home.parent / "mended"
    code = f"pathlib.Path({str(flag)!r}).exists() or sys.exit(3)\n{MEMO}"
    researcher = program(home, "research_module", code, host="research.invalid")
    revisor, _ = connect(home, "revisor"), connect(home, "evaluator")
    studio.open_bytes(CONTRACT)
    assert not new_sequence(studio).confirm.isEnabled()
    studio.press("Allow…")
    studio.press("Allow")
    studio.press("Start")
    studio.until(lambda: "Paused at stage 1 of 3" in studio.banners())
    flag.touch()
    studio.press("Try again")
    studio.until(lambda: "Waiting for revisor" in studio.banners() and "Pause after this stage" in studio.buttons())
    studio.press("Pause after this stage")
    assert "It will pause" in studio.banners()
    studio.press("Cancel sequence")
    assert set(studio.buttons()) == {"Cancel the sequence", "Keep it"}
    studio.press("Cancel the sequence")
    standings = [each.splitlines()[0].partition(" · ")[2] for each in studio.tab(studio.desk.modules["stages"])]
    assert (standings, len(requests_to(researcher)), len(received(revisor))) == (["done", "cancelled", "not run"], 2, 1)


def judged_draft(studio, home):
    revisor = program(home, "revisor", revising(("30 days", "two weeks")))
    evaluator = program(home, "evaluator", evaluating(finding("two weeks", "Use days"), verdict="fail"), "Eve")
    studio.open_bytes(CONTRACT)
    studio.bench.run(lambda review: begin(review, step(revisor), step(evaluator)))
    studio.until(lambda: "sequence finished" in studio.banners())


def test_a_failing_verdict_is_on_its_card_and_the_banner_and_its_finding_is_not_stale(studio, home):
    judged_draft(studio, home)
    assert "The verdict of Eve was a fail" in studio.banners()
    assert "verdict: fail" in studio.tab(studio.desk.modules["stages"])[1]
    (card,) = studio.tab(studio.desk.findings)
    assert "Stale" not in card and "not yet in your document" in card


def test_findings_and_a_verdict_go_with_a_discarded_draft(studio, home):
    judged_draft(studio, home)
    warnings = []

    def look(review):
        lines = gate.sheet(review, "approve_continue").lines
        warnings.append([each.text for each in lines if "finding" in each.text or "failed" in each.text])

    for operation in (look, lambda review: taking.discard(review, review.state.drafts[0]), look):
        studio.bench.run(operation)
    studio.settle()
    assert ([len(each) for each in warnings], studio.context.snapshot.placed.findings) == ([2, 0], [])


def test_a_revisors_remark_is_not_offered_as_a_memo(studio, home):
    researcher, revisor = program(home, "research_module", MEMO), program(home, "revisor", "answer(message='I saw 4')")
    studio.open_bytes(CONTRACT)
    studio.bench.run(lambda review: begin(review, step(researcher), step(revisor)))
    studio.until(lambda: "sequence finished" in studio.banners())
    assert "I saw 4" in studio.tab(panel := studio.desk.modules["stages"])[1]
    assert [[name for name, _ in panel.cards.card(at).actions] for at in (0, 1)] == [["Read memo"], []]


def test_escape_asks_before_discarding_an_edited_sheet(studio):
    studio.open_bytes(CONTRACT)
    studio.qtbot.keyClick(new_sequence(studio), Qt.Key.Key_Escape)
    assert studio.dialog() is None
    sheet = new_sequence(studio)
    sheet.editors[0].instruction.setPlainText("My long brief")
    for choice, left in (("Keep editing", sheet), ("Discard", None)):
        studio.qtbot.keyClick(sheet, Qt.Key.Key_Escape)
        studio.press(choice)
        assert studio.dialog() is left
