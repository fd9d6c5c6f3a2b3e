"""`suggest`: complete the faults that lack an attempt, draft new ones, or combine those that there are."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from authoring.errors import AuthoringError, Problem, failure
from authoring.generation.drafting.proposals import Draft, Proposal, Request, drafts_for
from authoring.generation.models.proposing import proposed_attempts, proposed_faults
from authoring.models.asking import Asker
from authoring.sandbox.choosing import chosen_sandbox
from authoring.source.diffs import diff_lines
from authoring.source.formatting import formatted
from authoring.spec.combining import combined_prose
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of
from authoring.spec.schema import FaultSpec, MechanismSpec, validated
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import read_document
from authoring.spec.yaml_writing import add_to_spec
from authoring.values import sha256
from authoring.values.convention import Convention


class Suggestions(NamedTuple):
    found: list[dict[str, Any]]
    """The best first. Each has the keys that go into mechanism.yaml under `fault`, diffs and witnesses."""
    convention: Convention
    problems: list[Problem]


def suggest(workspace: Workspace, name: str, count: int, *, combine: int = 0, write: bool = False) -> Suggestions:
    mechanism = load_mechanism(workspace, *workspace.select([name]), unfinished=True)
    problems: list[Problem] = []
    if combine:
        drafts = _combinations(mechanism, fault_specs(workspace, mechanism), combine, count)
    else:
        drafts, problems = _completions(mechanism, _unfinished(mechanism))
        drafts = drafts or _new_faults(mechanism, count, problems)
    return _offered(workspace, mechanism, drafts, problems, write)


def suggest_with_model(
    workspace: Workspace, name: str, count: int, model: str, asker: Asker, *, write: bool = False
) -> Suggestions:
    """It finds nothing while a reply is missing."""
    chosen_sandbox(True)
    mechanism = load_mechanism(workspace, *workspace.select([name]), unfinished=True)
    problems: list[Problem] = []
    drafts: list[Draft] = []
    if unfinished := _unfinished(mechanism):
        if (proposals := asker.result(proposed_attempts(mechanism, model, unfinished))) is None:
            return Suggestions([], mechanism.convention, [])
        drafts, problems = _completions(mechanism, proposals)
    if not drafts and (proposals := asker.result(proposed_faults(mechanism, model, count))) is not None:
        drafts, refusals = drafts_for(mechanism, Request(proposals, total=count))
        for proposal, reason in refusals if len(drafts) < count else ():
            problems.append(Problem(f"left out `{proposal.name or 'a fault'}`: {reason}", kind="notice"))
        if not drafts:
            message = f"{model} proposed no new fault that holds; try a higher --count, another model, or none"
            problems.append(Problem(message, mechanism.spec_path, kind="failure"))
    return _offered(workspace, mechanism, drafts, problems, write)


def fault_specs(workspace: Workspace, mechanism: Mechanism) -> dict[str, FaultSpec]:
    document = read_document(workspace.mechanisms / mechanism.name / SPEC_FILE, model_of(mechanism).definitions)
    return validated(document, MechanismSpec).faults


def _offered(
    workspace: Workspace, mechanism: Mechanism, drafts: list[Draft], problems: list[Problem], write: bool
) -> Suggestions:
    specs = fault_specs(workspace, mechanism)
    found = [described(mechanism, draft, specs) for draft in drafts]
    if write:
        with workspace.locked():
            _write(workspace, mechanism.name, found)
    return Suggestions(found, mechanism.convention, problems)


def _unfinished(mechanism: Mechanism) -> list[Proposal]:
    return [Proposal(each.broken, name=each.name, is_known_bug=True) for each in mechanism.faults if not each.attempt]


def _completions(mechanism: Mechanism, proposals: list[Proposal]) -> tuple[list[Draft], list[Problem]]:
    lacking = [fault for fault in mechanism.faults if not fault.attempt]
    drafts, refusals = drafts_for(mechanism, Request(proposals)) if proposals else ([], [])
    reasons, problems = {proposal.name: reason for proposal, reason in refusals}, []
    for fault in lacking:
        if fault.name in reasons:
            message = f"found no attempt for `{fault.name}`: {reasons[fault.name]}; write its `attempt` by hand"
            problems.append(Problem(message, mechanism.spec_path, fault.line, "warning"))
        elif fault.failed_approach:
            message = f"`{fault.name}` keeps its own `failed_approach`; see that it describes the new attempt"
            problems.append(Problem(message, mechanism.spec_path, fault.line, "warning"))
    return drafts, problems


def _new_faults(mechanism: Mechanism, count: int, problems: list[Problem]) -> list[Draft]:
    if drafts := drafts_for(mechanism, Request(count=count)).drafts:
        return drafts
    message = (
        "no small edit of the reference is wrong on some inputs, right on others and unlike the existing faults; "
        "widen `inputs`, or write a fault by hand"
    )
    raise AuthoringError(
        *problems, Problem(message, mechanism.model_path, mechanism.model_lines["reference"], "failure")
    )


def _combinations(mechanism: Mechanism, specs: Mapping[str, FaultSpec], size: int, count: int) -> list[Draft]:
    parts = {name: spec for name, spec in specs.items() if not isinstance(spec.broken, str)}
    if len(parts) < size:
        reason = f"--combine {size} needs {size} faults whose `broken` is an edit, and this mechanism has {len(parts)}"
    elif drafts := drafts_for(mechanism, Request(combine=size, combinations=count, parts=parts)).drafts:
        return drafts
    else:
        reason = f"no {size} faults make a new combination in which the edits don't overlap and each part matters"
    advice = f"`fm-author suggest {mechanism.name} --write` drafts more"
    raise failure(f"{reason}; {advice}", mechanism.spec_path, mechanism.spec_lines.get(("faults",)))


def described(mechanism: Mechanism, draft: Draft, specs: Mapping[str, FaultSpec]) -> dict[str, Any]:
    """An existing fault gets only what it lacks."""
    parts = draft.fault.get("combine", ())
    title = combined_prose([specs[name] for name in parts], parts)["title"] if parts else draft.fault["title"]
    if existing := specs.get(draft.name):
        keys = [key for key in ("examples", "failed_approach") if key == "examples" or not existing.failed_approach]
        fault = {key: draft.fault[key] for key in (*keys, "attempt", "attempt_by") if key in draft.fault}
    else:
        fault = {"draft": True} | draft.fault
    if "attempt" in fault and not draft.has_own_attempt:
        made = {key: draft.fault[key] for key in ("attempt", "failed_approach")}
        fault["attempt_digest"] = attempt_digest(FaultSpec.model_validate(made))
    reference = formatted(mechanism.reference)
    return {
        "name": draft.name,
        "title": existing.title if existing else title,
        "completes": bool(existing),
        "line": draft.line,
        "broken_diff": diff_lines(reference, formatted(draft.broken), 0),
        "attempt_diff": diff_lines(reference, formatted(draft.attempt), 0),
        "witness": draft.witness._asdict(),
        "attempt_witness": draft.attempt_witness._asdict(),
        "attempt_mends_witness": draft.attempt_mends_witness,
        "failing_share": round(draft.failing_share, 3),
        "fault": fault,
    }


def attempt_digest(spec: FaultSpec) -> str:
    """While it matches the fault's key of that name, no author has edited the attempt that was made for it."""
    return sha256(spec.model_dump_json(include={"attempt", "failed_approach"}))[:8]


def _write(workspace: Workspace, name: str, found: list[dict[str, Any]]) -> None:
    if new := {each["name"]: each["fault"] for each in found if not each["completes"]}:
        add_to_spec(workspace, name, ["faults"], new)
    for each in found:
        for key, value in each["fault"].items() if each["completes"] else ():
            # A list or a mapping goes under its key, which the spec may have already.
            keys, addition = ([], {key: value}) if isinstance(value, str) else ([key], value)
            add_to_spec(workspace, name, ["faults", each["name"], *keys], addition)
