"""The report's account of one decision or sign-off."""

import json
from collections.abc import Iterator, Mapping

from studio.gate.outputs import MODE_NAMES
from studio.gate.routing import GROUP_NAMES
from studio.gate.sheet import Sheet
from studio.proof.markup import Html, bullets, facts, joined, table, tag
from studio.proof.record import Act, Dispositions, ReviewRecord, when_and_zone
from studio.records.base import StorageRef
from studio.records.findings import FindingDispositionKind
from studio.records.notes import Rationale
from studio.records.ports import APPROVALS, Group
from studio.records.routing import OmissionReason, ReviewRouteReceipt, ReviewStudioSubmissionEnvelope, TerminalDecision
from studio.review.events import SignedOff
from studio.review.sending_events import Decided, Delivery, DeliveryStepped
from studio.store.store import hash_of
from studio.wording import listed, shortened

_RULINGS: dict[FindingDispositionKind, str] = {
    "confirm_finding": "Confirmed",
    "contest_finding": "Contested",
    "dismiss_finding": "Dismissed",
    "modify_finding": "Reworded",
    "mark_addressed_by_user_edit": "Marked as fixed",
    "defer_finding": "Deferred",
    "send_to_repair": "Marked for repair",
}
_OMISSIONS: dict[OmissionReason, str] = {
    "unsupported": "the receiver cannot read it",
    "too_large": "too large",
    "policy_blocked": "the receiver is not cleared for it",
}


def about_act(record: ReviewRecord, act: Act, number: int, findings: Mapping[str, str]) -> Html:
    heading, payload, attestation, sheet = act
    done, reason = what_and_why(record, act)
    decided = payload if isinstance(payload, Decided) else None
    companions = sheet.companions if sheet and decided else ()
    return joined(
        tag("h3", f"{number}. {done}"),
        tag("p", "This version was later rejected, so the approval no longer stands.", style="caution")
        if is_withdrawn(record, act)
        else "",
        facts(
            {
                "By": heading.actor.name + " (on expiry; no person decided)" * (heading.actor.kind == "system"),
                "When": f"{when_and_zone(heading.created_at)} (step {heading.sequence})",
                "Reason given": reason,
                "Form": MODE_NAMES[sheet.choice.mode] if sheet and decided else "",
                "File’s fingerprint": _file(record, payload.version_ref),
                **{each.name.capitalize(): _file(record, each.ref) for each in companions},
                "Attestation’s seal": tag("code", attestation.content_hash) if attestation else "",
            }
        ),
        _shown(sheet) if sheet else "",
        _rulings(record, attestation.finding_decisions_ref, findings) if attestation else "",
        _deliveries(record, decided, sheet) if decided and decided.deliveries else "",
    )


def what_and_why(record: ReviewRecord, act: Act) -> tuple[str, str]:
    summary, payload = act.heading.summary, act.payload
    if isinstance(payload, SignedOff):
        return summary, _reason(record, payload.rationale_ref)
    if payload.action == "reject_stop":  # Its reason is otherwise only in a package.
        return summary.partition(": ")[::2]
    envelope = record.read(ReviewStudioSubmissionEnvelope, payload.envelope_ref)
    rationale = record.read(TerminalDecision, envelope.terminal_decision_ref).rationale
    return (summary.removesuffix(f": {rationale.text}"), rationale.text) if rationale else (summary, "")


def is_withdrawn(record: ReviewRecord, act: Act) -> bool:
    """As `ReviewState.rejection_of` has it. The sheet names the version that an approved copy was made from."""
    if not (isinstance(act.payload, Decided) and act.payload.action in APPROVALS and act.sheet):
        return False
    return any(
        isinstance(other, Decided)
        and other.action == "reject_stop"
        and other.version_ref in (act.payload.version_ref, act.sheet.version_ref)
        for _, _, other in record.steps
    )


def _file(record: ReviewRecord, ref: StorageRef) -> Html:
    return tag("a", tag("code", hash_of(ref)), href=record.file_named(ref) or "")


def _reason(record: ReviewRecord, ref: StorageRef | None) -> str:
    return record.read(Rationale, ref).text if ref else ""


def _shown(sheet: Sheet) -> Html:
    warnings = [each.text for each in sheet.lines if each.tone != "fine"]
    others = [each.text for each in sheet.lines if each.tone == "fine"]
    groups = {"Warnings shown beforehand": warnings, "Also shown" if warnings else "Shown beforehand": others}
    return joined(*(joined(tag("h4", title), bullets(*lines)) for title, lines in groups.items() if lines))


def _rulings(record: ReviewRecord, ref: StorageRef | None, findings: Mapping[str, str]) -> Html:
    if ref is None:
        return joined()
    rows: list[tuple[str, ...]] = [
        (
            shortened(findings.get(each.finding_id, each.finding_id), 300),
            f"{_RULINGS[each.kind]} by {each.actor.name}",
            _reason(record, each.comment_ref),
        )
        for each in record.read(Dispositions, ref).root
    ]
    return joined(tag("h4", "Decisions on findings"), table({"Finding": 42, "Decision": 24, "Reason": 34}, rows))


def _deliveries(record: ReviewRecord, decided: Decided, sheet: Sheet | None) -> Html:
    leaving = {(each.port, each.to): each.what for each in sheet.leaving} if sheet else {}
    rows: list[tuple[str, ...]] = []
    for each in decided.deliveries:
        to = each.destination
        what = leaving.get((each.port, to.name), ("a notice of the decision",)) if each.port else ()
        rows.append(
            (
                f"Saved as “{each.files[0].name}”" if to.kind == "file" else to.name,
                listed(what, capital=True) if each.parcel_ref else "Nothing",
                _left_out(record, each) or "Nothing that was chosen",
                _fate(record, each),
            )
        )
    parcels = [each.parcel_ref for each in decided.deliveries if each.parcel_ref and record.with_private_notes]
    sent = dict.fromkeys(text for ref in parcels for text in _instructions(json.loads(record.raw(ref))))
    return joined(
        tag("h4", "What went to whom"),
        table({"To": 22, "What": 31, "Left out": 23, "Outcome": 24}, rows),
        joined(tag("h4", "Instructions sent"), bullets(*sent)) if sent else "",
    )


def _left_out(record: ReviewRecord, delivery: Delivery) -> str:
    omitted = record.read(ReviewRouteReceipt, delivery.receipt_ref).omitted_data_groups if delivery.receipt_ref else ()
    named = [
        f"{GROUP_NAMES[group]} ({_OMISSIONS[each.reason]})"
        for each in omitted
        if each.reason in _OMISSIONS and (group := Group(each.data_group_number)) in GROUP_NAMES
    ]
    return listed(named, capital=True)


def _fate(record: ReviewRecord, delivery: Delivery) -> str:
    if delivery.parcel_ref is None:
        return "Blocked"
    for _, heading, payload in record.steps:
        is_its = isinstance(payload, DeliveryStepped) and payload.delivery_id == delivery.id
        if heading and payload and is_its and payload.type != "staged":
            return f"{payload.type.capitalize()} {when_and_zone(heading.created_at)}"
    return "Ready to be collected" if delivery.destination.kind == "caller" else "Not yet delivered"


def _instructions(data: object) -> Iterator[str]:
    """Each kind of package keeps them under a name of its own."""
    if isinstance(data, dict) and "instruction_id" in data:
        yield data["text"]
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _instructions(each)
