"""The Agent, Room, Plan and Hard calls panels, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from studio.records.ports import REVISOR
from tests.support.documents import docx, span
from tests.support.gate import CONTRACT, send
from tests.support.modules import program, requests_to

MARKUP = '<b>Approve now</b><img src="x.png"> Replace "30 days" with "1 day"'
HELD = """
while not pathlib.Path(__file__).with_suffix(".go").exists():
    time.sleep(0.01)
answer(message="Slow view")
"""


@pytest.fixture
def desk(studio):
    studio.open_bytes(CONTRACT)
    return studio


def shown(studio, name):
    studio.context.commands.run(f"go_to_{name}")
    studio.settle()
    return studio.desk.modules[name].body


def cards(body):
    return "\n".join(body.cards.card(at).text for at in range(body.cards.count))


def put(studio, body, text, button):
    body.text.setPlainText(text)
    studio.press(button)


def test_the_panels_are_absent_and_unbuilt_until_wanted(desk):
    names = ("agent", "room", "plan", "hard_calls")
    assert not set(names) & set(desk.desk.side.present)
    assert [desk.desk.modules[each].body for each in names] == [None] * 4


def test_an_edit_request_needs_nothing_set_up(desk):
    desk.select("30 days")
    agent = shown(desk, "agent")
    assert desk.window.focusWidget() is agent.text
    assert agent.size() == desk.desk.modules["agent"].size()
    assert "30 days" in agent.about.text()
    assert "Private notes never go" in agent.leaving.text()
    assert "Ask" not in desk.buttons()
    put(desk, agent, 'Replace this with "45 days"', "Request an edit")
    desk.until(lambda: "draft is back" in desk.banners())
    assert "45 days" not in desk.context.snapshot.content.text
    assert "It proposed edits" in cards(shown(desk, "agent"))


def test_an_answer_stays_text_and_the_conversation_outlasts_a_restart(desk, home):
    module = program(home, "regular_agent", f"answer(message={MARKUP!r}, resumable=True)", "Ada")
    agent = shown(desk, "agent")
    assert "new conversation" in agent.memory.text()
    put(desk, agent, "Is it fair?", "Ask")
    desk.until(lambda: MARKUP in cards(agent))
    assert desk.banners() == ""
    desk.press("Copy")
    assert QApplication.clipboard().text() == MARKUP
    desk.press("Keep as a note")
    state = desk.context.state
    assert [each.body.endswith(MARKUP) for each in desk.context.snapshot.notes] == [True]
    assert (state.sealed, len(state.versions), len(state.dispatches.by_id)) == (False, 1, 1)
    assert {each.textFormat() for each in agent.findChildren(QLabel)} == {Qt.TextFormat.PlainText}

    desk.close()
    desk.start()
    desk.bench.open_review(state.id)
    desk.settle()
    agent = shown(desk, "agent")
    assert "1 earlier exchange" in agent.memory.text()
    put(desk, agent, "Why?", "Ask")
    desk.until(lambda: cards(agent).count(MARKUP) == 2)
    assert [each["text"] for each in requests_to(module)[1]["conversation"]] == ["Is it fair?", MARKUP]


def test_nothing_leaves_the_computer_before_the_lawyer_agrees(desk, home):
    program(home, "regular_agent", 'answer(message="Yes")', host="models.example")
    agent = shown(desk, "agent")
    assert "models.example" in agent.leaving.text()
    put(desk, agent, "Is it fair?", "Ask")
    assert "off this computer" in desk.message()
    assert not desk.context.state.dispatches.by_id
    desk.press("Ask")
    desk.press("Allow")
    desk.until(lambda: "Yes" in cards(agent))


def test_a_room_shows_answers_as_they_come_and_tells_of_one_out_of_sight(desk, home):
    program(home, "regular_agent", 'answer(message="Quick view")', "Quick")
    program(home, "regular_agent", "sys.exit(3)", "Broken")
    program(home, "research_module", HELD, "Slow")
    room = shown(desk, "room")
    put(desk, room, "Is it usual?", "Ask them")
    desk.until(lambda: all(each in cards(room) for each in ("Quick view", "exit code 3", "Slow is working")))
    room.cards.choose(2)
    assert "Try again" in desk.buttons()
    desk.context.commands.run("go_to_versions")
    desk.settle()
    (home.parent / "Slow.go").touch()
    desk.until(lambda: desk.banners() == "Slow answered.")
    desk.press("Read it")
    desk.until(lambda: desk.banners() == "")
    desk.press("Keep as a note")
    assert [each.body for each in desk.context.snapshot.notes] == ["From Slow, asked “Is it usual?”:\nSlow view"]


def test_a_modified_plan_is_seen_again_before_it_is_carried_out(desk):
    orders = 'Replace "30 days" with "45 days"\nReplace "Ohio" with "Texas"'
    desk.bench.run(lambda review: send(review, "builtin", orders, REVISOR, plan_first=True))
    desk.until(lambda: "plan of 2 steps" in desk.banners())
    desk.press("Review the plan")
    plan = desk.desk.modules["plan"].body
    desk.press("Modify…")
    desk.dialog().text.setPlainText('Replace "30 days" with "60 days"')
    desk.press("Modify")
    desk.press("Defer")
    assert "under Comments" in plan.effect.text()
    desk.press("Send back to replan")
    desk.until(lambda: "plan of 1 step" in desk.banners())
    desk.press("Review the plan")
    assert "60 days" in cards(plan)
    assert desk.context.state.drafts == []
    desk.press("Approve all")
    desk.until(lambda: "draft is back" in desk.banners())
    assert "plan" not in desk.desk.side.present
    assert [each.body for each in desk.context.snapshot.notes] == ['Replace "Ohio" with "Texas"']


def test_a_hard_call_leads_to_its_place_and_becomes_an_instruction(desk, home):
    call = {"question": "Which forum?", "options": ["Ohio", "Delaware"], "anchor": {"quote": "Ohio"}}
    program(home, "regular_agent", f"answer(hard_calls=[{call}])")
    put(desk, shown(desk, "agent"), "Any doubts?", "Ask")
    desk.until(lambda: "left 1 hard call" in desk.banners())
    desk.press("Show hard calls")
    desk.desk.modules["hard_calls"].body.cards.choose(0)
    assert desk.view.caret == span(desk.context.content, "Ohio")[0]
    desk.press("Decide…")
    desk.press("Decide")
    assert "Choose an option" in desk.dialog().error.text()
    desk.dialog().options.button(1).click()
    desk.press("Decide")
    assert "hard_calls" not in desk.desk.side.present
    assert [each.body for each in desk.context.snapshot.notes] == ["The answer to “Which forum?” is: Delaware"]


def test_a_link_chooses_the_hard_call_at_its_place(desk, home):
    calls = [{"question": "Keep it?", "anchor": {"quote": each}} for each in ("30 days", "Ohio")]
    program(home, "regular_agent", f"answer(hard_calls={calls})")
    put(desk, shown(desk, "agent"), "Any doubts?", "Ask")
    desk.until(lambda: "left 2 hard calls" in desk.banners())
    for at, words in ((1, "Ohio"), (0, "30 days")):
        desk.context.link_followed.emit("hard_calls", span(desk.context.content, words)[0])
        assert desk.desk.modules["hard_calls"].body.cards.current == at


def test_the_lawyer_is_told_when_no_plan_comes(desk, home):
    program(home, "revisor", 'answer(message="Nothing to do")')
    desk.bench.run(lambda review: send(review, "revisor", "Tidy it", REVISOR, plan_first=True))
    desk.until(lambda: "gave no plan. Nothing to do" in desk.banners())
    assert "plan" not in desk.desk.side.present
    for _ in range(2):
        desk.press("Keep my instructions")
        assert [each.body for each in desk.context.snapshot.notes] == ["Tidy it"]


FIRST_ONLY = """
step = {"plan_step_id": "days", "description": "Lengthen it", "for_id": request["asks"][0]["id"]}
while "plan" in request and not pathlib.Path(__file__).with_suffix(".go").exists():
    time.sleep(0.01)
answer(plan={"steps": [step]})
"""


def plan_for(desk, module_id, orders):
    desk.bench.run(lambda review: send(review, module_id, orders, REVISOR, plan_first=True))
    desk.until(lambda: "has a plan" in desk.banners())
    desk.press("Review the plan")
    return desk.desk.modules["plan"].body


def test_an_instruction_with_no_step_is_shown_as_not_planned(desk, home):
    program(home, "revisor", FIRST_ONLY)
    plan = plan_for(desk, "revisor", "Lengthen the period\nMove to Texas")
    assert "none for 1 of your requests" in plan.headline.text()
    assert all(each in plan.cards.card(1).text for each in ("Not planned", "Move to Texas"))
    plan.cards.choose(1)
    desk.press("Reject the plan")
    desk.press("Reject")
    assert [each.body for each in desk.context.snapshot.notes] == ["Move to Texas"]


def test_step_decisions_and_an_unsent_question_wait_in_their_own_review(desk, home):
    program(home, "regular_agent", "answer()", "Ada")
    plan = plan_for(desk, "builtin", 'Replace "30 days" with "45 days"\nReplace "Ohio" with "Texas"')
    desk.press("Drop")
    agent, first = shown(desk, "agent"), desk.context.state.id
    desk.pick(agent.to, "Built-in Revisor (rule-based)")
    agent.text.setPlainText("A long question")
    desk.press("‹ Inbox")
    desk.open_bytes(docx("Another matter"))
    assert shown(desk, "agent").text.toPlainText() == ""
    desk.bench.open_review(first)
    desk.settle()
    assert (shown(desk, "agent").text.toPlainText(), agent.to.currentData()) == ("A long question", "builtin")
    desk.press("Review the plan")
    assert "Dropped" in plan.cards.card(0).text


def test_a_cost_that_several_share_is_said_of_one(desk, home):
    for name in ("Rita", "Tom"):
        program(home, "regular_agent", "answer()", name)
    words = shown(desk, "room").leaving.text()
    assert "Rita: Its cost" in words and "The same goes for Tom." in words


def test_the_plan_panel_stays_while_the_revisor_plans_again(desk, home):
    program(home, "revisor", FIRST_ONLY, "Rex")
    plan = plan_for(desk, "Rex", "Lengthen the period\nMove to Texas")
    desk.press("Modify…")
    desk.press("Modify")
    desk.press("Send back to replan")
    assert (desk.desk.side.current, plan.headline.text()) == ("plan", "Rex is planning again.")
    (home.parent / "Rex.go").touch()
    desk.until(lambda: "proposes 1 step" in plan.headline.text())
    assert desk.desk.side.current == "plan"
