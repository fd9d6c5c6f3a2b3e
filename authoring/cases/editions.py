"""What each edition of a record holds."""

import ast
from collections.abc import Iterator
from typing import Any, Literal

from authoring.cases.records import Record, sealed
from authoring.source.text import parse
from authoring.values.convention import Convention

Edition = Literal["public", "member"]

# Allow-lists: a field that a later release adds stays private until it is named here.
_PUBLIC_FIELDS = (
    *("id", "title", "category", "abstract", "contract", "contract_signature", "relevance", "root_cause"),
    *("failed_approach", "evaluation_group", "family", "variant", "variant_policy", "checks", "method"),
    *("limitations", "verified", "repair_access", "mutation", "difficulty", "convention"),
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


def in_edition(record: Record, edition: Edition) -> Record:
    """A full record as an edition has it. Either way it verifies on its own."""
    if edition == "member":
        return record
    is_open = record.get("repair_access") == "open"
    stages = ("broken", "attempt", "fixed") if is_open else ("broken", "attempt")
    public = _only(record, (*_PUBLIC_FIELDS, "repair") if is_open else _PUBLIC_FIELDS)
    if not is_open:
        public["contract_signature"] = _without_repaired_defaults(record)
    public["visibility"] = "public"
    public["member_only"] = _HELD_HARNESS if is_open else _HELD_REPAIR
    # The origin says where the reference can be looked up.
    public["provenance"] = _only(
        record["provenance"], (*_PUBLIC_PROVENANCE, "origin") if is_open else _PUBLIC_PROVENANCE
    )
    public["implementations"] = {s: _only(record["implementations"][s], ("sha256", "source")) for s in stages}
    public["verification"] = {stage: _only(record["verification"][stage], _PUBLIC_RUN) for stage in stages}
    return sealed(public)


def _without_repaired_defaults(record: Record) -> str:
    """The signature is the reference's, so where the fault is in a default value, it would show the repair."""
    signature: str = record["contract_signature"]
    if "=" not in signature:
        return signature
    if signature in _broken_signatures(record):
        return signature
    (function,) = parse(f"def solve({signature}): pass").body
    assert isinstance(function, ast.FunctionDef)
    function.args.defaults = [ast.Constant(...) for _ in function.args.defaults]
    function.args.kw_defaults = [default and ast.Constant(...) for default in function.args.kw_defaults]
    return ast.unparse(function.args)


def _broken_signatures(record: Record) -> Iterator[str]:
    """The parameters of the broken function, or those of the broken class's constructor after `self`."""
    entry = Convention.of(record).entry
    for node in parse(record["implementations"]["broken"]["source"]).body:
        if isinstance(node, ast.FunctionDef) and node.name == entry:
            yield ast.unparse(node.args)
        elif isinstance(node, ast.ClassDef) and node.name == entry:
            constructors = (each for each in node.body if isinstance(each, ast.FunctionDef) and each.name == "__init__")
            yield from (ast.unparse(each.args).partition(", ")[2] for each in constructors)
