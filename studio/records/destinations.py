"""Where a package can go: a file, a connected module, or the program that submitted the review."""

from typing import Literal

from pydantic import Field, PositiveInt

from studio.records.base import Model, TaintClass
from studio.records.ports import Group, OutputPort

Role = Literal[
    "revisor",
    "evaluator",
    "original_module",
    "regular_agent",
    "research_module",
    "source_check_module",
    "formatting_module",
    "task_agent",
    "output_module",
    "notifier",
]
CALLER, SAVED_FILE = "caller", "file"  # The ids of the two destinations that are not modules.


class Receiver(Model):
    """What a destination says that it can read. Whatever it does not state is as its role has it."""

    input_ports: tuple[str, ...] | None = None
    data_groups: tuple[Group, ...] | None = None
    max_bytes: PositiveInt | None = None  # Of the files in one delivery.


class Clearance(Model):
    """What a destination may be sent."""

    matters: tuple[str, ...] | None = None  # None is any matter.
    privileged: bool = False
    taint: tuple[TaintClass, ...] = ()
    consents: tuple[str, ...] = ()  # For data that leaves this computer: each a host, and a matter or a review.


class ModelSettings(Model):
    """Its key, if it needs one, is in the system's keyring under the module's id."""

    provider: Literal["openai_compatible", "anthropic"] = "openai_compatible"
    base_url: str
    name: str
    context_tokens: int = Field(8192, ge=1024, le=10_000_000)


class Destination(Model):
    id: str
    name: str
    kind: Literal["file", "caller", "folder", "builtin", "command", "model"]
    role: Role
    routes: dict[OutputPort, str]  # From the studio's outputs to its inputs.
    folder: str = ""
    command: tuple[str, ...] = ()  # A program and its arguments.
    model: ModelSettings | None = None
    time_limit: PositiveInt = 600  # Seconds, for a module that the studio runs.
    host: str = ""  # Where its data goes, if that is off this computer.
    receiver: Receiver = Field(default_factory=Receiver)
    clearance: Clearance = Field(default_factory=Clearance)

    @property
    def is_run_here(self) -> bool:
        return self.kind in ("builtin", "command", "model")
