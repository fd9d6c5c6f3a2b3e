"""Hypothesis 6.177 shrinks equal texts together, and raises if one's alphabet lacks the other's simplest character."""

from collections.abc import Sequence
from typing import Any

from hypothesis.internal.conjecture.choice import ChoiceNode, choice_permitted
from hypothesis.internal.conjecture.shrinker import Shrinker

_try_shrinking_nodes: Any = Shrinker.try_shrinking_nodes


def _try_if_permitted(shrinker: Shrinker, nodes: Sequence[ChoiceNode], value: Any) -> Any:
    if isinstance(value, str) and not all(choice_permitted(value, node.constraints) for node in nodes):
        return False
    return _try_shrinking_nodes(shrinker, nodes, value)


def guard_shrinker() -> None:
    Shrinker.try_shrinking_nodes = _try_if_permitted  # type: ignore[method-assign]
