"""The lints that are refused at run time, each under its own code."""

from contextlib import contextmanager

import pytest

from native.formats import tabulate_issues
from studio.errors import UserError
from studio.gate.decisions import Gate
from studio.gate.plan import Plan
from studio.records.ports import APPROVED, ERROR, REVISOR
from studio.review import typing
from studio.review.findings import decide_findings
from studio.review.instructions import make_criterion
from studio.review.log import Log
from tests.support.documents import edited
from tests.support.gate import (
    CONTRACT,
    NOTICE,
    answer,
    connect,
    decide,
    declare,
    note,
    result,
    rewrite,
    send,
    submitted,
)


@pytest.fixture
def refusal(request, store):
    return refused(request.node.name.removeprefix("test_lint_"), store)


@contextmanager
def refused(lint, store):
    """Under the code that the test is named after, and with nothing decided."""
    with pytest.raises(UserError) as error:
        yield
    assert error.value.code == f"review_studio.{lint}"
    assert not any(Log.read(store, each).state.decisions for each in store.review_ids())


@pytest.mark.parametrize(
    ("lint", "output", "inlet"),
    [
        ("output_port_named_after_internal_record", "feedback_bundle_out", "data_in"),
        ("stage_response_declared_as_output", "stage_response_in[1]", "data_in"),
        ("revisor_request_not_routed_to_revision_in", REVISOR, "instruction_in"),
        ("work_sent_signal_output_declared", "work_sent_signal_out", "signal_in"),
        ("generic_signal_out_declared", "signal_out", "signal_in"),
        ("named_signal_port_missing_owner_admission", "paused_signal_out", "signal_in"),
        ("error_out_uses_review_signal_package", ERROR, "signal_in"),
        ("output_connected_to_incompatible_input_port", APPROVED, "revision_in"),
    ],
)
def test_a_wrong_route_is_refused_under_its_lint(store, lint, output, inlet):
    with pytest.raises(UserError) as error:
        submitted(store, CONTRACT, policy={"routes": {output: inlet}})
    assert (error.value.code, store.review_ids()) == (f"review_studio.{lint}", [])


def test_lint_human_edited_anchor_without_preservation_lock(start, home, refusal):
    rewrite(review := start(CONTRACT), "30", "14")
    declare(connect(home, "revisor"), data_groups=[2, 4])
    with refusal:
        send(review, "revisor", port=REVISOR)


def test_lint_rejected_signal_contains_repair_payload(evaluated, refusal):
    with refusal:
        decide(evaluated[1], "reject_stop", to={REVISOR: "caller"}, finding_ids=["pay"])


def test_lint_finding_disposition_ambiguous_accept_reject(evaluated, refusal):
    with refusal:
        decide_findings(evaluated[1], ["pay"], "accept")


def test_lint_general_directive_auto_promoted_to_criterion_without_confirmation(start, refusal):
    key = note(review := start(CONTRACT), "Keep it mutual", intent="revise")
    review.is_module = True
    with refusal:
        make_criterion(review, key, "It is mutual", "It seems to be meant", required=True)


def test_lint_run_criterion_missing_required_criterion_fields(start, refusal):
    key = note(review := start(CONTRACT), "Keep it mutual", intent="revise")
    with refusal:
        make_criterion(review, key, " ", "The client insists", required=True)


def test_lint_fix_this_finding_request_missing_targeted_finding_id(evaluated, refusal):
    with refusal:
        send(evaluated[1], "caller", purpose="fix_finding")


def test_lint_assist_mutation_without_precondition(evaluated, refusal):
    with refusal:
        answer(*evaluated, edited(CONTRACT, "30", "14"))


def test_lint_direct_edit_without_precondition(start, refusal):
    seen = (review := start(CONTRACT)).revision
    rewrite(review, "30", "14")
    with refusal:
        typing.write(review, (0, 3), "A", revision=seen)


def test_lint_finished_with_stale_evaluation_snapshot(store, refusal):
    caller, review = submitted(store, CONTRACT)
    gate, plan = Gate(review, tabulate_issues), Plan(action="approve_continue", to={APPROVED: "caller"})
    shown = gate.sheet(plan)
    answer(caller, review, findings=result(NOTICE))
    with refusal:
        gate.decide(plan, shown)


def test_lint_revalidation_trigger_without_snapshot_ref(evaluated, refusal):
    with refusal:
        answer(*evaluated, findings=result(resolved_finding_ids=["pay"]))


def test_lint_paused_gate_without_expiry_policy(store, refusal):
    with refusal:
        submitted(store, CONTRACT, policy={"expiry": {"on_expiry": "auto_reject"}})
