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
from authoring.generation.harvesting.answers import Answers
from authoring.generation.harvesting.finding.screening import screen_description
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.targets import Cause, Skip, Target, Unfit, costing_only_itself
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.source_file import SourceFile
from authoring.spec.workspace import FIXTURES_FILE, SOURCE_FILE, SPEC_FILE, Workspace

_SEED = 1
_MODELLING_CPU_SECONDS = 60
_GIVEN = "given"
_UNSHOWN_BUG = "no input that was tried shows it, or no failed attempt at it was found"


@dataclass(frozen=True)
class Wanted:
    faults: int = 4
    combine: int = 0


class Order(NamedTuple):
    target: Target
    name: str


class Converted(NamedTuple):
    files: dict[str, str]
    faults: list[str]
    answers: Answers
    warning: str = ""


def modelled(target: Target) -> Model:
    try:
        result: Model | Skip = run_job(
            "authoring.generation.harvesting.modelling.job:model_target",
            target,
            confined=True,
            cpu_seconds=_MODELLING_CPU_SECONDS,
            memory_bytes=limits.MEMORY_BYTES,
        )
    except JobEnded as error:
        raise Unfit(Cause.RUNAWAY, f"with its examples, {error}") from None
    if isinstance(result, Skip):
        raise Unfit(result.cause, result.detail)
    return result


def source_file(target: Target, files: Mapping[str, str]) -> SourceFile:
    return SourceFile(target.digest, {}, target.layout, target.program if target.layout else None)


def loaded(name: str, files: Mapping[str, str], target: Target) -> Mechanism:
    with TemporaryDirectory() as root:
        workspace = Workspace(Path(root))
        replace_folder(workspace.mechanisms / name, files)
        try:
            mechanism = load_mechanism(workspace, name, source=source_file(target, files))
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


def _convert(wanted: Wanted, target: Target, name: str) -> Converted:
    screen_description(target.description)
    model = modelled(target)
    code = writing.code_files(target, model)

    def files(faults: Mapping[str, Any]) -> dict[str, str]:
        return code | {SPEC_FILE: writing.spec_text(target, model, faults)}

    bare = loaded(name, files({}), target)
    drafted = draft_faults(bare, wanted.faults, combine=wanted.combine, given=_GIVEN if target.bug else None)
    if not drafted and target.bug and not wanted.faults:
        raise Unfit(Cause.UNMINED, f"its known bug is left out: {_UNSHOWN_BUG}")
    if not drafted and wanted.faults:
        raise Unfit(Cause.TRIVIAL, "no small slip in it is wrong on some inputs, right on others and hard to mend")
    mechanism = loaded(name, files(drafted), target)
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
    texts = files(faults)
    texts |= {FIXTURES_FILE: fixtures.text(), SOURCE_FILE: source_file(target, texts).text}
    return Converted(texts, list(faults), Answers.of(mechanism, fixtures), warning)
