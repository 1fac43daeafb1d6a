"""Which surface and panels each kind of review gets. A panel with nothing to show is absent all the same."""

from typing import Literal

from studio.content import Content
from studio.records.base import Record
from studio.records.session import ReviewSurfaceMode

ReviewStudioMode = Literal[
    "quick_human_gate",
    "ordinary_artifact_review",
    "evaluator_finding_review",
    "revisor_plan_review",
    "revisor_candidate_review",
    "native_format_review",
    "source_verification_review",
    "multi_agent_review_room",
]
ReviewStudioPanel = Literal[
    "comments",
    "agent",
    "findings",
    "hard_calls",
    "plan",
    "versions",
    "context_preview",
    "provenance",
    "history",
    "native_revisions",
    "room",
]

TABS_BEFORE_DRAWER = 3


class ReviewStudioLayoutPolicy(Record):
    mode: ReviewStudioMode
    primary_surface: ReviewSurfaceMode = "doc20_document_viewer"
    panels: tuple[ReviewStudioPanel, ...]
    default_panel: ReviewStudioPanel
    allowed_pinned_panels: tuple[ReviewStudioPanel, ...]  # Those that can stay in view below the others.
    use_secondary_drawer: bool = True  # Panels after the first few go under "More".
    show_findings_only_when_present: bool = True


def _policy(mode: ReviewStudioMode, panels: str, pins: str = "", *, drawer: bool = True) -> ReviewStudioLayoutPolicy:
    """The first panel is the default."""
    fields = {"panels": panels.split(), "default_panel": panels.split()[0], "allowed_pinned_panels": pins.split()}
    return ReviewStudioLayoutPolicy.model_validate({"mode": mode, "use_secondary_drawer": drawer, **fields})


POLICIES = {
    each.mode: each
    for each in (
        _policy("quick_human_gate", "comments native_revisions versions", drawer=False),
        _policy(
            "ordinary_artifact_review", "comments native_revisions versions provenance", "comments native_revisions"
        ),
        _policy(
            "native_format_review",
            "native_revisions comments versions provenance",
            "comments native_revisions versions",
        ),
        _policy(
            "evaluator_finding_review",
            "findings native_revisions comments hard_calls versions provenance",
            "findings comments",
        ),
        _policy("revisor_plan_review", "plan comments findings hard_calls versions provenance", "plan comments"),
        _policy(
            "revisor_candidate_review", "native_revisions comments findings versions provenance", "comments findings"
        ),
        _policy(
            "source_verification_review",
            "findings context_preview comments versions provenance",
            "findings context_preview",
        ),
        _policy("multi_agent_review_room", "room findings comments agent versions provenance", "room findings"),
    )
}
# The modes that the lawyer can choose, as the window names them.
MODE_NAMES: dict[ReviewStudioMode, str] = {
    "native_format_review": "Deciding changes",
    "ordinary_artifact_review": "Reading and commenting",
    "quick_human_gate": "Quick approval",
}


def mode_for(content: Content) -> ReviewStudioMode:
    return "native_format_review" if content.changes else "ordinary_artifact_review"
