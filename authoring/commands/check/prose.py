"""The findings of `check` that the text alone gives."""

import re
import sys
from collections.abc import Iterator
from functools import cache

from authoring.errors import Problem
from authoring.generation.drafting.absurdities import new_absurdities
from authoring.generation.drafting.leaks import quotes_any, repaired_code, repairs_and_slips_elsewhere
from authoring.generation.drafting.members import differing
from authoring.source.module import Module
from authoring.spec.mechanism import Fault, Mechanism
from authoring.spec.scaffold import STARTER
from authoring.spec.workspace import SPEC_FILE
from authoring.spec.yaml_values import Document, Place
from authoring.values import leaves

REVIEW_MARK = "# REVIEW:"

_PLACEHOLDER = re.compile(r"^Starter:|\b(TODO|FIXME)\b")
_TELLING = {"bug", "buggy", "bugged", "broken", "wrong", "faulty", "incorrect", "correct", "fixed", "fix", "repaired"}
_TELLING_IN_ONE_STAGE = _TELLING | {"attempt", "bad", "good", "naive", "fault", "reference"}
_QUOTED_WORDS = 8
_SAME_FOR_SAME = re.compile(r"^\w+ (.+?),? (?:in place of|instead of|rather than|with|by|to|for|not) \1$")


def proofread(mechanism: Mechanism) -> Iterator[Problem]:
    texts = _prose(mechanism)
    for place, text in texts.items():
        is_librarys = mechanism.is_harvested and place == ("contract",)  # its docstring may have a TODO of its own
        if (_PLACEHOLDER.search(text) and not is_librarys) or _words(text) in _starter_texts():
            yield _at(mechanism, place, f"`{place[-1]}` still has starter text")
    module = Module(mechanism.model)
    for number, line in enumerate(module.source.lines, 1):
        if line.startswith(REVIEW_MARK):
            yield Problem(line.removeprefix("# "), mechanism.model_path, number, "warning")
    yield from _unpinned_imports(mechanism, module)
    for fault in mechanism.faults:
        if mechanism.repair_access == "members":
            yield from _repair_leaks(mechanism, fault, texts)
        yield from _needs_an_editor(mechanism, fault)
        yield from _telling_names(mechanism, fault)
    if drafts := [fault for fault in mechanism.faults if fault.draft]:
        message = f"still drafts: {', '.join(fault.name for fault in drafts)}"
        yield Problem(message, mechanism.spec_path, drafts[0].line, "notice")
    elif not mechanism.faults:
        message = f"has no faults; `fm-author suggest {mechanism.name}` proposes some"
        yield Problem(message, mechanism.spec_path, 1, "warning")


def _unpinned_imports(mechanism: Mechanism, module: Module) -> Iterator[Problem]:
    """With `requires`, only loading model.py shows which modules the packages have."""
    known = {*sys.stdlib_module_names, "hypothesis"}
    known |= {path.partition("/")[0].removesuffix(".py") for path in mechanism.program.files}
    for node, statement in () if mechanism.requirements else zip(module.nodes, module.statements):
        for package in sorted(set(statement.imports.values()) - known):
            message = (
                f"`{package}` is outside the standard library; pin it in `requires:`, so that others can mine this"
            )
            yield Problem(message, mechanism.model_path, node.lineno, "warning")


def _at(mechanism: Mechanism, place: Place, message: str) -> Problem:
    return Problem(
        message,
        mechanism.spec_path,
        mechanism.spec_lines.get(place) or mechanism.spec_lines.get(place[:2], 1),
        "warning",
    )


def _prose(mechanism: Mechanism) -> dict[Place, str]:
    texts: dict[Place, str] = {
        (key,): getattr(mechanism, key) or "" for key in ("title", "category", "contract", "relevance", "scope")
    }
    for fault in mechanism.faults:
        for key in ("title", "abstract", "root_cause", "failed_approach", "repair"):
            texts["faults", fault.name, key] = getattr(fault, key)
    return texts


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.removeprefix("Starter:").lower()))


@cache
def _starter_texts() -> set[str]:
    """Its longer texts, which count even with their marker taken off."""
    starter = Document((STARTER / SPEC_FILE).read_text("utf-8"), SPEC_FILE).value
    return {_words(text) for _, text in leaves(starter) if isinstance(text, str) and len(text.split()) > 4}


def _repair_leaks(mechanism: Mechanism, fault: Fault, texts: dict[Place, str]) -> Iterator[Problem]:
    words, public_code = _words(fault.repair).split(), _words(f"{fault.broken} {fault.attempt}")
    runs = {" ".join(words[at : at + _QUOTED_WORDS]) for at in range(max(1, len(words) - _QUOTED_WORDS + 1))}
    runs = {run for run in runs if run not in public_code}
    secrets = repaired_code(mechanism.reference, fault.broken, fault.attempt, mechanism.contract)
    for place, text in texts.items():
        # The contract has to state the rule, so only the whole repair counts there.
        is_own = place[:2] == ("faults", fault.name)
        quotes = runs if is_own else {" ".join(words)}
        if place[-1] != "repair" and len(words) > 2 and any(f" {run} " in f" {_words(text)} " for run in quotes):
            yield _at(
                mechanism, place, f"the public `{place[-1]}` repeats the repair of `{fault.name}`, which would leak"
            )
        elif is_own and place[-1] != "repair" and quotes_any(text, secrets):
            yield _at(mechanism, place, f"the public `{place[-1]}` quotes the repaired code, which would leak")
    if fault.attempt and repairs_and_slips_elsewhere(*differing(mechanism.reference, fault.broken, fault.attempt)):
        message = (
            f"the public attempt of `{fault.name}` holds the whole repair, which would leak; its edits apply to the "
            "reference, so they must change the code that `broken` changes"
        )
        yield _at(mechanism, ("faults", fault.name, "attempt"), message)


def _needs_an_editor(mechanism: Mechanism, fault: Fault) -> Iterator[Problem]:
    if _SAME_FOR_SAME.search(" ".join(fault.repair.replace("`", "").rstrip(".").split())):
        message = f"the `repair` of `{fault.name}` says nothing: it puts some code in place of the same code"
        yield _at(mechanism, ("faults", fault.name, "repair"), message)
    right, wrong, tried = differing(mechanism.reference, fault.broken, fault.attempt or fault.broken)
    for absurdity in () if fault.parts else new_absurdities(wrong, tried):
        if absurdity in new_absurdities(right, tried):
            message = f"the attempt of `{fault.name}` is not one that a person would make: it has {absurdity}"
            yield _at(mechanism, ("faults", fault.name, "attempt"), message)


def _telling_names(mechanism: Mechanism, fault: Fault) -> Iterator[Problem]:
    def names(code: str) -> dict[str, bool]:
        """Each name that the code binds, and whether it does so at its top level."""
        return {use.name: use.is_global for each in Module(code).statements for use in each.uses if use.binds}

    in_reference = names(mechanism.reference)
    for name, is_global in (names(fault.broken) | names(fault.attempt)).items():
        if name in in_reference and mechanism.is_harvested:
            continue  # it is the library's own
        parts = {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}
        # `fixed_fee` may be the contract's own word if the reference has it too.
        shared = _TELLING - {"fixed", "fix"} if is_global else {"bug", "buggy"}
        if parts & (shared if name in in_reference else _TELLING_IN_ONE_STAGE):
            lines = [n for n, line in enumerate(mechanism.model.split("\n"), 1) if re.search(rf"\b{name}\b", line)]
            place = (mechanism.model_path, lines[0]) if lines else (mechanism.spec_path, fault.line)
            yield Problem(f"the telling name `{name}` would leak into public scripts", *place, "warning")
