"""A case as a request for a repair, made from its public edition."""

import re
from collections.abc import Iterator
from typing import Literal, get_args

from authoring.cases.case import Case, Stage
from authoring.cases.editions import in_edition, package_contract
from authoring.errors import bad_input
from authoring.scoring.abridging import abridged
from authoring.scoring.feedback import failure_lines
from authoring.source.program import Program
from authoring.values import to_json
from authoring.values.convention import Convention

Hints = Literal["none", "failures", "attempt"]
HINTS: tuple[Hints, ...] = get_args(Hints)
_MUST_STAY = "must stay as it is"


def require_hints(hints: object) -> None:
    if hints not in HINTS:
        raise bad_input(f"hints is {hints!r}; it must be one of {', '.join(map(repr, HINTS))}")


def repair_prompt(case: Case, hints: Hints = "failures") -> str:
    if case.carries_files:
        request = "Reply with one fenced Python block that holds each definition that you change, whole."
    else:
        request = f"Reply with one fenced Python block that holds `{case.convention.entry}` and everything it needs."
    return f"{task_description(case, hints)} {request}"


def task_description(case: Case, hints: Hints = "failures", *, in_project: bool = False) -> str:
    """The prompt, less the form that the answer should take.

    With `in_project` it speaks of the package, if the record has it, even where the scripts hold a lifted copy.
    """
    require_hints(hints)
    public = in_edition(case, "public")
    programs, contract = {name: stage.program for name, stage in public.stages.items()}, public.prose.contract
    if in_project and case.projects:
        programs, contract = case.projects, package_contract(case)
    broken = programs["broken"]
    code = {stage: programs[stage].code for stage in ("broken", "attempt")}
    if case.is_library:
        code = dict(zip(code, abridged([*code.values()], broken.entry)))
    entry, convention = broken.entry, public.convention
    subject = f"The class `{entry}`" if convention.class_name else f"`{entry}({public.prose.contract_signature})`"
    parts = [f"{subject} must meet this contract:", contract, " ".join(_rules(convention))]
    parts += ["This version does not:", _fenced(code["broken"]), _left_out(broken, code["broken"])]
    shows_checks = hints != "none" or case.needs_checks
    if shows_checks:
        parts += [_failures(public, public.broken, entry)]
    if hints == "attempt":
        parts += ["This attempt at a fix is wrong too:", _fenced(code["attempt"])]
        parts += [_failures(public, public.attempt, entry)]
    beyond = ", not only those above" if shows_checks else ""
    request = [
        f"Repair `{entry}` so that it meets the contract for every input{beyond}.",
        f"Other behaviour {_MUST_STAY}." if case.is_library and _MUST_STAY not in contract else "",
        f"There may be more than one fault. Change no more than you must, and use {_available(broken)}.",
    ]
    return "\n\n".join(filter(None, [*parts, " ".join(filter(None, request))]))


def _left_out(program: Program, shown: str) -> str:
    remarks = []
    if program.is_package:
        remarks.append(
            f"These are the parts of the package that `{program.entry}` uses, each under the path of its file. "
            "A fault may lie in any of them."
        )
    if shown != program.code:
        remarks.append("A body of `...` stands for code that plays no part here, and that stays as it is.")
    return " ".join(remarks)


def _available(program: Program) -> str:
    others = [*(["the package itself"] if program.is_package else []), *program.requirements]
    if not others:
        return "the Python standard library alone"
    return f"only {', '.join(others)} and the Python standard library"


def _rules(convention: Convention) -> Iterator[str]:
    """How results are compared, where the contract cannot be expected to say."""
    if convention.values == "python":
        yield "Results are compared as `==` does, so a tuple is not a list."
        yield "An instance is compared by the name of its class and its attributes."
    if convention.rounding:
        yield "Floats may differ by rounding."
    elif convention.tolerance:
        yield f"Floats count as equal within {convention.tolerance:g}, relative or absolute."
    if "order" in convention.observe:
        yield "The order of a dictionary's keys is compared too."
    if "arguments" in convention.observe:
        yield "The arguments are compared after the call too."
    if "messages" in convention.observe:
        yield "The message of an exception is compared as well as its type."


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}{fence}"


def _failures(case: Case, stage: Stage, name: str) -> str:
    convention, checks = case.convention, zip(case.checks, stage.verification.observations)
    failures = [(check.args, seen.actual, check.expected) for check, seen in checks if not seen.passed]
    if convention.has_short_script:
        lines = ["- {} gives {}, but should give {}".format(*map(to_json, failure)) for failure in failures]
        return "\n".join(["It fails for these argument lists, in JSON:", *lines])
    gap = "\n\n" if convention.class_name else "\n"
    calls = gap.join("\n".join(failure_lines(convention, *failure, name)) for failure in failures)
    return f"It fails these checks{' (results are in JSON)' * (convention.values == 'json')}:\n\n" + _fenced(
        calls + "\n"
    )
