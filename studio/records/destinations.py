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


class Destination(Model):
    id: str
    name: str
    kind: Literal["file", "caller", "folder"]
    role: Role
    routes: dict[OutputPort, str]  # From the studio's outputs to its inputs.
    folder: str = ""
    receiver: Receiver = Field(default_factory=Receiver)
    clearance: Clearance = Field(default_factory=Clearance)
