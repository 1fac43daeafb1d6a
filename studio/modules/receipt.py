"""What a module was asked to do, beside what its draft is found to have done."""

from collections.abc import Iterator, Sequence
from typing import Literal

from studio.anchors import across_versions
from studio.content import Change, Content
from studio.quotes import Quotes
from studio.records.base import LifecycleActorEnvelope, Model, StorageRef, TextAnchor, new_id, now
from studio.records.findings import EvaluationFinding
from studio.records.inputs import (
    Claim,
    ClosureStatus,
    CommentClosureEntry,
    CommentClosureMap,
    ReviewBaseVersionCheck,
    ReviewStudioMutationPrecondition,
)
from studio.records.notes import ReviewComment, ReviewInstruction
from studio.records.routing import Parcel
from studio.returns import new_changes


class Asked(Model):
    id: str
    kind: Literal["instruction", "comment", "finding"]
    text: str
    anchor: TextAnchor | None = None  # In the version that was sent.


class RevisionReceipt(Model):
    precondition: ReviewStudioMutationPrecondition
    base_check: ReviewBaseVersionCheck
    asked: tuple[Asked, ...]
    claims: tuple[Claim, ...]
    closure: CommentClosureMap
    message: str


def asked_in(parcel: Parcel, sent: Content) -> Iterator[Asked]:
    package, records = parcel.package, parcel.records
    for each in map(
        ReviewInstruction.model_validate, _first(package, "instructions_to_address", "review_instructions")
    ):
        anchor = TextAnchor.model_validate(records[each.anchor_ref]) if each.anchor_ref else None
        yield Asked(id=each.instruction_id, kind="instruction", text=each.text, anchor=anchor)
    for comment in map(ReviewComment.model_validate, _first(package, "comments_to_address", "user_comments")):
        if not comment.reply_to:
            yield Asked(id=comment.comment_id, kind="comment", text=comment.body, anchor=comment.anchor)
    found = package.get("findings_to_address") or records.get(package.get("targeted_findings_ref", ""), ())
    quotes = Quotes(sent) if found else None
    for finding in map(EvaluationFinding.model_validate, found):
        anchor = quotes.anchor(finding.anchor) if quotes and finding.anchor else None
        yield Asked(id=finding.finding_id, kind="finding", text=finding.message, anchor=anchor)


def closure_map(
    asked: Sequence[Asked],
    claims: Sequence[Claim],
    sent: Content,
    back: Content,
    session_id: str,
    ref: StorageRef,
    module: LifecycleActorEnvelope,
) -> CommentClosureMap:
    """A claim to have done something stands only if there is an edit where it was asked for."""
    edits, claimed = new_changes(sent, back), {each.id: each for each in claims}
    places = across_versions(
        {each.id: each.anchor for each in asked if each.anchor and each.anchor.attached}, sent, back
    )
    entries = []
    for each in asked:
        near, claim = _edits_near(places[each.id], back, edits) if each.id in places else edits, claimed.get(each.id)
        entries.append(
            CommentClosureEntry(
                comment_ref=f"item:{each.id}",
                status=_status(claim, is_edited=bool(near)),
                change_refs=tuple(f"item:{change.id}" for change in near),
                response_note=(claim.note or None) if claim else None,
                actor=module,
                created_at=now(),
            )
        )
    return CommentClosureMap(
        closure_map_id=new_id("closure"),
        review_session_id=session_id,
        returned_artifact_version_ref=ref,
        entries=tuple(entries),
        created_at=now(),
    )


def _edits_near(anchor: TextAnchor, back: Content, edits: list[Change]) -> list[Change]:
    if not anchor.attached:
        return []
    paragraphs = back.paragraphs_between(anchor.start, anchor.end)
    start, end = paragraphs[0].start, paragraphs[-1].end
    return [each for each in edits if any(low <= end and start < high for low, high in each.ranges)]


def _status(claim: Claim | None, *, is_edited: bool) -> ClosureStatus:
    if claim and (is_edited or claim.status not in ("addressed", "partially_addressed")):
        return claim.status
    return "partially_addressed" if is_edited else "not_addressed"


def _first(package: dict[str, object], *names: str) -> list[object]:
    found = next((package[name] for name in names if name in package), [])
    return found if isinstance(found, list) else []
