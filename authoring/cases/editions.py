"""What each edition of a record holds."""

import ast
import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal, overload

from authoring.cases.case import Case, Prose
from authoring.cases.records import Record, sealed
from authoring.source.text import parse
from authoring.spec.groups.store import opaque

Edition = Literal["public", "member"]

# Allow-lists: a field that a later release adds stays private until it is named here.
_PUBLIC_FIELDS = (
    *("id", "title", "category", "abstract", "contract", "contract_signature", "relevance", "root_cause"),
    *("failed_approach", "evaluation_group", "family", "variant", "variant_policy", "checks", "method"),
    *("limitations", "verified", "repair_access", "mutation", "difficulty", "convention", "accept", "steps"),
    *("needs_checks", "requirements", "library"),
)
_PUBLIC_PROVENANCE = (
    *("created_by", "generator", "format", "mechanism", "fault", "draft", "family", "seed", "split"),
    *("license", "dependencies", "python", "generated_at", "credit", "machine_made"),
    *("written_by", "real_stages", "repair_date"),
)
# These say where the reference can be looked up.
_ORIGIN = ("source", "origin", "project", "repair_commit")
_CALLED_SOLVE = re.compile(r"`(\w+)` is called `solve` here\. ?")
_SHORT_HASH = 7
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
    if edition == "member":
        return portable(case).whole()
    return Case(_public_record(portable(case).whole(hidden=False)), case.path)


def portable_origin(origin: str) -> str:
    """Without the folders of the author's machine."""
    path, separator, name = origin.rpartition("::")
    return f"{PurePath(path).name}::{name}" if separator and re.match(r"[/~]|(.*/)?\.\./", path) else origin


def portable(case: Case) -> Case:
    """An earlier release kept the path of a source as it was typed."""
    origin = portable_origin(case.provenance.origin)
    if origin == case.provenance.origin:
        return case
    return replace(case, record=sealed(case.record | {"provenance": case.record["provenance"] | {"origin": origin}}))


def package_contract(case: Case) -> str:
    """The contract for a solver who has the package itself, where the function has its own name."""
    return _CALLED_SOLVE.sub("", case.prose.contract).strip()


def _hides_origin(case: Case) -> bool:
    """Whether its repair is held, and could be looked up by its task, its function or its commit."""
    return not case.is_open and bool(case.provenance.origin or case.provenance.repair_commit)


def public_prose(case: Case) -> Prose:
    prose, origin, commit = case.prose, case.provenance.origin, case.provenance.repair_commit
    if not _hides_origin(case):
        return prose
    _, separator, name = origin.rpartition("::")
    if not separator:
        name = note[1] if (note := _CALLED_SOLVE.search(prose.contract)) else ""
    replacements = {_CALLED_SOLVE.pattern: ""}
    if commit:
        replacements[rf"(?i)\b{commit[:_SHORT_HASH]}[0-9a-f]*"] = "(withheld)"
    for task in (origin, case.provenance.mechanism):
        if origin and not task.isalnum():
            replacements[rf"(?<![\w-]){re.escape(task)}(?![\w-])"] = "solve"
    if name and name != case.convention.entry and not case.carries_files:  # or else its code shows the name
        words = "[ _]?".join(map(re.escape, re.findall(r"[A-Z]?[^A-Z_]+|[A-Z]+(?![a-z])", name)))
        replacements[rf"(?i)^{words}(?=: .* case \d+$)"] = f"Function {opaque(case.provenance.mechanism)[-6:]}"
        # A name that is also a word is replaced only where it stands as code.
        replacements[rf"(\w+\.)*\b{name}\b" + ("(?=[(`])" if name.isalpha() and name.islower() else "")] = "solve"
    texts = prose._asdict()
    for pattern, text in replacements.items():
        texts |= {key: re.sub(pattern, text, texts[key]).strip() for key in texts.keys() - {"contract_signature"}}
    return Prose(**texts)


def _public_provenance(case: Case) -> dict[str, Any]:
    stored, fault, commit = case.record["provenance"], case.provenance.fault, case.provenance.repair_commit
    if not _hides_origin(case):
        return _only(stored, (*_PUBLIC_PROVENANCE, *_ORIGIN))
    mechanism = opaque(case.provenance.mechanism, "mechanism")
    if commit and commit[:_SHORT_HASH] in fault:
        fault = opaque(fault, "fault")
    return _only(stored, _PUBLIC_PROVENANCE) | {
        "mechanism": mechanism,
        "fault": fault,
        "family": f"{mechanism}-{fault}",
    }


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
        "provenance": _public_provenance(case),
        "implementations": {stage: _only(record["implementations"][stage], of_a_stage) for stage in stages},
        "verification": {stage: _only(record["verification"][stage], _PUBLIC_RUN) for stage in stages},
    }
    if _hides_origin(case):
        prose = public_prose(case)._asdict()
        public |= {key: prose[key] for key in prose.keys() & public.keys() - {"contract_signature"}}
        public |= {"family": _public_provenance(case)["family"], "evaluation_group": opaque(case.evaluation_group)}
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
