"""Whatever interrupts a delivery, nothing is sent twice and nothing is dropped."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from native.formats import open_artifact, tabulate_issues
from studio.errors import RefusedError, StaleError, UserError
from studio.gate import decisions, delivery, folders
from studio.gate.decisions import Gate
from studio.gate.plan import Plan
from studio.modules import registry
from studio.records.base import GovernanceEnvelope
from studio.records.ports import APPROVED, REVISOR
from studio.review import terms, versions
from studio.review.log import Log
from studio.review.review import Review
from tests.support.documents import changes_in
from tests.support.gate import CONTRACT, connect, decide, declare, received, rewrite, send, submitted


class PowerCut(BaseException):
    pass


@pytest.fixture
def crash(store, monkeypatch):
    """Within it, the program stops at one step of a delivery."""

    def stop(*_):
        raise PowerCut

    def committing(kind):
        commit = store.commit
        return lambda *given: (stop if f'"type":"{kind}"'.encode() in given[2][-1].body else commit)(*given)

    steps = {
        "before writing": (decisions, "deliver_outbox", stop),
        "between files": (
            folders,
            "write_file",
            lambda path, data: stop() if path.suffix == ".json" else path.write_bytes(data),
        ),
        "before noting it is ready": (store, "commit", committing("staged")),
        "before the rename": (Path, "rename", stop),
        "after the rename": (store, "commit", committing("delivered")),
    }

    @contextmanager
    def at(step):
        with monkeypatch.context() as patch, pytest.raises(PowerCut):
            patch.setattr(*steps[step])
            yield

    return at


UNSENT = ["before writing", "between files", "before noting it is ready", "before the rename"]


def taken_away(module):
    """As a receiver does with each folder that it sees."""
    parcels = received(module)
    for each in Path(module.folder).glob("[!.]*/"):
        shutil.rmtree(each)
    return parcels


def statuses(review):
    review.catch_up()
    return [each.status for each in review.state.dispatches.by_id.values()]


@pytest.mark.parametrize("step", [*UNSENT, "after the rename"])
def test_a_crash_at_any_step_delays_a_delivery_and_no_more(start, store, home, crash, step):
    review, revisor = start(CONTRACT), connect(home, "revisor")
    with crash(step):
        send(review, "revisor", port=REVISOR)
    parcels = taken_away(revisor)
    for _ in range(2):
        delivery.retry_outboxes(store)
        parcels += taken_away(revisor)
    assert [each["bytes"]["draft.docx"] for each in parcels] == [CONTRACT]
    assert (statuses(review), list(Path(revisor.folder).iterdir())) == (["delivered"], [])
    assert sum(each.payload.type == "resumed" for each in review.log.events) == 1


@pytest.mark.parametrize("step", ["before the rename", "after the rename"])
def test_a_second_window_that_is_behind_does_not_deliver_again(start, store, home, crash, step):
    review, revisor = start(CONTRACT), connect(home, "revisor")
    with crash("before writing"):
        send(review, "revisor", port=REVISOR)
    behind = Log.read(store, review.state.id)
    with crash(step):
        delivery.deliver_outbox(review.log)
    parcels = taken_away(revisor)
    delivery.deliver_outbox(behind)
    assert statuses(review) == ["delivered"]
    assert (len(parcels + taken_away(revisor)), list(Path(revisor.folder).iterdir())) == (1, [])


@pytest.mark.parametrize("step", UNSENT)
@pytest.mark.parametrize("how", ["rejected", "given up"])
def test_an_approval_that_is_taken_back_leaves_nothing_in_the_folder(start, store, home, crash, step, how):
    review, filing = start(CONTRACT), connect(home, "output_module")
    with crash(step):
        decide(review, "approve_continue", to={APPROVED: filing.id})
    if how == "rejected":
        versions.reopen(review)
        decide(review, "reject_stop")
    else:
        delivery.give_up(review, review.state.dispatches.outbox[0].delivery.id)
    delivery.retry_outboxes(store)
    assert (statuses(review), list(Path(filing.folder).iterdir())) == (["withdrawn"], [])


def test_what_has_left_is_not_recorded_as_held_back(start, home, crash):
    review = start(CONTRACT)
    with crash("after the rename"):
        send(review, connect(home, "revisor").id, port=REVISOR)
    with pytest.raises(UserError, match="already reached"):
        delivery.give_up(review, review.state.dispatches.outbox[0].delivery.id)
    assert statuses(review) == ["delivered"]


@pytest.mark.parametrize("step", ["before writing", "before the rename"])
@pytest.mark.parametrize("change", ["privileged", "disconnected", "inputs"])
def test_a_retry_asks_again_whether_the_receiver_may_have_it(start, store, home, crash, step, change):
    review, revisor = start(CONTRACT), connect(home, "revisor")
    with crash(step):
        send(review, "revisor", port=REVISOR)
    if change == "privileged":
        terms.change_terms(review, review.state.standing.terms.but(governance=GovernanceEnvelope(privileged=True)))
    elif change == "disconnected":
        registry.disconnect(home, revisor.id)
    else:
        declare(revisor, input_ports=["signal_in"])
    delivery.deliver_outbox(review.log)
    assert received(revisor) == []
    assert "revisor" in review.state.dispatches.outbox[0].problem


@pytest.mark.parametrize("step", ["before writing", "before the rename"])
def test_a_failure_is_told_once_on_error_out_and_is_mended_by_a_retry(store, home, tmp_path, crash, step):
    _, review = submitted(store, CONTRACT, policy={"gate": {"allowed_outputs": [REVISOR]}})
    revisor, notifier = connect(home, "revisor"), connect(home, "notifier")
    with crash(step):
        send(review, "revisor", port=REVISOR)
    away = Path(revisor.folder).rename(tmp_path / "unplugged")
    for _ in range(2):
        delivery.deliver_outbox(review.log)
    (parcel,) = received(notifier)
    assert (parcel["input_port"], parcel["package"]["error_kind"]) == ("error_in", "revisor_request_failed")
    assert "signal_kind" not in parcel["package"]
    assert tmp_path.name.encode() not in parcel["bytes"]["delivery.json"]
    away.rename(revisor.folder)
    delivery.deliver_outbox(review.log)
    assert (len(received(revisor)), review.state.dispatches.outbox, len(review.state.decisions)) == (1, [], 1)


def test_compatibility_is_asked_on_connecting_and_again_at_each_send(start, home):
    review, revisor = start(CONTRACT), connect(home, "revisor")
    gate, plan = (
        Gate(review, tabulate_issues),
        Plan(action="send_to_revisor", to={REVISOR: "revisor"}, instruction="Tidy it"),
    )
    shown = gate.sheet(plan)
    declare(revisor, input_ports=["instruction_in"])
    with pytest.raises(StaleError):
        gate.decide(plan, shown)
    for attempt in (lambda: gate.decide(plan, gate.sheet(plan)), lambda: registry.connect(home, revisor)):
        with pytest.raises(RefusedError, match="no input “revision_in”"):
            attempt()
    Path(revisor.folder, registry.MANIFEST).write_text("{")
    with pytest.raises(UserError, match="not JSON"):
        gate.decide(plan, gate.sheet(plan))
    assert (received(revisor), review.state.sealed) == ([], False)


def test_a_listener_that_is_out_of_reach_holds_up_no_decision(start, home):
    review = start(CONTRACT)
    Path(connect(home, "notifier").folder).rmdir()
    assert any("No notice will go" in each.text for each in decide(review, "reject_stop").lines)
    assert statuses(review) == ["blocked"]


def test_a_retry_that_is_overtaken_hides_no_edit_from_its_window(start, store, home, crash):
    review = start(CONTRACT)
    with crash("before writing"):
        send(review, connect(home, "revisor").id, port=REVISOR)
    versions.reopen(other := Review.load(store, review.state.id, open_artifact, "Reviewer"))
    rewrite(other, "30", "14")
    delivery.deliver_outbox(review.log)
    assert (statuses(review), changes_in(review.artifact)) == (["delivered"], [("30", "14")])
