"""Roughly what a request will take, to be shown before it is sent."""

from studio.modules.model.settings import estimate as model_bands
from studio.records.asking import RoutingCostEstimate
from studio.records.destinations import Destination
from studio.wording import duration

_TARGETS = {"revisor": "revisor", "evaluator": "evaluator_bridge", "original_module": "original_module"}
_DELAYS = {"instant": "at once", "seconds": "in seconds", "minutes": "in minutes"}
_CALLS = {"low": "One or two model calls", "moderate": "Several model calls", "high": "Many model calls"}
_TOKENS = {"low": "a few pages of text", "moderate": "tens of pages of text", "high": "a great deal of text"}


def estimate(module: Destination, characters: int, asks: int) -> RoutingCostEstimate:
    """Nothing is known of a program's own workings, or of a person's."""
    bands: tuple[str, str, str | None] = "none", "instant" if module.kind == "builtin" else "minutes", None
    if module.model:
        bands = model_bands(module.model, characters, asks)
    fields = dict(zip(("est_model_calls", "est_latency_band", "est_token_band"), bands, strict=True))
    confidence = "uncalibrated" if module.kind in ("builtin", "model") else "experimental"
    return RoutingCostEstimate.model_validate(
        fields | {"target": _TARGETS.get(module.role, "other_module"), "estimator_confidence": confidence}
    )


def in_words(module: Destination, cost: RoutingCostEstimate) -> str:
    where = f"It goes to {module.host}, off this computer." if module.host else "It stays on this computer."
    if module.kind == "builtin":
        return f"It follows rules and uses no AI. It is free, and answers at once. {where}"
    if module.kind == "model":
        price = ", which the provider may charge for" * bool(module.host)
        use = f"{_CALLS.get(cost.est_model_calls, '')} on {_TOKENS.get(cost.est_token_band or '', 'the text')}{price}."
        return f"{use} Expect an answer {_DELAYS[cost.est_latency_band]}. {where}"
    if module.kind == "command":
        return (
            f"Its cost is unknown. It is stopped after {duration(module.time_limit)}.{f' {where}' * bool(module.host)}"
        )
    return "Its cost and delay are up to whoever collects it." + f" {where}" * bool(module.host)
