"""Whether a solver can know what is right. A fault may take away a figure or a text that only the code ever held."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.members import differing
from authoring.oracle.samples import Sample, in_order
from authoring.source.diffs import hunks
from authoring.source.placing import binds
from authoring.source.stripping import is_bare_string
from authoring.source.text import parse
from authoring.values import leaves

Literal = int | float | str

_ANYONE_WOULD_TRY = (0, 1, 2, 10, "", " ")
_SMALL_CHANGE = 2


class _Name(NamedTuple):
    text: str


class Clues(NamedTuple):
    needs_checks: bool
    """Whether it loses a literal that the contract doesn't state, so that a prompt must show a failing check."""
    samples: list[Sample]
    """Failing inputs that must be among the visible checks, since each shows a lost literal."""
    is_enough: bool


def clues(bench: Bench, broken: Version) -> Clues:
    whole, (right, wrong) = (
        _inventory(bench, bench.reference),
        map(partial(_inventory, bench), differing(bench.reference, broken.code)),
    )
    left = whole - right + wrong
    gone = [each for each in whole if each not in left]
    # A helper, a table or an imported name that is no longer used is not in the prompt at all.
    if any(isinstance(each, _Name) and each.text in _definitions(bench.reference) for each in gone):
        return Clues(needs_checks=True, samples=[], is_enough=False)
    literals, failing = [each for each in left if not isinstance(each, _Name)], in_order(broken.failures)
    unstated = [
        each for each in gone if not (isinstance(each, _Name) or each in _ANYONE_WOULD_TRY or _states(bench, each))
    ]
    # One failing check puts right a limit that is off by one, or a text that lacks a character.
    lost = [each for each in unstated if not any(_is_near(each, other) for other in literals)]
    shown = [next((sample for sample in failing if _shows(sample, each)), None) for each in lost]
    return Clues(bool(unstated), list(filter(None, shown)), all(shown))


def lacks_examples(bench: Bench, *kinds: Sequence[Sample]) -> bool:
    """Whether only a check may say what is right for one of these kinds of failing input.

    An author's contract and a task's text are meant to be enough. A library's docstring is not, beyond its examples.
    """
    has_each = all(any(_is_in_the_contract(bench, each) for each in kind) for kind in kinds if kind)
    return bench.mechanism.program.is_package and not has_each


def _inventory(bench: Bench, code: str) -> Counter[Literal | _Name]:
    return _counted(code, "messages" in bench.oracle.convention.observe)


@lru_cache(maxsize=8)
def _counted(code: str, has_messages: bool) -> Counter[Literal | _Name]:
    """How often the code has each literal, and reads each name."""
    return Counter(_within(parse(code), has_messages))


def _within(node: ast.AST, has_messages: bool) -> Iterator[Literal | _Name]:
    if isinstance(node, ast.Constant) and isinstance(node.value, Literal):
        yield node.value
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield _Name(node.id)
    elif not is_bare_string(node) and (has_messages or not isinstance(node, ast.Raise)):
        yield from (each for child in ast.iter_child_nodes(node) for each in _within(child, has_messages))


@lru_cache(maxsize=2)
def _definitions(code: str) -> set[str]:
    """The top-level names that a solver can't know of, as it does of the standard library's."""
    return {name for node in parse(code).body if not _is_standard_import(node) for name in binds(node)}


def _is_standard_import(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return not node.level and (node.module or "").partition(".")[0] in sys.stdlib_module_names
    return isinstance(node, ast.Import)  # a whole package has documentation of its own


def _states(bench: Bench, value: object) -> bool:
    text = repr(value)[1:-1] if isinstance(value, str) and not value.isprintable() else str(value)
    if not re.search(r"\w", text):
        text = f"['\"`]{re.escape(text)}['\"`]"  # bare, it may be the contract's own punctuation
    else:
        text = rf"(?<![\w.]){re.escape(text)}(?!\w|\.\d)"
    return bool(re.search(text, bench.mechanism.contract))


def _is_near(right: Literal, wrong: Literal) -> bool:
    if isinstance(right, str) and isinstance(wrong, str):
        changed = sum(max(end - start, new_end - new_start) for start, end, new_start, new_end in hunks(right, wrong))
        return changed <= _SMALL_CHANGE and changed < min(len(right), len(wrong))
    return type(right) is int and type(wrong) is int and abs(right - wrong) == 1


def _shows(sample: Sample, literal: Literal) -> bool:
    if isinstance(literal, str):
        return any(isinstance(each, str) and literal in each for _, each in leaves([sample.args, sample.expected]))
    return any(each in (literal, -literal) for _, each in leaves(sample.expected))


def _is_in_the_contract(bench: Bench, sample: Sample) -> bool:
    values = [each for _, each in leaves([sample.args, sample.expected])]
    return sample.is_given and bool(values) and all(_states(bench, each) for each in values)
