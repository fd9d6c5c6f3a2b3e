"""The files of the mechanism that would emit some published families again."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from authoring.cases.case import Case
from authoring.commands.importing.families import Family
from authoring.commands.importing.rebuilding import ModelBuilder, value_classes
from authoring.errors import AuthoringError, bad_input, failure
from authoring.files import read_python, replace_folder, shown
from authoring.generation.inference.published import published_inputs
from authoring.sandbox.programs import call_each
from authoring.sandbox.servers import Sandbox
from authoring.source.lifting import lift_as
from authoring.source.module import Module
from authoring.source.program import Program
from authoring.source.text import SourceError, syntax_error
from authoring.source.versions import why_invalid
from authoring.spec.imported import imported_text
from authoring.spec.loading import load_mechanism
from authoring.spec.scaffold import SCHEMA_LINE
from authoring.spec.workspace import IMPORTED_FILE, MODEL_FILE, SPEC_FILE, Workspace
from authoring.spec.yaml_writing import block, example_entry
from authoring.values import to_json

_STANDARD_LIMITATIONS = re.compile(r"\s*(This reproducer isolates one|The case models [\w ]+ faults?\b).*", re.DOTALL)
_FAULT_PARTS = ("broken", "attempt", "prose")
_HISTORY = ("real_stages", "repair_commit", "repair_date")
_MINED_LABEL = re.compile("fault site|partial repair boundary|control|regression")


def mechanism_files(name: str, families: list[Family], reference: Path | None, sandbox: Sandbox) -> dict[str, str]:
    first, cases = families[0].case, [family.case for family in families]
    try:
        code = _reference_code(cases, reference)
        for case in cases:
            _require_published_results(code, case, shown(reference) if reference else case.path, sandbox)
        arguments = {to_json(c.args): c.args for case in cases for variant in case.table for c in variant}
        inputs = published_inputs(list(arguments.values()), first.convention, code, first.prose.contract)
        builder = ModelBuilder(code, inputs, first.convention)
        if first.accept:
            builder.add_accept(first.accept)
        faults = {family.name: _fault(family, builder, len(families) > 1) for family in families}
    except SourceError as error:
        raise bad_input(str(error), first.path) from None
    texts = {
        SPEC_FILE: SCHEMA_LINE + "\n".join(block(_header(families) | {"faults": faults})) + "\n",
        MODEL_FILE: builder.text(),
        IMPORTED_FILE: imported_text({family.name: family.case.table for family in families}),
    }
    _require_loadable(name, texts, first.path)
    return texts


def _reference_code(cases: list[Case], path: Path | None) -> str:
    if not path:
        for case in cases:
            if case.fixed:
                return case.fixed.code
        raise bad_input("is a public record without the repair; give one with --reference FILE.py", cases[0].path)
    text = read_python(path)
    if error := syntax_error(text):
        raise bad_input(why_invalid(text, error), shown(path), error.lineno)
    module, convention = Module(text), cases[0].convention
    entries = [convention.class_name] if convention.class_name else ["reference", "solve"]
    entry = next(filter(module.defines, entries), None)
    if not entry:
        lacks = f"no class `{convention.class_name}`" if convention.class_name else "neither `solve` nor `reference`"
        raise bad_input(f"defines {lacks}", shown(path))
    return lift_as(module, entry, convention.entry, beside=value_classes(module, convention, entry))


def _require_published_results(code: str, case: Case, path: str, sandbox: Sandbox) -> None:
    checks, convention = [check for variant in case.table for check in variant], case.convention
    program = Program.single(code, convention.entry, case.requirements)
    results = call_each(program, [to_json(check.args) for check in checks], sandbox=sandbox, convention=convention)
    if results.problem:
        raise failure(f"the reference cannot be used: {results.problem}", path)
    passes = [convention.equal(actual, check.expected) for actual, check in zip(results.values, checks)]
    if case.accept:
        judge = Program.single(case.accept, "accept", case.requirements)
        triples = [to_json([check.args, actual, check.expected]) for actual, check in zip(results.values, checks)]
        decisions = call_each(judge, triples, entry="accept", sandbox=sandbox, convention=convention).values
        passes = [decision is True for decision in decisions] + [False] * len(checks)
    for check, actual, passed in zip(checks, results.values, passes):
        if not passed:
            raise failure(
                f"the reference gives {convention.brief(actual)} for {convention.brief_input(check.args)}, but "
                f"`{check.label}` of {case.id} expects {convention.brief(check.expected)}",
                path,
            )


def _header(families: list[Family]) -> dict[str, Any]:
    case = families[0].case
    prose, provenance, convention = case.prose, case.provenance, case.convention
    credit = f"Imported from {case.id}, by {provenance.created_by or 'an unnamed creator'}."
    # Harvested code stays credited, and in the sandbox. A public record may hold back where it is from.
    origin = {"name": provenance.origin or case.id} | ({"credit": provenance.credit} if provenance.credit else {})
    header = {
        "title": families[0].titles[0],
        **{key: getattr(prose, key) for key in ("category", "contract", "relevance")},
        "scope": _STANDARD_LIMITATIONS.sub("", prose.limitations),
        "group": case.evaluation_group,
        "repair_access": "open" if case.is_open else "members",
        "license": provenance.license,
        "source": f"{credit} {provenance.source}".rstrip(),
        "steps": max(family.case.steps or 0 for family in families),
        "requires": list(case.requirements),
        "values": "python" if convention.values == "python" else None,
        "observe": list(convention.observe),
        "tolerance": convention.tolerance,
        "written_by": {part: model for part, model in provenance.written_by.items() if part not in _FAULT_PARTS},
        "origin": origin if provenance.credit or provenance.origin else None,
    }
    exact = {"tolerance": 0} if any(_asks_for_exact_floats(family.case) for family in families) else {}
    return {key: value for key, value in header.items() if value} | exact


def _asks_for_exact_floats(case: Case) -> bool:
    """Before format 3 that was no choice of the author's, so such a record gets today's default."""
    if case.provenance.format < 3 or case.convention.rounding or case.convention.tolerance:
        return False
    expected = [check.expected for checks in case.table for check in checks]
    return replace(case.convention, rounding=True).needed_for(expected).rounding


def _fault(family: Family, builder: ModelBuilder, has_siblings: bool) -> dict[str, Any]:
    case = family.case
    suffix = "_" + family.name.replace("-", "_") if has_siblings else ""
    fault = {
        "title": family.titles[1],
        **{key: getattr(case.prose, key) for key in ("abstract", "root_cause", "failed_approach")},
        "repair": case.prose.repair or "Starter: the public record holds its repair back, so describe it here.",
        "family": case.family,
        **({"machine_made": True} if case.provenance.machine_made else {}),
        **{f"{part}_by": model for part, model in case.provenance.written_by.items() if part in _FAULT_PARTS},
        **{key: value for key in _HISTORY if (value := getattr(case.provenance, key))},
        **({"needs_checks": True} if case.needs_checks else {}),
        **{stage.name: builder.stage(stage.code, stage.name + suffix) for stage in (case.broken, case.attempt)},
    }
    # What all five variants share was the author's examples, which outlast mining afresh.
    shared = set.intersection(*({to_json(check) for check in variant} for variant in case.table))
    examples = {
        to_json(check.args): example_entry(case.convention, *check)
        for check in case.table[0]
        if to_json(check) in shared and check.label.strip() and not _MINED_LABEL.match(check.label)
    }
    return fault | ({"examples": list(examples.values())} if examples else {})


def _require_loadable(name: str, texts: dict[str, str], path: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = Workspace(Path(folder))
        replace_folder(trial.mechanisms / name, texts)
        try:
            load_mechanism(trial, name)
        except AuthoringError as error:
            reasons = "; ".join(problem.message for problem in error.problems)
            raise bad_input(f"does not make a valid mechanism: {reasons}", path) from None
