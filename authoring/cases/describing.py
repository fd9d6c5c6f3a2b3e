"""What a record says about its case, apart from the scripts, their runs and the harness."""

import platform
from typing import Any

from authoring.cases.editions import portable_origin
from authoring.cases.records import FORMAT, GENERATOR
from authoring.licensing.expressions import all_of
from authoring.source.diffs import hunks
from authoring.source.program import Program
from authoring.spec.groups.store import project_of
from authoring.spec.mechanism import Fault, Mechanism

VARIANT_POLICY = "A family's five variants have the same code and examples, and differ in their other checks."
_MODEL_PARTS = {
    "contract": "the contract",
    "reference": "the repair",
    "inputs": "the strategy for inputs",
    "broken": "the fault",
    "attempt": "the failed fix",
    "prose": "the fault's description",
}
_COUNTS = {1: "a single fault", 2: "two faults together", 3: "three faults together", 4: "four faults together"}


def contract(mechanism: Mechanism, broken: Program) -> str:
    name = mechanism.program.entry
    is_renamed = mechanism.program.is_package and broken.entry != name
    return f"{mechanism.contract}\n\n`{name}` is called `solve` here." if is_renamed else mechanism.contract


def method(fault: Fault) -> str:
    if fault.published:
        return "Checks were kept from a published record and verified by execution."
    return "Checks were mined by property-based search, chosen by mutation testing and verified by execution."


def limitations(mechanism: Mechanism, fault: Fault) -> str:
    sentences = (
        mechanism.scope,
        f"The case models {_COUNTS[len(fault.parts) or 1]}, and its results speak only for its checks.",
        _authorship(mechanism, fault),
        _reality(fault),
        "Keep all cases of one evaluation_group on the same side of any split, since they share code.",
    )
    return " ".join(sentence for sentence in sentences if sentence)


def _reality(fault: Fault) -> str:
    if "broken" not in fault.real_stages:
        return "It is not a report of a real incident."
    if "attempt" in fault.real_stages:
        return "Its source really had the fault, and the failed fix too."
    return "Its source really had the fault, but the failed fix was made for this case."


def _written_by(mechanism: Mechanism, fault: Fault) -> dict[str, str]:
    models = {**mechanism.written_by, "broken": fault.broken_by, "attempt": fault.attempt_by, "prose": fault.prose_by}
    return {part: models[part] for part in _MODEL_PARTS if models.get(part)}


def _authorship(mechanism: Mechanism, fault: Fault) -> str:
    parts = [_MODEL_PARTS[part] for part in _written_by(mechanism, fault)]
    sentences = [f"A language model wrote these parts: {', '.join(parts)}."] if parts else []
    if fault.machine_made and not fault.broken_by and "broken" not in fault.real_stages:
        sentences.append(f"A program drafted it{'' if fault.prose_by else ', and its prose comes from templates'}.")
    elif fault.machine_made and not fault.prose_by:
        sentences.append("Its prose comes from templates.")
    return " ".join(sentences)


def difficulty(fault: Fault, broken: str, fixed: str) -> dict[str, int]:
    """Blank lines don't count, and a line that the repair replaces counts once."""
    before, after = ([line for line in code.split("\n") if line.strip()] for code in (broken, fixed))
    return {
        "program_lines": len(before),
        "faults": len(fault.parts) or 1,
        "repair_lines": sum(max(each.end - each.start, each.new_end - each.new_start) for each in hunks(before, after)),
    }


def provenance(mechanism: Mechanism, fault: Fault, broken: Program, seed: int, generated_at: str) -> dict[str, Any]:
    origin, requirements = mechanism.origin, broken.requirements
    carried = origin.imports_license if origin and broken.is_package else None
    optional = {
        "source": mechanism.source,
        "origin": origin and portable_origin(origin.name),
        "credit": origin and origin.credit,
        "project": project_of(mechanism),
        "machine_made": fault.machine_made,
        "written_by": _written_by(mechanism, fault),
        "real_stages": list(fault.real_stages),
        "repair_commit": fault.repair_commit,
        "repair_date": fault.repair_date,
    }
    return {
        "created_by": mechanism.creator,
        "generator": GENERATOR,
        "format": FORMAT,
        "mechanism": mechanism.name,
        "fault": fault.name,
        **({"draft": True} if fault.draft else {}),
        "family": fault.family,
        "seed": seed,
        "split": "open-access",
        "license": all_of([mechanism.license, carried]) if carried else mechanism.license,
        **{key: value for key, value in optional.items() if value},
        "dependencies": ", ".join(requirements) or "Python standard library",
        "python": platform.python_version(),
        "generated_at": generated_at,
    }
