"""One target's way to the files of a mechanism. This is a task: it starts workers, and writes nothing that lasts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from authoring import limits
from authoring.errors import AuthoringError, WorkerError
from authoring.files import replace_folder
from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.generation.harvesting import writing
from authoring.generation.harvesting.answers import Answers
from authoring.generation.harvesting.finding.describing import require_description
from authoring.generation.harvesting.finding.screening import screen_description
from authoring.generation.harvesting.history.lineage import Revision
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.refreshing import Earlier
from authoring.generation.harvesting.targets import Cause, Skip, Target, Unfit, costing_only_itself
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of
from authoring.spec.source_file import SourceFile
from authoring.spec.workspace import FIXTURES_FILE, MODEL_FILE, SOURCE_FILE, SPEC_FILE, Workspace

Result = TypeVar("Result")

_REHEARSE = "authoring.generation.harvesting.rehearsal:unbuildable_faults"
_REAL_FAULTS = "authoring.generation.harvesting.history.job:real_faults"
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
    earlier: Earlier = Earlier()
    revisions: Sequence[Revision] = ()
    head: str = ""
    """With `--history`, the commits that changed the target, and the newest commit of all."""


@dataclass(frozen=True)
class Prepared:
    """A target that has been modelled, and has no faults yet but those that an author has edited."""

    order: Order
    model: Model

    def files(self, faults: Mapping[str, Any]) -> dict[str, str]:
        """As `harvest` would write them, before an author's edits are laid over them."""
        target = self.order.target
        return writing.code_files(target, self.model) | {SPEC_FILE: writing.spec_text(target, self.model, faults)}

    def with_faults(self, faults: Mapping[str, Any]) -> Mechanism:
        return loaded(self.order.name, self.order.earlier.merged(self.files(faults)), self.order.target)

    @cached_property
    def mechanism(self) -> Mechanism:
        return self.with_faults({})


class Converted(NamedTuple):
    files: dict[str, str]
    answers: Answers
    warnings: list[str]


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


def _source_file(target: Target, written: dict[str, str]) -> SourceFile:
    return SourceFile(target.digest, written, target.layout, target.program if target.layout else None)


def loaded(name: str, files: Mapping[str, str], target: Target) -> Mechanism:
    with TemporaryDirectory() as root:
        workspace = Workspace(Path(root))
        replace_folder(workspace.mechanisms / name, files)
        try:
            mechanism = load_mechanism(workspace, name, source=_source_file(target, {}))
        except AuthoringError as error:
            raise Unfit(Cause.NOT_ALONE, error.problems[0].message) from None
    return mechanism


def convert(wanted: Wanted, order: Order) -> Converted | Skip:
    prepared = prepare(order)
    return prepared if isinstance(prepared, Skip) else finish(wanted, prepared)


def prepare(order: Order) -> Prepared | Skip:
    return _or_skip(partial(_prepare, order))


def finish(wanted: Wanted, prepared: Prepared, proposals: Sequence[Proposal] = ()) -> Converted | Skip:
    return _or_skip(partial(_finish, wanted, prepared, proposals))


def _or_skip(work: Callable[[], Result]) -> Result | Skip:
    try:
        with costing_only_itself():
            return work()
    except Unfit as unfit:
        return unfit.skip
    except WorkerError:
        raise
    except AuthoringError as error:
        return Unfit(Cause.UNMINED, error.problems[0].message).skip


def _prepare(order: Order) -> Prepared:
    if MODEL_FILE in order.earlier.edited and not order.target.layout:
        raise Unfit(Cause.UNMINED, f"its {MODEL_FILE}, which holds the reference, has been edited")
    require_description(order.target.description)
    screen_description(order.target.description)
    prepared = Prepared(order, modelled(order.target))
    _ = prepared.mechanism  # it must load
    return prepared


def _finish(wanted: Wanted, prepared: Prepared, proposals: Sequence[Proposal]) -> Converted:
    target, earlier = prepared.order.target, prepared.order.earlier
    drafted = _drafted(wanted, prepared, proposals)
    mechanism = prepared.with_faults(drafted)
    fixtures, _ = run_job("authoring.mining.search.pipeline:mine_mechanism", mechanism, _SEED, 1, False, confined=True)
    problems = run_job(_REHEARSE, mechanism, fixtures, _SEED, confined=True)
    if lost := [name for name in earlier.edited_faults if name in problems]:
        raise Unfit(Cause.UNMINED, f"`{lost[0]}`, which has been edited, no longer holds: {problems[lost[0]]}")
    faults = {
        name: each for name, each in drafted.items() if problems.keys().isdisjoint([name, *each.get("combine", ())])
    }
    names = [*faults, *earlier.edited_faults]
    if drafted and not names:
        raise Unfit(Cause.UNMINED, next(iter(problems.values())))
    fixtures = replace(fixtures, faults={name: each for name, each in fixtures.faults.items() if name in names})
    warnings = list(prepared.model.warnings)
    if target.bug and _GIVEN not in names:
        warnings.append(f"its known bug is left out: {problems.get(_GIVEN, _UNSHOWN_BUG)}")
    files = prepared.files(faults)
    source = replace(_source_file(target, earlier.hashes(files)), history=prepared.order.head)
    files = earlier.merged(files) | {FIXTURES_FILE: fixtures.text(), SOURCE_FILE: source.text}
    return Converted(files, Answers.of(mechanism, fixtures), warnings)


def _real_faults(prepared: Prepared) -> list[Proposal]:
    if not (revisions := prepared.order.revisions):
        return []
    found: list[Proposal] = run_job(_REAL_FAULTS, prepared.mechanism, revisions, confined=True)
    return found


def _drafted(wanted: Wanted, prepared: Prepared, proposals: Sequence[Proposal]) -> dict[str, dict[str, Any]]:
    """Faults as they go under `faults:`: the known bug, earlier ones that still hold, those proposed, and new ones."""
    target, earlier, bare = prepared.order.target, prepared.order.earlier, prepared.mechanism
    known = [Proposal(model_of(bare).function_stage(_GIVEN), name=_GIVEN, is_known_bug=True)] if target.bug else []
    known += [each for each in earlier.proposals(bare) if each.name != _GIVEN]
    combine = 0 if earlier.used_names else wanted.combine
    count, combinations = max(wanted.faults, combine), max(1, wanted.faults // 2)
    total = count if proposals else None
    proposals = [*_real_faults(prepared), *proposals]
    drafts = drafts_for(
        bare, Request([*known, *proposals], count, combine, combinations, is_unattended=True, total=total)
    ).drafts
    kept = {each.name: each.fault for each in drafts if each.proposal in known}
    new = {each.name: each.fault for each in drafts if each.proposal not in known}
    if earlier.used_names:  # the operators only make up for what was lost
        lost = sum("combine" not in keys for name, keys in earlier.faults.items() if name not in kept)
        operators = [each.name for each in drafts if each.proposal not in (*known, *proposals)]
        new = earlier.renamed({name: keys for name, keys in new.items() if name not in operators[lost:]})
    if not (kept or new or earlier.edited_faults):
        if target.bug and not wanted.faults:
            raise Unfit(Cause.UNMINED, f"its known bug is left out: {_UNSHOWN_BUG}")
        if prepared.order.head and not wanted.faults:
            raise Unfit(Cause.NO_BUG)
        if wanted.faults:
            raise Unfit(
                Cause.TRIVIAL, "no small mistake in it is wrong on some inputs, right on others and hard to fix"
            )
    return kept | new | earlier.combinations(kept)
