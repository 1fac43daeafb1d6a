"""Asking modules without closing the round, reviewing their plans, and deciding their hard calls."""

import base64
import zipfile

import pytest

from native.docx.sample import sample_agreement
from native.formats import open_artifact
from studio.assisting.asking import ask, ask_room
from studio.assisting.chats import chat_with
from studio.assisting.exchanges import IN_ROOM, exchanges, open_calls, paused_plans, transcript
from studio.assisting.hard_calls import resolve_call
from studio.assisting.keeping import keep_answer, parcel_of
from studio.assisting.plans import reject_plan, review_plan
from studio.errors import RefusedError
from studio.modules import registry, steering
from studio.modules.roles import ROLES
from studio.modules.taking import read_draft
from studio.proof.export import export_record
from studio.records.asking import StepDisposition
from studio.records.destinations import Destination, Receiver
from studio.records.ports import APPROVED, CARRIES, REVISOR, Group
from studio.review import locks
from studio.review.review import Review
from tests.support.documents import docx
from tests.support.gate import (
    CLAUSES,
    CONTRACT,
    approve,
    connect,
    note,
    on,
    received,
    record,
    rewrite,
    saved_outside,
    send,
    sheet,
    submitted,
    wording,
)
from tests.support.model_server import model_server
from tests.support.modules import program, requests_to, run_waiting

DAYS, OHIO, WRITING = 'Replace "30 days" with "45 days"', 'Replace "Ohio" with "Texas"', 'Delete "in writing"'
RESUMING = 'answer(message="Reply to " + request["asks"][0]["text"], resumable=True)'
PLANNING = """
if request["expected_response"] == "revision_plan":
    answer(plan={"steps": [
        {"plan_step_id": "days", "description": "Change 30 days to 45 days", "for_id": request["asks"][0]["id"]},
        {"plan_step_id": "law", "description": "Move to Texas", "for_id": request["asks"][0]["id"]},
    ]})
else:
    answer(edits=[{"quote": "30 days", "replacement": "45 days"}, {"quote": "Ohio", "replacement": "Texas"}])
"""
CALLING = """
answer(edits=[{"quote": "30 days", "replacement": "45 days"}], hard_calls=[
    {"question": "Which forum suits the client?", "options": ["Ohio", "Delaware"], "anchor": {"quote": "Ohio"}}])
"""


@pytest.fixture
def review(start):
    return start(CONTRACT)


def asked(review, module_id, text, words=None, purpose="question", **options):
    ask(review, module_id, purpose, text, words and on(review, words), **options)
    run_waiting(review)
    return transcript(review.state, module_id)[-1]


def planned(review, module_id, instruction, **plan):
    send(review, module_id, instruction, REVISOR, plan_first=True, **plan)
    run_waiting(review)
    return paused_plans(review.state)[0]


def decided(review, *decisions):
    """A decision for each step. Anything but "approve", "drop" and "defer" is a step's new words."""
    (paused,) = paused_plans(review.state)
    dispositions = [
        StepDisposition(plan_step_id=step.plan_step_id, decision=f"{each}_step")
        if each in ("approve", "drop", "defer")
        else StepDisposition(plan_step_id=step.plan_step_id, decision="modify_step", modified_instruction=each)
        for step, each in zip(paused.plan.steps, decisions, strict=True)
    ]
    result = review_plan(review, paused.id, dispositions)
    run_waiting(review)
    return result


def draft_of(review):
    (version,) = review.state.drafts
    return wording(review.log.read_ref(version.ref)), read_draft(review, version).receipt


def status(review, module_id, **options):
    return chat_with(review.state, review.log.store.folder, module_id, **options).ref.continuation_status


def warnings(review, panel):
    lines = sheet(review, "approve_continue", save_as="out.docx").lines
    return [each for each in lines if each.link and each.link.to == panel and each.tone == "warning"]


@pytest.fixture
def call(review, home):
    program(home, "revisor", CALLING)
    asked(review, "revisor", "Lengthen the period", purpose="edit")
    return open_calls(review.state)[0].raised


def test_gs_rs_25_module_activation_chat_availability(review, home, store, tmp_path):
    talker = program(home, "regular_agent", RESUMING, "talker")
    forgetful = program(home, "regular_agent", 'answer(message="No")', "forgetful")
    asked(review, "talker", "First?", "30 days")
    asked(review, "forgetful", "First?")
    review = Review.load(store, review.state.id, open_artifact, "Reviewer")
    assert (status(review, "talker"), status(review, "forgetful")) == ("resumable", "not_resumable")

    asked(review, "talker", "Second?")
    asked(review, "forgetful", "Second?")
    resumed = requests_to(talker)[1]
    assert [each["text"] for each in resumed["conversation"]] == ["First?\nOn: “30 days”", "Reply to First?"]
    assert resumed["package"]["chat"]["continuation_status"] == "resumable"
    assert requests_to(forgetful)[1]["conversation"] == []
    asked(review, "talker", "Third?", afresh=True)
    assert requests_to(talker)[2]["conversation"] == []

    assert status(review, "builtin") == "capability_missing"
    registry.disconnect(home, "forgetful")
    assert status(review, "forgetful") == "capability_missing"
    registry.connect(home, talker.but(clearance=talker.clearance.but(matters=("Another",))))
    assert status(review, "talker") == "policy_blocked"
    with pytest.raises(RefusedError, match="not cleared"):
        asked(review, "talker", "Fourth?")
    approve(review, tmp_path / "out.docx")
    assert status(review, "talker") == "archived"


def test_an_edit_request_comes_back_as_a_proposal_with_nothing_set_up(review):
    rewrite(review, "Ohio", "Maine")
    exchange = asked(review, "builtin", 'Replace this with "45 days"', "30 days", "edit")
    text, receipt = draft_of(review)
    assert "45 days" in str(text)
    assert "Maine" in str(text)
    assert "45 days" not in review.content.text
    assert [each.standing for each in receipt.edits] == ["asked"]
    assert parcel_of(review, exchange.dispatch).files[0].ref == review.state.current.ref
    assert (review.state.sealed, dict(review.state.dispatches.used)) == (False, {"mutating_assist_rounds": 1})


def test_anchors_are_true_of_the_bytes_that_go_and_private_notes_stay(review, home):
    module = program(home, "regular_agent", RESUMING)
    saved_outside(review, docx("The Buyer shall pay.", *CLAUSES[1:]))
    note(review, "Our floor is confidential", "Ohio")
    locks.lock(review, on(review, "in writing"))
    asked(review, module.id, "Why?", "Ohio")
    asked(review, module.id, "Change it", "Ohio", "edit")
    question, edit = requests_to(module)
    sent = open_artifact(base64.b64decode(edit["files"][0]["base64"]), "sent.docx").content
    anchors = edit["asks"][0]["anchor"], *edit["locked"]
    assert anchors[0]["start"] != on(review, "Ohio").start
    assert sent.between(anchors[0]["start"], anchors[0]["end"]) == "Ohio"
    assert "in writing" in [sent.between(each["start"], each["end"]) for each in anchors]
    assert question["locked"] == []
    assert "confidential" not in str([question, edit])


def test_questions_and_edits_draw_on_their_own_budgets(store, home):
    budget = {"max_advise_turns": 1, "max_mutating_assist_rounds": 1, "on_budget_exceeded": "block"}
    _, review = submitted(store, CONTRACT, policy={"budget": budget})
    one, two = (program(home, "regular_agent", RESUMING, name) for name in ("one", "two"))
    for each in (one, two):
        registry.connect(home, each.but(clearance=each.clearance.but(taint=review.state.governance.taint)))
    with pytest.raises(RefusedError, match="1 request for advice"):
        ask_room(review, ["one", "two"], "Fair?", None)
    assert not review.state.dispatches.by_id
    asked(review, "one", "Fair?")
    asked(review, "builtin", DAYS, purpose="edit")
    with pytest.raises(RefusedError, match="1 request for a new draft"):
        asked(review, "builtin", OHIO, purpose="edit")


def test_a_policy_that_allows_no_sending_allows_no_asking(store):
    _, review = submitted(store, CONTRACT, policy={"gate": {"allowed_outputs": [APPROVED]}})
    assert status(review, "builtin", purpose="edit") == "policy_blocked"
    with pytest.raises(RefusedError, match="policy does not allow"):
        asked(review, "builtin", DAYS, purpose="edit")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"host": "models.example"}, "have not agreed"),
        ({"receiver": Receiver(max_bytes=10)}, "too large"),
        ({"receiver": Receiver(data_groups=(Group.DOCUMENT, Group.INSTRUCTIONS))}, "cannot take locks"),
    ],
)
def test_a_request_that_may_not_go_leaves_no_trace(review, home, fields, why):
    program(home, "regular_agent", RESUMING, **fields)
    rewrite(review, "Ohio", "Maine")
    head = review.log.head
    with pytest.raises(RefusedError, match=why):
        asked(review, "regular_agent", "Shorten it", purpose="edit")
    assert review.log.head == head
    assert "Maine" in review.content.text


def test_a_colleague_gets_the_question_in_words_once_it_is_agreed_to(review, home):
    folder = connect(home, "regular_agent", host="share.example")
    steering.consent(review, folder.id)
    asked(review, folder.id, "Is this usual?", "30 days")
    assert "Is this usual?\nOn “30 days”" in received(folder)[0]["bytes"]["Instructions.txt"].decode()


def test_gs_rs_24_doc12_room_import_back(review, home):
    modules = [program(home, "regular_agent", f'answer(message="{name} thinks so")', name) for name in ("Ada", "Bo")]
    ask_room(review, ["Ada", "Bo"], "Is this usual?", on(review, "Ohio"))
    run_waiting(review)
    answers = exchanges(review.state, IN_ROOM)
    assert [each.reply for each in answers] == ["Ada thinks so", "Bo thinks so"]
    assert [requests_to(each)[0]["asks"][0]["anchor"]["quote"] for each in modules] == ["Ohio", "Ohio"]
    assert review.notes() == []

    rewrite(review, "30 days", "a calendar month")
    keep_answer(review, answers[1])
    (kept,) = review.notes()
    assert (kept.visibility, kept.directions) == ("private_note", None)
    assert kept.body == "From Bo, asked “Is this usual?”:\nBo thinks so"
    assert review.content.between(kept.anchor.start, kept.anchor.end) == "Ohio"
    assert [each.dispatch.delivery.port for each in answers] == [None, None]
    assert not [port for port in CARRIES if "room" in port]


def test_an_answer_that_reads_as_an_instruction_triggers_nothing(review, home):
    program(home, "regular_agent", f"answer(message={DAYS!r})")
    keep_answer(review, asked(review, "regular_agent", "Thoughts?"))
    assert [each.directions for each in review.notes()] == [None]
    assert (len(review.state.versions), len(review.state.dispatches.by_id)) == (1, 1)
    asked(review, "builtin", OHIO, purpose="edit")
    assert "30 days" in str(draft_of(review)[0])


def test_gs_rs_07_plan_review_disposition(review):
    locks.lock(review, on(review, "The Buyer"))
    paused = planned(review, "builtin", f"{DAYS}\n{OHIO}\n{WRITING}")
    assert review.state.drafts == []
    assert len(warnings(review, "plan")) == 1
    with pytest.raises(RefusedError, match="each step"):
        review_plan(review, paused.id, [])

    result = decided(review, "approve", "drop", "defer")
    assert (result.overall_decision, result.requires_recompile) == ("approve_plan_for_execution", False)
    assert record(review, review.state.settled[paused.id].record_ref) == result.to_json()
    text, receipt = draft_of(review)
    assert text == wording(docx(CLAUSES[0].replace("30", "45"), *CLAUSES[1:]))
    assert [each.asked.text for each in receipt.outcomes] == [DAYS]
    first, second = (parcel_of(review, each) for each in review.state.dispatches.by_id.values())
    assert (second.files, second.locked, second.package) == (first.files, first.locked, first.package)
    assert second.locked
    assert [(each.body, bool(each.directions)) for each in review.notes()] == [(WRITING, True)]
    assert (warnings(review, "plan"), review.state.dispatches.used["revisor_dispatches"]) == ([], 1)
    with pytest.raises(RefusedError, match="no longer waiting"):
        reject_plan(review, paused.id)


def test_gs_rs_16_plan_step_modify_requires_recompile(review):
    planned(review, "builtin", f"{DAYS}\n{OHIO}")
    result = decided(review, 'Replace "30 days" with "60 days"', "approve")
    assert (result.overall_decision, result.requires_recompile) == (
        "approve_with_step_changes_requires_recompile",
        True,
    )
    assert review.state.drafts == []
    assert "60 days" in paused_plans(review.state)[0].plan.steps[0].description
    decided(review, "approve", "approve")
    assert draft_of(review)[0] == wording(
        docx(CLAUSES[0].replace("30", "60"), CLAUSES[1], CLAUSES[2].replace("Ohio", "Texas"))
    )


def test_the_built_in_revisor_plans_no_step_for_a_comment(start):
    review = start(sample_agreement())
    paused = planned(review, "builtin", 'Rename "Supplier" to "Vendor"')
    assert "comment" in [each.kind for each in parcel_of(review, paused.dispatch).asks]
    assert len(paused.plan.steps) == 1


def test_a_revisor_that_edits_in_place_of_recompiling_is_refused(review, home):
    program(
        home, "revisor", PLANNING.replace('request["expected_response"] == "revision_plan"', '"plan" not in request')
    )
    planned(review, "revisor", "Improve it")
    decided(review, "Make it 60 days", "approve")
    assert review.state.drafts == []
    assert "a plan had to be reviewed first" in [*review.state.dispatches.by_id.values()][-1].problem


def test_an_edit_for_a_dropped_step_is_not_one_that_was_asked_for(review, home):
    module = program(home, "revisor", PLANNING)
    planned(review, "revisor", "Lengthen the 30 days, and move from Ohio to Texas")
    decided(review, "approve", "drop")
    assert [each["text"] for each in requests_to(module)[1]["asks"]] == ["Change 30 days to 45 days"]
    assert {each.after: each.standing for each in draft_of(review)[1].edits} == {"45": "asked", "Texas": "unasked"}


def test_a_rejected_plan_sends_nothing_and_a_deferred_instruction_is_not_doubled(review):
    key = note(review, DAYS, intent="revise")
    result = reject_plan(review, planned(review, "builtin", "", note_ids=(key,)).id)
    assert (result.overall_decision, len(review.state.dispatches.by_id)) == ("reject_plan", 1)
    planned(review, "builtin", "", note_ids=(key,))
    decided(review, "defer")
    assert [each.comment_id for each in review.notes()] == [key]
    assert (paused_plans(review.state), len(review.state.dispatches.by_id)) == ([], 2)


def test_a_model_plans_recompiles_and_carries_out(review, home):
    def reply(request):
        if "steps" in request.schema["properties"]:
            return {"steps": [{"request": each["request"], "description": f"Do {each}"} for each in request.requests]}
        edit = {"request": "R1", "paragraph": 1, "quote": "30 days", "replacement": "60 days"}
        return {"edits": [edit], "outcomes": [], "hard_calls": []}

    with model_server(reply) as server:
        routes = ROLES["revisor"].routes
        registry.connect(
            home, Destination(id="m", name="m", kind="model", role="revisor", routes=routes, model=server.settings())
        )
        planned(review, "m", "Lengthen the period\nMove to Texas")
        decided(review, "Make the period 60 days", "drop")
        assert ["60 days" in each.description for each in paused_plans(review.state)[0].plan.steps] == [True]
        decided(review, "approve")
    assert "Texas" not in server.requests[-1].user
    text, receipt = draft_of(review)
    assert "60 days" in str(text)
    assert [each.asked.text for each in receipt.outcomes] == ["Make the period 60 days"]


@pytest.mark.parametrize("decision", ["send_to_revisor", "rewrite_for_neutrality"])
def test_a_hard_call_that_needs_a_repair_makes_an_instruction(review, call, decision):
    assert [each.link.position for each in warnings(review, "hard_calls")] == [on(review, "Ohio").start]
    resolution = resolve_call(review, call.id, decision, 1, "Keep it short")
    (instruction,) = review.notes()
    assert resolution.generated_repair_instruction_ref == f"item:{instruction.comment_id}"
    assert (instruction.directions.intent, instruction.anchor.quote) == ("revise", "Ohio")
    assert instruction.body.endswith("is: Delaware\nKeep it short")
    assert record(review, resolution.hard_call_ref)["question"] == call.call.question
    assert warnings(review, "hard_calls") == []


def test_a_referred_hard_call_stays_open_until_it_is_decided(review, call):
    resolve_call(review, call.id, "escalate_to_human", note="Ask the client")
    assert "referred" in warnings(review, "hard_calls")[0].text
    with pytest.raises(RefusedError, match="what is to be done"):
        resolve_call(review, call.id, "custom")
    assert resolve_call(review, call.id, "accept_risk").generated_repair_instruction_ref is None
    assert (open_calls(review.state), len(review.state.drafts)) == ([], 1)
    assert [each.directions for each in review.notes()] == [None]
    with pytest.raises(RefusedError, match="already been decided"):
        resolve_call(review, call.id, "custom", note="Again")


def test_rejecting_the_output_discards_the_draft(review, call):
    resolve_call(review, call.id, "reject_output")
    assert (review.state.drafts, open_calls(review.state)) == ([], [])


def test_a_default_record_holds_no_question_or_answer(review, home, call, tmp_path):
    program(home, "regular_agent", 'answer(message="Zebra reply")')
    keep_answer(review, asked(review, "regular_agent", "Zebra question"))
    ask_room(review, ["regular_agent"], "Zebra room", None)
    run_waiting(review)
    resolve_call(review, call.id, "escalate_to_human", note="Zebra note")
    approve(review, tmp_path / "out.docx")
    held = {}
    for private in (False, True):
        export_record(review, path := tmp_path / f"{private}.zip", with_private_notes=private)
        with zipfile.ZipFile(path) as archive:
            held[private] = b"".join(map(archive.read, archive.namelist()))
    assert [words for words in (b"Zebra", b"Which forum", b"Lengthen") if words in held[False]] == []
    assert b"Zebra question" in held[True]


@pytest.mark.parametrize("decision", ["approve", "drop", "Make it 60 days"])
def test_an_instruction_that_no_step_covers_waits_as_an_instruction(review, home, decision):
    program(home, "revisor", PLANNING)
    waiting = note(review, WRITING, intent="revise")
    planned(review, "revisor", f"{DAYS}\n{OHIO}", note_ids=(waiting,))
    decided(review, decision, decision)
    assert [(each.body, bool(each.directions)) for each in review.notes()] == [(WRITING, True), (OHIO, True)]


@pytest.mark.parametrize(("decision", "kept"), [("approve", []), ("drop", [DAYS])])
def test_an_instruction_is_sent_again_or_kept_when_the_steps_name_no_request(review, home, decision, kept):
    program(home, "revisor", PLANNING.replace('request["asks"][0]["id"]', "None"))
    planned(review, "revisor", DAYS)
    decided(review, "approve", decision)
    assert [each.body for each in review.notes()] == kept


def test_a_modified_step_that_the_new_plan_leaves_out_is_kept(review, home):
    code = """
    asks = request["asks"][: 1 if "plan" in request else 2]
    answer(plan={"steps": [{"plan_step_id": each["id"], "description": "Do", "for_id": each["id"]} for each in asks]})
    """
    program(home, "revisor", code)
    planned(review, "revisor", OHIO, note_ids=(note(review, DAYS, intent="revise"),))
    decided(review, "approve", "Make the period fairer")
    decided(review, "drop")
    assert [each.body for each in review.notes()] == [DAYS, "Make the period fairer"]
