"""One target's way to the files of a mechanism. This is a task: it starts workers, and writes nothing that lasts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from authoring import limits
from authoring.errors import AuthoringError, WorkerError
from authoring.files import replace_folder
from authoring.generation.drafting import draft_faults
from authoring.generation.harvesting import writing
from authoring.generation.harvesting.finding.screening import screen_description
from authoring.generation.harvesting.journal import Claim
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.targets import Cause, Skip, Target, Unfit, costing_only_itself
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, SPEC_FILE, Workspace

_SEED = 1
_GIVEN = "given"
_UNSHOWN_BUG = "no input that was tried shows it, or no failed attempt at it was found"


@dataclass(frozen=True)
class Wanted:
    faults: int = 4
    combine: int = 0


class Order(NamedTuple):
    target: Target
    claim: Claim


class Converted(NamedTuple):
    files: dict[str, str]
    faults: list[str]
    warning: str = ""


def modelled(target: Target) -> Model:
    try:
        result: Model | Skip = run_job(
            "authoring.generation.harvesting.modelling.job:model_target",
            target,
            confined=True,
            cpu_seconds=2 * limits.CPU_SECONDS,
            memory_bytes=limits.MEMORY_BYTES,
        )
    except JobEnded as error:
        raise Unfit(Cause.RUNAWAY, f"with its examples, {error}") from None
    if isinstance(result, Skip):
        raise Unfit(result.cause, result.detail)
    return result


def loaded(name: str, files: Mapping[str, str]) -> Mechanism:
    with TemporaryDirectory() as root:
        workspace = Workspace(Path(root))
        replace_folder(workspace.mechanisms / name, files)
        try:
            mechanism = load_mechanism(workspace, name)
        except AuthoringError as error:
            raise Unfit(Cause.NOT_ALONE, error.problems[0].message) from None
    return mechanism


def convert(wanted: Wanted, order: Order) -> Converted | Skip:
    try:
        with costing_only_itself():
            return _convert(wanted, *order)
    except Unfit as unfit:
        return unfit.skip
    except WorkerError:
        raise
    except AuthoringError as error:
        return Unfit(Cause.UNMINED, error.problems[0].message).skip


def _convert(wanted: Wanted, target: Target, claim: Claim) -> Converted:
    screen_description(target.description)
    model = modelled(target)
    code = writing.code_files(target, model)

    def files(faults: Mapping[str, Any]) -> dict[str, str]:
        return code | {SPEC_FILE: writing.spec_text(target, model, claim.group, faults)}

    bare = loaded(claim.name, files({}))
    drafted = draft_faults(bare, wanted.faults, combine=wanted.combine, given=_GIVEN if target.bug else None)
    if not drafted and target.bug and not wanted.faults:
        raise Unfit(Cause.UNMINED, f"its known bug is left out: {_UNSHOWN_BUG}")
    if not drafted and wanted.faults:
        raise Unfit(Cause.TRIVIAL, "no small slip in it is wrong on some inputs, right on others and hard to mend")
    mechanism = loaded(claim.name, files(drafted))
    fixtures, _ = run_job("authoring.mining.search.pipeline:mine_mechanism", mechanism, _SEED, 1, False, confined=True)
    problems = run_job(
        "authoring.generation.harvesting.rehearsal:unbuildable_faults", mechanism, fixtures, _SEED, confined=True
    )
    faults = {
        name: each for name, each in drafted.items() if problems.keys().isdisjoint([name, *each.get("combine", ())])
    }
    if drafted and not faults:
        raise Unfit(Cause.UNMINED, next(iter(problems.values())))
    fixtures = replace(fixtures, faults={name: fixtures.faults[name] for name in faults})
    warning = ""
    if target.bug and _GIVEN not in faults:
        warning = f"its known bug is left out: {problems.get(_GIVEN, _UNSHOWN_BUG)}"
    return Converted(files(faults) | {FIXTURES_FILE: fixtures.text()}, list(faults), warning)
