"""A case as a request for a repair, made from its public edition."""

import re
from collections.abc import Iterator
from typing import Literal, get_args

from authoring.cases.case import Case, Stage
from authoring.cases.editions import in_edition
from authoring.errors import bad_input
from authoring.scoring.feedback import failure_lines
from authoring.values import to_json
from authoring.values.convention import Convention

Hints = Literal["none", "failures", "attempt"]
HINTS: tuple[Hints, ...] = get_args(Hints)


def require_hints(hints: object) -> None:
    if hints not in HINTS:
        raise bad_input(f"hints is {hints!r}; it must be one of {', '.join(map(repr, HINTS))}")


def repair_prompt(case: Case, hints: Hints = "failures") -> str:
    request = f"Reply with one fenced Python block that holds `{case.convention.entry}` and everything it needs."
    return f"{task_description(case, hints)} {request}"


def task_description(case: Case, hints: Hints = "failures") -> str:
    """The prompt, less the form that the answer should take."""
    require_hints(hints)
    case, convention = in_edition(case, "public"), case.convention
    entry = convention.entry
    subject = f"The class `{entry}`" if convention.class_name else f"`{entry}({case.prose.contract_signature})`"
    parts = [f"{subject} must meet this contract:", case.prose.contract, " ".join(_rules(convention))]
    parts += ["This version does not:", _fenced(case.broken.code)]
    if hints != "none":
        parts += [_failures(case, case.broken)]
    if hints == "attempt":
        parts += ["This attempt at a fix is wrong too:", _fenced(case.attempt.code)]
        parts += [_failures(case, case.attempt)]
    parts.append(
        f"Repair `{entry}` so that it meets the contract for every input"
        f"{'' if hints == 'none' else ', not only those above'}. There may be more than one fault. "
        "Change no more than you must, and use the Python standard library alone."
    )
    return "\n\n".join(filter(None, parts))


def _rules(convention: Convention) -> Iterator[str]:
    """How results are compared, where the contract cannot be expected to say."""
    if convention.values == "python":
        yield "Results are compared as `==` does, so a tuple is not a list."
        yield "An instance is compared by the name of its class and its attributes."
    if convention.tolerance:
        yield f"Floats count as equal within {convention.tolerance:g}, relative or absolute."
    if "arguments" in convention.observe:
        yield "The arguments are compared after the call too."
    if "messages" in convention.observe:
        yield "The message of an exception is compared as well as its type."


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}{fence}"


def _failures(case: Case, stage: Stage) -> str:
    convention, checks = case.convention, zip(case.checks, stage.verification.observations)
    failures = [(check.args, seen.actual, check.expected) for check, seen in checks if not seen.passed]
    if convention.is_plain:
        lines = ["- {} gives {}, but should give {}".format(*map(to_json, failure)) for failure in failures]
        return "\n".join(["It fails for these argument lists, in JSON:", *lines])
    gap = "\n\n" if convention.class_name else "\n"
    calls = gap.join("\n".join(failure_lines(convention, *failure)) for failure in failures)
    return f"It fails these checks{' (results are in JSON)' * (convention.values == 'json')}:\n\n" + _fenced(
        calls + "\n"
    )
