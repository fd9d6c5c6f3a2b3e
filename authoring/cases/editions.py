"""What each edition of a record holds."""

import ast
from typing import Any, Literal, overload

from authoring.cases.case import Case
from authoring.cases.records import Record, sealed
from authoring.source.text import parse

Edition = Literal["public", "member"]

# Allow-lists: a field that a later release adds stays private until it is named here.
_PUBLIC_FIELDS = (
    *("id", "title", "category", "abstract", "contract", "contract_signature", "relevance", "root_cause"),
    *("failed_approach", "evaluation_group", "family", "variant", "variant_policy", "checks", "method"),
    *("limitations", "verified", "repair_access", "mutation", "difficulty", "convention", "accept", "steps"),
    *("needs_checks", "requirements"),
)
_PUBLIC_PROVENANCE = (
    *("created_by", "generator", "format", "mechanism", "fault", "draft", "family", "seed", "split"),
    *("license", "source", "dependencies", "python", "generated_at", "credit", "machine_made"),
)
_PUBLIC_RUN = ("exit_code", "passed", "elapsed_ms", "observations", "stdout", "stderr")
_HELD_REPAIR = {
    "stages": ["fixed"],
    "fields": ["implementations.fixed", "verification.fixed", "harness", "repair"],
    "note": "Members can see the repair, its description and results, and the scoring harness.",
}
_HELD_HARNESS = {"stages": [], "fields": ["harness"], "note": "Members can see the scoring harness."}


def _only(mapping: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: mapping[key] for key in keys if key in mapping}


@overload
def in_edition(case: Case, edition: Edition) -> Case: ...
@overload
def in_edition(case: Record, edition: Edition) -> Record: ...
def in_edition(case: Case | Record, edition: Edition) -> Case | Record:
    """A full case as an edition has it. Either way it verifies on its own."""
    if not isinstance(case, Case):
        return in_edition(Case(case), edition).record
    return case.whole() if edition == "member" else Case(_public_record(case.whole(hidden=False)), case.path)


def _public_record(case: Case) -> Record:
    record, is_open = case.record, case.is_open
    stages = ("broken", "attempt", "fixed") if is_open else ("broken", "attempt")
    # The rest of a project shows other functions' repairs, so it stays only where the scripts hold it anyway.
    project = ("project",) if record.get("project", {}).get("in_scripts") else ()
    of_a_stage = ("sha256", "source", "code", *project)
    public = _only(record, (*_PUBLIC_FIELDS, *project, *(["repair"] if is_open else []))) | {
        "contract_signature": case.prose.contract_signature if is_open else _without_repaired_defaults(case),
        "visibility": "public",
        "member_only": _HELD_HARNESS if is_open else _HELD_REPAIR,
        # The origin says where the reference can be looked up.
        "provenance": _only(record["provenance"], (*_PUBLIC_PROVENANCE, "origin") if is_open else _PUBLIC_PROVENANCE),
        "implementations": {stage: _only(record["implementations"][stage], of_a_stage) for stage in stages},
        "verification": {stage: _only(record["verification"][stage], _PUBLIC_RUN) for stage in stages},
    }
    return sealed(public)


def _without_repaired_defaults(case: Case) -> str:
    """The signature is the reference's, so where the fault is in a default value, it would show the repair."""
    signature = case.prose.contract_signature
    if "=" not in signature or signature in _broken_signatures(case):
        return signature
    (function,) = parse(f"def solve({signature}): pass").body
    assert isinstance(function, ast.FunctionDef)
    function.args.defaults = [ast.Constant(...) for _ in function.args.defaults]
    function.args.kw_defaults = [default and ast.Constant(...) for default in function.args.kw_defaults]
    return ast.unparse(function.args)


def _broken_signatures(case: Case) -> list[str]:
    """The parameters of the broken function, or those of the broken class's constructor after `self`."""
    program = case.broken.program
    node = next((each for each in parse(program.code).body if getattr(each, "name", "") == program.entry), None)
    if isinstance(node, ast.ClassDef):
        constructors = (each for each in node.body if isinstance(each, ast.FunctionDef) and each.name == "__init__")
        return [ast.unparse(each.args).partition(", ")[2] for each in constructors]
    return [ast.unparse(node.args)] if isinstance(node, ast.FunctionDef) else []
