"""From an instruction to an approved file, by the window's own buttons, with modules that are real programs."""

import sys

import pytest

from studio.modules import registry
from tests.support.documents import edited
from tests.support.gate import CLAUSES, CONTRACT, wording
from tests.support.modules import program, requests_to, returning

ORDER = 'Replace "30 days" with "45 days"'
PAID_LATER = "The Buyer shall pay within 45 days."


@pytest.fixture
def desk(studio):
    studio.open_bytes(CONTRACT)
    return studio


def send(studio, text):
    studio.press("Send to Revisor")
    studio.dialog().request.instruction.setPlainText(text)
    studio.until(studio.dialog().confirm.isEnabled)
    studio.press("Send to Revisor")


def receipt(studio):
    studio.until(lambda: studio.desk.receipt.draft and not studio.bench.busy)
    assert studio.desk.side.current == "revision_receipt"
    return studio.tab(studio.desk.receipt)


def act(studio, words, name):
    studio.choose(panel := studio.desk.receipt, words)
    dict(panel.cards.card(panel.cards.current).actions)[name]()
    studio.settle()


def test_the_built_in_revisor_works_with_nothing_set_up_and_the_rest_goes_round_again(desk):
    send(desk, f"{ORDER}\nMake notice easier")
    cards = receipt(desk)
    assert any("Made exactly" in each for each in cards)
    assert any("unable to do it" in each for each in cards)
    assert wording(desk.saved()) == list(CLAUSES)

    desk.press("Accept all that I asked for")
    assert wording(desk.saved())[0] == PAID_LATER
    assert not desk.context.content.changes

    desk.window.commands.run("send_rest")
    desk.settle()
    assert desk.dialog().request.instruction.toPlainText() == "Make notice easier"


def test_what_nobody_asked_for_comes_first_and_each_edit_is_rejected_or_amended(desk, home):
    returning(home, edited(edited(edited(CONTRACT, "30 days", "45 days"), "Ohio", "Texas"), "must", "may"))
    send(desk, ORDER)
    first, second, *_ = receipt(desk)
    assert ("NOT ASKED FOR" in first, "shall/may" in first, "Texas" in second) == (True, True, True)

    act(desk, "shall/may", "Reject")
    act(desk, "Texas", "Amend")
    desk.type("Utah")
    desk.press("Accept all that I asked for")

    assert wording(desk.saved()) == [PAID_LATER, CLAUSES[1], "The laws of Utah govern."]


def test_the_lawyer_lifts_a_lock_for_one_edit(desk, home):
    returning(home, edited(CONTRACT, "30 days", "45 days"))
    desk.select("within 30 days")
    desk.window.commands.run("lock")
    send(desk, ORDER)
    assert any("Locked: held back" in each for each in receipt(desk))
    assert not desk.buttons()["Accept all that I asked for"].isEnabled()

    act(desk, "Locked", "Lift the lock")
    act(desk, "Lock lifted", "Accept")

    assert wording(desk.saved())[0] == PAID_LATER


def test_a_crash_is_told_and_trying_again_brings_the_draft(desk, home):
    module = program(home, "revisor", "raise SystemExit('Out of credit')")
    send(desk, ORDER)
    desk.until(lambda: "Try again" in desk.buttons())
    assert "Out of credit" in desk.banners()
    program(home, "revisor", 'answer(edits=[{"quote": "30 days", "replacement": "45 days"}])')

    desk.press("Try again")

    assert any("Made exactly" in each for each in receipt(desk))
    assert len(requests_to(module)) == 2


def test_the_lawyer_goes_on_working_and_cancels(desk, home):
    module = program(home, "revisor", "time.sleep(60)")
    send(desk, ORDER)
    desk.until(lambda: requests_to(module) and "is working" in desk.banners())
    desk.press("Reopen review")
    desk.caret_after("Ohio")
    desk.type(", USA")

    desk.press("Cancel")

    desk.until(lambda: not desk.bench.background.is_working)
    assert "Ohio, USA" in wording(desk.saved())[2]


def test_a_program_is_tested_with_no_word_of_the_review_and_connected(desk, home):
    module = program(home, "revisor", 'answer(message="Ready")')
    registry.disconnect(home, module.id)
    desk.window.commands.run("connections")
    desk.press("Connect another…")
    dialog = desk.dialog()
    desk.pick(dialog.kind, "A program")
    dialog.program.edit.setText(sys.executable)
    dialog.arguments.setText(f'"{module.command[-1]}"')

    desk.press("Test it")
    desk.until(lambda: "Ready" in dialog.outcome.text())
    desk.press("Connect")

    assert "Buyer" not in str(requests_to(module))
    assert [each.command for each in registry.connected(home)] == [(sys.executable, module.command[-1])]
