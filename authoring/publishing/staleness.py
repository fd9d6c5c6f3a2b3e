"""Where generated/ is behind the mechanisms. Nothing here runs or checks a mechanism."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from authoring import limits
from authoring.cases.ledger import Ledger
from authoring.errors import AuthoringError, Problem
from authoring.files import read_text, shown
from authoring.licensing.expressions import UNKNOWN, all_of
from authoring.publishing.catalogue import Entry, by_family, by_mechanism
from authoring.spec.groups.store import Groups, Member
from authoring.spec.loading import load_settings
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import read_document

Spec = dict[str, Any]


def removed_faults(workspace: Workspace, entries: Sequence[Entry]) -> set[str]:
    """The families that no spec has any longer. Raises if a spec now gives the others another access or licence."""
    removed: set[str] = set()
    problems: list[Problem] = []
    license, members = load_settings(workspace).license, Groups(workspace).members
    for name, cases in by_mechanism(entries).items():
        path, member = workspace.mechanisms / name / SPEC_FILE, members.get(name)
        spec = _skimmed(read_text(path, limits.SPEC_BYTES)) if path.exists() else {"faults": ()}
        if path.exists() and any(_changed_keys(spec, cases, license, member)):
            spec = _parsed(workspace, name)
        removed |= {entry.family for entry in cases if entry.fault not in spec["faults"]}
        kept = [entry for entry in cases if entry.fault in spec["faults"]]
        if kept and (key := next(_changed_keys(spec, kept, license, member), None)):
            drafts = " --drafts" if any(entry.is_draft for entry in kept) else ""
            message = f"its `{key}` is not that of its cases; run `fm-author emit {name}{drafts}` and build again"
            problems.append(Problem(message, shown(path), kind="failure"))
    if problems:
        raise AuthoringError(*problems)
    return removed


def _changed_keys(spec: Spec, cases: Sequence[Entry], license: str, member: Member | None) -> Iterator[str]:
    license = str(spec.get("license") or (UNKNOWN if spec.get("origin") is not None else license)).strip()
    origin = spec["origin"] if isinstance(spec.get("origin"), dict) else {}
    carried = all_of([license, str(origin.get("imports_license") or license).strip()])
    group = member.group if member else cases[0].group
    if any(entry.is_open != (spec.get("repair_access") == "open") for entry in cases):
        yield "repair_access"
    if any(entry.license != (carried if entry.carries_files else license) for entry in cases):
        yield "license"
    if any(entry.group != group for entry in cases) or spec.get("group") not in (None, member.own if member else group):
        yield "group"
    if any(entry.fault not in spec["faults"] for entry in cases):
        yield "faults"


def _skimmed(text: str) -> Spec:
    """Parsing every spec would take longer than the build. So only one that looks changed here is parsed."""
    keys: Spec = dict(re.findall(r"(?m)^(repair_access|license|group|origin): *(.*)$", text))
    if imports := re.search(r"imports_license: *(.*)", text):
        keys["origin"] = {"imports_license": imports[1]}
    return keys | {"faults": set(re.findall(r"(?m)^  ([\w-]+):", text.partition("\nfaults:")[2]))}


def _parsed(workspace: Workspace, name: str) -> Spec:
    value = read_document(workspace.mechanisms / name / SPEC_FILE).value
    spec = value if isinstance(value, dict) else {}
    return spec | {"faults": spec["faults"] if isinstance(spec.get("faults"), dict) else {}}


def missing_cases(workspace: Workspace, entries: Sequence[Entry]) -> Iterator[Problem]:
    present = by_family(entries)
    for family in {**Ledger(workspace).families, **present}:
        cases = present.get(family, [])
        mechanism, _, fault = family.partition("/")
        if len(cases) < VARIANTS and (cases or _is_wanted(workspace, mechanism, fault)):
            drafts = " --drafts" if any(entry.is_draft for entry in cases) else ""
            message = (
                f"has {len(cases)} of its {VARIANTS} cases, as after an interrupted emit; "
                f"run `fm-author emit {mechanism}{drafts}` and build again"
            )
            yield Problem(message, shown(workspace.generated / family), kind="warning")


def _is_wanted(workspace: Workspace, mechanism: str, fault: str) -> bool:
    """The ledger also keeps the ids of faults that were removed, and of drafts."""
    try:
        keys = _parsed(workspace, mechanism)["faults"].get(fault)
    except AuthoringError:
        return False
    return isinstance(keys, dict) and not keys.get("draft")
