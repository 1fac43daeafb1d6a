"""Keeping something from an exchange with a module beside the document, as a note or an instruction."""

from studio.anchors import across_versions
from studio.assisting.exchanges import Exchange
from studio.errors import RefusedError
from studio.records.base import TextAnchor
from studio.records.notes import Directions
from studio.records.routing import Parcel
from studio.review.dispatches import Dispatch
from studio.review.notes import add_note
from studio.review.review import Review
from studio.wording import quoted


def note_of(exchange: Exchange) -> str:
    return f"From {exchange.name}, asked {quoted(exchange.request.text, 160)}:\n{exchange.reply}"


def keep_answer(review: Review, exchange: Exchange) -> None:
    """As a private note on the words that were asked about. It is never an instruction, whatever it says."""
    if not exchange.reply:
        raise RefusedError("There is no answer to keep.")
    anchor = parcel_of(review, exchange.dispatch).asks[0].anchor
    add_note(review, anchor_now(review, exchange.dispatch, anchor), note_of(exchange))


def add_instruction(review: Review, anchor: TextAnchor | None, text: str) -> str:
    """Gives its id."""
    directions = Directions(scope="selected_anchor" if anchor else "whole_artifact", intent="revise")
    add_note(review, anchor, text, directions=directions)
    return [*review.state.margins.notes][-1]


def parcel_of(review: Review, dispatch: Dispatch) -> Parcel:
    return review.log.read_record(Parcel, dispatch.delivery.parcel_ref or "")


def anchor_now(review: Review, dispatch: Dispatch, anchor: TextAnchor | None) -> TextAnchor | None:
    """From the file that was sent to the document as it is. None if its words have gone."""
    if anchor is None or not dispatch.delivery.has_document:
        return None
    sent = review.content_of(dispatch.delivery.files[0].ref)
    moved = across_versions({"": anchor}, sent, review.content)[""]
    return moved if moved.attached else None
