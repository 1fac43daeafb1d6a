"""Each receiver gets what was ticked for it and it can read, and not a byte more."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.errors import RefusedError
from studio.gate import delivery
from studio.gate.plan import PORTS
from studio.gate.rechecks import request_recheck
from studio.records.findings import EvaluationFinding
from studio.records.ports import APPROVED, APPROVED_SIGNAL, COMMENTS, DECISIONS, REJECTED_SIGNAL, REVISOR
from studio.review import locks
from studio.review.findings import decide_findings
from studio.review.instructions import make_criterion
from studio.review.sources import Offered
from tests.support.documents import changes_in, docx, parts_of, text_of
from tests.support.gate import (
    CONTRACT,
    PAYMENT,
    approve,
    collected,
    connect,
    decide,
    declare,
    finding,
    note,
    omitted,
    on,
    received,
    rewrite,
    send,
    submitted,
    wording,
)

# From the specification's table, so that the engine's own copy is not the judge.
CARRIED = {
    APPROVED: {2, 3, 4, 5, 9, 11, 12},
    COMMENTS: {*range(2, 13), 16},
    REVISOR: set(range(2, 13)),
    DECISIONS: {2, 3, 6, 7, 11, 12},
    APPROVED_SIGNAL: {2, 12, 13},
    REJECTED_SIGNAL: {2, 12, 13, 17},
}
ROLE_FOR = {APPROVED: "output_module", COMMENTS: "task_agent", REVISOR: "revisor", DECISIONS: "evaluator"}
GROUP_OF = {
    "NOTE": 3,
    "ASIDE": 3,
    "ORDER": 4,
    "SUMMARY": 5,
    "FOUND": 6,
    "REWORDED": 6,
    "GROUND": 7,
    "SOURCE": 10,
    "REFUSAL": 17,
}
# The fields that are empty when their group is left out.
FIELDS = {
    3: ("user_comments", "user_comments_ref", "comments_to_address", "finding_comment_refs"),
    4: ("review_instructions", "review_instructions_ref", "instructions_to_address"),
    5: ("user_revision_data", "native_revision_delta_ref"),
    6: ("targeted_finding_ids", "targeted_findings_ref", "findings_to_address"),
    7: ("finding_decisions", "finding_decisions_ref"),
    8: ("repair_instructions",),
    9: ("preservation_locks", "preservation_locks_ref"),
    10: ("source_context",),
    17: ("rejection_note",),
}
TICKS = ["NOTE", "ASIDE", "ORDER", "SUMMARY", "FOUND", "REWORDED", "SOURCE", "lock", "edit", "decisions"]


def markers_in(parcel):
    files = [
        part
        for name, data in parcel["bytes"].items()
        for part in (parts_of(data).values() if name.endswith(".docx") else [data])
    ]
    return {each.decode() for data in files for each in re.findall(rb"@([A-Z]+)@", data)}


def marked_review(store, ticks):
    """Gives the review, and the part of a plan that ticks things."""
    found = finding("30 days", "@FOUND@", finding_id="FOUND"), finding("Ohio", "Plain", finding_id="REWORDED")
    _, review = submitted(
        store,
        CONTRACT,
        *found,
        context=[Offered("source", "s.txt", b"@SOURCE@"), Offered("earlier_draft", "old.txt", b"@EARLIER@")],
    )
    ids = {
        "NOTE": note(review, "@NOTE@", "Buyer"),
        "ASIDE": note(review, "@ASIDE@", finding_id="FOUND"),
        "ORDER": note(review, "@ORDER@", "Notice", "revise"),
    }
    make_criterion(review, ids["ORDER"], "@TEST@", "@WHY@", required=True)
    decide_findings(review, ["FOUND"], "contest_finding", "@GROUND@")
    decide_findings(review, ["REWORDED"], "modify_finding", replacement=EvaluationFinding(message="@REWORDED@"))
    if "lock" in ticks:
        locks.lock(review, on(review, "in writing"))
    if "edit" in ticks:
        rewrite(review, "govern", "apply")
    return review, {
        "note_ids": [key for name, key in ids.items() if name in ticks],
        "finding_ids": [each for each in ("FOUND", "REWORDED") if each in ticks],
        "with_sources": "SOURCE" in ticks,
        "edit_summary": "@SUMMARY@" if "SUMMARY" in ticks else None,
    }


def meant_for(port, action, ticks):
    if port == DECISIONS:
        alone = action == "submit_finding_decisions"
        return {"FOUND", "REWORDED", "GROUND"} | ticks & ({"ASIDE"} if alone else set())
    if port == APPROVED:
        return ticks & ({"SUMMARY", "ORDER"} if action == "approve_continue" else {"SUMMARY"})
    return {APPROVED_SIGNAL: set(), REJECTED_SIGNAL: {"REFUSAL"}}.get(port, ticks & GROUP_OF.keys())


@pytest.mark.parametrize("action", PORTS)
@settings(max_examples=20)
@given(
    unticked=st.sets(st.sampled_from(TICKS), max_size=6),
    unread=st.sets(st.sampled_from([2, 3, 4, 5, 6, 7, 8, 9, 10, 17]), max_size=3),
)
def test_a_parcel_holds_exactly_what_was_ticked_and_can_be_read(store, home, action, unticked, unread):
    ticks = set(TICKS) - unticked
    review, plan = marked_review(store, ticks)
    ports = [*PORTS[action].fired, *PORTS[action].optional * ("decisions" in ticks)]
    modules = [connect(home, role) for role in (*ROLE_FOR.values(), "notifier")]
    for module in modules:
        declare(module, data_groups=sorted(set(range(1, 18)) - unread))
    plan |= {
        "to": {port: ROLE_FOR[port] for port in ports},
        "reason": "@OVERRIDE@",
        "instruction": "Tidy it",
        "rejection": {"free_text": "@REFUSAL@"},
    }
    try:
        decide(review, action, **plan)
    except RefusedError:
        assert unread
        assert not review.state.sealed
        ports = []
    parcels = [each for module in modules for each in received(module) if each["review_id"] == review.state.id]
    signals = [PORTS[action].signal] if review.state.sealed and PORTS[action].signal else []
    assert sorted(each["receipt"]["output_port"] for each in parcels) == sorted(ports + signals)
    for parcel in parcels:
        port, left_out = parcel["receipt"]["output_port"], omitted(parcel)
        assert left_out.keys() <= CARRIED[port]
        assert markers_in(parcel) == {each for each in meant_for(port, action, ticks) if GROUP_OF[each] not in unread}
        for group, fields in FIELDS.items():
            if group in left_out or group not in CARRIED[port]:
                assert not any(parcel["package"].get(each) for each in fields)
        assert ("draft.docx" in parcel["bytes"]) == (port in (APPROVED, COMMENTS, REVISOR) and 2 not in left_out)
        if port == REVISOR:
            assert len(parcel["package"]["preservation_locks"]) == len(ticks & {"lock", "edit"})


def test_a_recheck_carries_the_criteria_but_no_note_and_no_reason(store, home):
    review, _ = marked_review(store, set(TICKS))
    request_recheck(review, (evaluator := connect(home, "evaluator")).id, dry_run=False)
    assert markers_in(received(evaluator)[0]) == {"TEST"}


def test_sources_that_do_not_fit_are_left_out_and_named(store, home):
    _, review = submitted(store, CONTRACT, context=[Offered("source", "big.txt", b"x" * 50_000)])
    declare(agent := connect(home, "regular_agent"), max_bytes=len(CONTRACT) + 100)
    send(review, agent.id, with_sources=True)
    (parcel,) = received(agent)
    assert (omitted(parcel)[10], sorted(parcel["bytes"])) == (
        "too_large",
        ["Instructions.txt", "delivery.json", "draft.docx"],
    )
    assert parcel["receipt"]["render_mode"] == "digest_plus_refs"


def test_a_source_cannot_take_the_name_of_the_parcel_or_the_document(store, home):
    sources = [Offered("source", name, b"source") for name in ("Delivery.json", "../draft.docx")]
    _, review = submitted(store, CONTRACT, context=sources)
    send(review, (agent := connect(home, "regular_agent")).id, with_sources=True)
    files = received(agent)[0]["bytes"]
    assert (len(files), files["draft.docx"], files["draft (2).docx"]) == (5, CONTRACT, b"source")


def test_one_step_gives_the_clean_copy_the_redline_and_the_issues_list(start, tmp_path):
    review = start(CONTRACT)
    rewrite(review, "30", "14")
    note(review, "SECRET", "Ohio")
    (tmp_path / "out (redline).docx").write_bytes(b"earlier work")
    approve(review, tmp_path / "out.docx", choice={"mode": "clean"}, redline_against=1, issues_list=True)
    clean, redline, listed = (
        (tmp_path / f"out{label}.docx").read_bytes() for label in ("", " (redline 2)", " (issues list)")
    )
    assert (changes_in(clean), changes_in(redline)) == ([], [("30", "14")])
    assert text_of(clean) == wording(redline) != text_of(CONTRACT)
    assert "14" in " ".join(text_of(listed))
    assert not any(b"SECRET" in part for data in (clean, redline, listed) for part in parts_of(data).values())
    assert (tmp_path / "out (redline).docx").read_bytes() == b"earlier work"
    (tmp_path / "copies").mkdir()
    delivery.save_elsewhere(review, review.state.outcome.decided.deliveries[0].id, tmp_path / "copies" / "new.docx")
    assert {each.name: each.read_bytes() for each in (tmp_path / "copies").iterdir()} == {
        "new.docx": clean,
        "new (redline).docx": redline,
        "new (issues list).docx": listed,
    }


def test_approve_and_proceed_sends_the_revisor_the_very_bytes_that_were_approved(start, home, tmp_path):
    review, revisor = start(CONTRACT), connect(home, "revisor")
    rewrite(review, "30", "14")
    plan = {"to": {REVISOR: "revisor"}, "choice": {"mode": "clean"}, "instruction": "Polish", "regenerate_only": True}
    decide(review, "approve_proceed", save_as=str(tmp_path / "out.docx"), **plan)
    (parcel,) = received(revisor)
    assert parcel["bytes"]["draft.docx"] == (tmp_path / "out.docx").read_bytes()
    assert (parcel["route_decision"]["routing_via"], parcel["route_decision"]["regenerate_only"]) == (
        "to_revisor",
        True,
    )
    assert [each["anchor"]["quote"] for each in parcel["package"]["preservation_locks"]] == ["14"]


def test_words_for_a_receiver_quote_the_text_as_it_reads_and_offer_no_fix_over_an_edit(store):
    caller, review = submitted(store, CONTRACT, PAYMENT | {"suggested_fix": "21 days"})
    rewrite(review, "30", "14")
    rewrite(review, "Ohio", "")
    send(review, "caller", finding_ids=["pay"])
    parcel = collected(caller, review)[COMMENTS]
    (found,) = parcel.records[parcel.package["targeted_findings_ref"]]
    assert found["anchor"]["quote"] == "14 days"
    assert "21 days" not in parcel.model_dump_json()
    assert re.findall(r"Do not (\w+).*“(.*)”", parcel.instructions_text) == [("change", "14"), ("restore", "Ohio")]


def test_a_detached_instruction_brings_no_deleted_wording_beside_a_clean_copy(store):
    caller, review = submitted(store, docx("Kept as it is", "{-Our floor is SECRET so we offer ten-}¶-", "The end"))
    ticked = [note(review, "Reconsider", "offer ten", "revise")]
    decide(review, "approve_continue", to={APPROVED: "caller"}, choice={"mode": "clean"}, note_ids=ticked)
    parcel = collected(caller, review)[APPROVED].model_dump_json()
    assert ("Reconsider" in parcel, "SECRET" in parcel) == (True, False)


@pytest.mark.parametrize("receiver", [{"data_groups": [6, 7]}, {"max_bytes": 10}])
def test_no_recheck_goes_to_an_evaluator_that_cannot_take_the_document(start, home, receiver):
    declare(evaluator := connect(home, "evaluator"), **receiver)
    with pytest.raises(RefusedError, match="cannot take the document"):
        request_recheck(start(CONTRACT), evaluator.id, dry_run=True)
    assert received(evaluator) == []
