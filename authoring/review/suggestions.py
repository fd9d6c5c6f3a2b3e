"""`suggest`: ideas for faults, as drafts with names and prose."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from authoring.errors import failure
from authoring.review.yaml_writing import add_to_spec
from authoring.running.jobs import run_job
from authoring.source.edits import Edit
from authoring.source.formatting import formatted
from authoring.source.text import diff_lines
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace, slug
from authoring.values import brief

_PLAIN_WORDS = {"min", "max", "len", "sum", "int", "abs", "round", "range", "sorted", "list", "self", "reference"}


class Evidence(NamedTuple):
    args: list[Any]
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Idea:
    operator: str
    slip: str
    line: int
    broken: Edit
    attempt: Edit
    broken_code: str
    attempt_code: str
    witness: Evidence
    attempt_witness: Evidence
    mends_witness: bool
    failing_share: float


def suggest(workspace: Workspace, name: str, count: int, *, write: bool) -> list[dict[str, Any]]:
    """The best ideas first. Each has the `fault` that goes into mechanism.yaml, diffs and witnesses."""
    mechanism = load_mechanism(workspace, *workspace.select([name]))
    ideas: list[Idea] = run_job("authoring.review.inventing:invent_faults", mechanism, count)
    if not ideas:
        raise failure(
            "no small edit of the reference is wrong on some inputs, right on others and unlike the existing faults; "
            "widen `inputs`, or write a fault by hand",
            mechanism.model_path,
            mechanism.model_lines["reference"],
        )
    names = [fault.name for fault in mechanism.faults]
    suggestions = []
    for idea in ideas:
        names.append(_unused_name(idea, names))
        suggestions.append(_described(mechanism, idea, names[-1]))
    if write:
        with workspace.locked():
            add_to_spec(workspace, mechanism.name, ["faults"], {each["name"]: each["fault"] for each in suggestions})
    return suggestions


def _subject_word(idea: Idea) -> str:
    words = re.findall(r"[A-Za-z_]\w*", f"{idea.broken.new} {idea.broken.old}")
    telling = [word for word in words if not keyword.iskeyword(word) and word not in _PLAIN_WORDS]
    return next((word for word in telling if len(word) > 2), telling[0] if telling else "")


def _unused_name(idea: Idea, taken: Sequence[str]) -> str:
    stem = slug(f"{_subject_word(idea)[:30]} {idea.operator}")
    return next(name for n in range(1, len(taken) + 2) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken)


def _quoted(code: str) -> str:
    line = " ".join(code.split())
    return f"`{line if len(line) <= 120 else line[:117] + '...'}`"


def _gives(mechanism: Mechanism, evidence: Evidence) -> str:
    names = [part.partition("=")[0].strip() for part in mechanism.signature.split(",")]
    is_simple = len(names) == len(evidence.args) and all(name.isidentifier() for name in names)
    named = ", ".join(f"{name} = {brief(value, 120)}" for name, value in zip(names, evidence.args))
    given = named if is_simple else f"the arguments {brief(evidence.args)}"
    return f"{brief(evidence.actual, 120)} instead of {brief(evidence.expected, 120)} for {given}"


def _described(mechanism: Mechanism, idea: Idea, name: str) -> dict[str, Any]:
    """Only `repair` quotes the reference, since the other texts are public."""
    (old, new), word = idea.broken, _subject_word(idea)
    tried = f"Writing {_quoted(idea.attempt.new)}" if idea.attempt.new.strip() else "Removing the step"
    effect = "mends that input, but" if idea.mends_witness else "changes the results, but still"
    is_removal = new.strip() in ("", "pass")
    place = f" near `{word}`" if word else ""
    reference = formatted(mechanism.reference)
    return {
        "name": name,
        "line": idea.line,
        "broken_diff": diff_lines(reference, formatted(idea.broken_code), 0),
        "attempt_diff": diff_lines(reference, formatted(idea.attempt_code), 0),
        "witness": idea.witness._asdict(),
        "attempt_witness": idea.attempt_witness._asdict(),
        "attempt_mends_witness": idea.mends_witness,
        "failing_share": round(idea.failing_share, 3),
        "fault": {
            "draft": True,
            "title": idea.slip + place,
            "abstract": f"The result is {_gives(mechanism, idea.witness)}.",
            "root_cause": f"{idea.slip}{place}." if is_removal else f"{idea.slip} in {_quoted(new)}.",
            "failed_approach": f"{tried} {effect} gives {_gives(mechanism, idea.attempt_witness)}.",
            "repair": f"Restore {_quoted(old)}." if is_removal else f"Use {_quoted(old)} in place of {_quoted(new)}.",
            "broken": {"replace": old, "with": new},
            "attempt": {"replace": idea.attempt.old, "with": idea.attempt.new},
        },
    }
