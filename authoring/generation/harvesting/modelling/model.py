"""What is learned of a target: its model.py, and the keys of its spec that follow from running it."""

from dataclasses import dataclass, field
from typing import Any

from authoring.values.convention import Convention


@dataclass(frozen=True)
class Model:
    inputs: str
    """The source of `inputs`, `valid` and what goes with them."""
    domain: list[str]
    """The same in words."""
    convention: Convention
    raises: list[str]
    examples: list[tuple[list[Any], Any]]
    """Arguments and results, in wire form."""
    notes: list[str] = field(default_factory=list)
    """What else a solver must know of the checks."""
    accept: str = ""
    """The source of an `accept`."""
    right: dict[str, str] = field(default_factory=dict)
    """By name, solutions that choose otherwise among right answers."""
    classes: dict[str, str] = field(default_factory=dict)
    """The module of each of the package's classes that `inputs` names."""
    unreached: list[str] = field(default_factory=list)
    """The first line of each of the entry's blocks that no input was seen to run."""
    obstacle: str = ""
    """What some of its tests pass, that no check can."""
    warnings: list[str] = field(default_factory=list)
