"""`import`: Failure Map records into mechanisms. Their code runs only in the sandbox until it is imported."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring import runtime
from authoring.cases.ledger import ID_PATTERN, Ledger, consecutive_ids
from authoring.cases.literals import read_table
from authoring.cases.records import Record, is_ours, read_record
from authoring.cases.rerunning import mismatches
from authoring.cases.stage_code import stage_code
from authoring.errors import AuthoringError, Problem, bad_input, failure
from authoring.files import read_python, replace_folder, shown
from authoring.review.inferring import inferred_inputs
from authoring.review.rebuilding import ModelBuilder
from authoring.review.yaml_writing import block
from authoring.running.programs import call_each, chosen_sandbox
from authoring.running.workers import Sandbox
from authoring.source.lifting import lift_as
from authoring.source.module import Module
from authoring.source.text import SourceError, syntax_error
from authoring.spec.imported import imported_text
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Table
from authoring.spec.scaffold import SCHEMA_LINE, provide_schema
from authoring.spec.workspace import IMPORTED_FILE, MODEL_FILE, SPEC_FILE, Workspace, is_name, slug
from authoring.values import brief, to_json

_STANDARD_LIMITATIONS = re.compile(r"\s*(This reproducer isolates one|The case models a single fault).*", re.DOTALL)
_MINED_LABEL = re.compile("fault site|partial repair boundary|control|regression")


@dataclass(frozen=True)
class Imported:
    name: str
    folder: str
    ids: dict[str, list[str]]


@dataclass(frozen=True)
class _Family:
    name: str
    path: str
    record: Record
    table: Table

    def script(self, stage: str) -> str:
        return str(self.record["implementations"][stage]["source"])

    @property
    def titles(self) -> tuple[str, str]:
        """The mechanism's and the fault's."""
        title = re.sub(r" \u00b7 case \d+$", "", self.record["title"])
        mechanism, _, fault = title.partition(": ")
        return mechanism, fault or title

    @property
    def ids(self) -> list[str]:
        match = ID_PATTERN.fullmatch(self.record["id"])
        if not match or int(match[2]) < self.record["variant"]:
            raise bad_input(f"the id {brief(self.record['id'])} is not a prefix, a hyphen and a number", self.path)
        width = len(match[2]) if match[2].startswith("0") else 1
        return consecutive_ids(match[1], int(match[2]) - self.record["variant"] + 1, width)


def import_records(root: Path, paths: Sequence[Path], reference: Path | None, *, sandbox: bool) -> list[Imported]:
    """Nothing is written unless every record can be imported."""
    kind = chosen_sandbox(sandbox)
    groups = _grouped(paths, kind)
    if reference and len(groups) > 1:
        raise bad_input(f"--reference serves one mechanism, but these records are of {', '.join(groups)}")
    files = {name: _files(name, families, reference, kind) for name, families in groups.items()}
    workspace = Workspace(root.absolute())
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked():
        ledger = Ledger(workspace)
        for name, families in groups.items():
            folder = workspace.mechanisms / name
            present = [file for file in files[name] if (folder / file).exists()]
            if any((folder / file).read_bytes() != files[name][file].encode() for file in present):
                raise bad_input(
                    "already holds a different mechanism; import all of a group's records at once", shown(folder)
                )
            for family in families:
                ledger.claim(f"{name}/{family.name}", family.ids)
        ledger.save()
        provide_schema(workspace)
        for name, texts in files.items():
            replace_folder(workspace.mechanisms / name, texts)
    return [
        Imported(name, shown(workspace.mechanisms / name), {family.name: family.ids for family in families})
        for name, families in groups.items()
    ]


def _record_files(path: Path) -> list[Path]:
    return sorted(path.rglob("case.json")) or sorted(path.glob("*.json")) or [path]


def _grouped(paths: Sequence[Path], sandbox: Sandbox) -> dict[str, list[_Family]]:
    groups: dict[str, dict[str, _Family]] = {}
    for path in (file for given in paths for file in _record_files(given)):
        record, place = read_record(path), shown(path)
        if problems := [Problem(f"{key}: {text}", place, kind="failure") for key, text in mismatches(record, sandbox)]:
            raise AuthoringError(*problems)
        name, fault = _names(record)
        try:
            family = _Family(fault, place, record, read_table(record["implementations"]["broken"]["source"]))
        except SourceError as error:
            raise bad_input(str(error), place) from None
        siblings = groups.setdefault(name, {})
        earlier = siblings.setdefault(fault, family)
        if to_json(earlier.table) != to_json(family.table) or earlier.ids != family.ids:
            raise bad_input(f"is of the same family as {earlier.path}, but has other checks or ids", place)
        if next(iter(siblings.values())).record["evaluation_group"] != record["evaluation_group"]:
            raise bad_input(f"would be named {name} like a record of another group; import them apart", place)
        if "fixed" in record["implementations"]:
            siblings[fault] = family
    return {name: list(families.values()) for name, families in groups.items()}


def _names(record: Record) -> tuple[str, str]:
    """Folder names for the mechanism and the fault. A record's text is never used as a path."""
    own = [str(record["provenance"].get(key)) for key in ("mechanism", "fault")]
    if is_ours(record) and all(map(is_name, own)):
        return own[0], own[1]
    group = record["evaluation_group"]
    name = slug(group.rpartition(f"{slug(record['category'])}-")[2]) or "imported"
    return name, slug(record["family"].removeprefix(group)) or "fault"


def _files(name: str, families: list[_Family], reference: Path | None, sandbox: Sandbox) -> dict[str, str]:
    first = families[0]
    try:
        code = _reference_code(families, reference)
        accept = stage_code(first.script("broken"), "accept") if "accepted(accept, " in first.script("broken") else None
        for family in families:
            _require_published_results(code, accept, family, shown(reference) if reference else family.path, sandbox)
        arguments = {to_json(c.args): c.args for family in families for variant in family.table for c in variant}
        builder = ModelBuilder(code, inferred_inputs(list(arguments.values())))
        if accept and not builder.add_function(accept, "accept", "accept"):
            raise SourceError("its `accept` and its reference cannot be put in one model.py")
        faults = {family.name: _fault(family, builder, len(families) > 1) for family in families}
    except SourceError as error:
        raise bad_input(str(error), first.path) from None
    texts = {
        SPEC_FILE: SCHEMA_LINE + "\n".join(block(_header(families) | {"faults": faults})) + "\n",
        MODEL_FILE: builder.text(),
        IMPORTED_FILE: imported_text({family.name: family.table for family in families}),
    }
    _require_loadable(name, texts, first.path)
    return texts


def _reference_code(families: list[_Family], path: Path | None) -> str:
    if not path:
        for family in families:
            if "fixed" in family.record["implementations"]:
                return stage_code(family.script("fixed"))
        raise bad_input("is a public record without the repair; give one with --reference FILE.py", families[0].path)
    text = read_python(path)
    if error := syntax_error(text):
        raise bad_input(f"is not valid Python: {error.msg}", shown(path), error.lineno)
    module = Module(text)
    entry = next((name for name in ("reference", "solve") if module.line_of(name)), None)
    if not entry:
        raise bad_input("defines neither `solve` nor `reference`", shown(path))
    return lift_as(module, entry, "solve")


def _require_published_results(code: str, accept: str | None, family: _Family, path: str, sandbox: Sandbox) -> None:
    checks = [check for variant in family.table for check in variant]
    results = call_each(code, [to_json(check.args) for check in checks], sandbox=sandbox)
    if results.problem:
        raise failure(f"the reference cannot be used: {results.problem}", path)
    passes = [runtime.equal(actual, check.expected) for actual, check in zip(results.values, checks)]
    if accept:
        triples = [to_json([check.args, actual, check.expected]) for actual, check in zip(results.values, checks)]
        passes = call_each(accept, triples, entry="accept", sandbox=sandbox).values + [False] * len(checks)
    for check, actual, passed in zip(checks, results.values, passes):
        if not passed:
            raise failure(
                f"the reference gives {brief(actual)} for {brief(check.args)}, but `{check.label}` of "
                f"{family.record['id']} expects {brief(check.expected)}",
                path,
            )


def _header(families: list[_Family]) -> dict[str, Any]:
    record, provenance = families[0].record, families[0].record["provenance"]
    guards = [re.search(r"outcome_within\((\d+), solve", family.script("broken")) for family in families]
    is_open = record.get("repair_access") == "open" or (record.get("visibility") == "public" and "repair" in record)
    credit = f"Imported from {record['id']}, by {provenance.get('created_by', 'an unnamed creator')}."
    header = {
        "title": families[0].titles[0],
        **{key: record[key] for key in ("category", "contract", "relevance")},
        "scope": _STANDARD_LIMITATIONS.sub("", record["limitations"]),
        "group": record["evaluation_group"],
        "repair_access": "open" if is_open else "members",
        "license": str(provenance.get("license", "")),
        "source": f"{credit} {provenance.get('source', '')}".rstrip(),
        "steps": max((int(guard[1]) for guard in guards if guard), default=None),
    }
    return {key: value for key, value in header.items() if value}


def _fault(family: _Family, builder: ModelBuilder, has_siblings: bool) -> dict[str, Any]:
    record = family.record
    suffix = "_" + family.name.replace("-", "_") if has_siblings else ""
    fault = {
        "title": family.titles[1],
        **{key: record[key] for key in ("abstract", "root_cause", "failed_approach")},
        "repair": str(record.get("repair", "Starter: the public record holds its repair back, so describe it here.")),
        "family": record["family"],
        **{stage: builder.stage(stage_code(family.script(stage)), stage + suffix) for stage in ("broken", "attempt")},
    }
    # What all five variants share was the author's examples, which outlast mining afresh.
    shared = set.intersection(*({to_json(check) for check in variant} for variant in family.table))
    examples = {
        to_json(check.args): check._asdict()
        for check in family.table[0]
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
