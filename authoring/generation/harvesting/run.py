"""`harvest`: turn each target of some sources into a mined mechanism, or say why not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from authoring.cases.ledger import Ledger
from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.files import replace_folder, shown
from authoring.generation.harvesting.converting import Converted, Order, Wanted, convert
from authoring.generation.harvesting.journal import Journal, stored_spec
from authoring.generation.harvesting.refreshing import Earlier, remove_unused_projects
from authoring.generation.harvesting.sources import Code, Dataset, Found, open_source, require_source
from authoring.generation.harvesting.staleness import staleness
from authoring.generation.harvesting.targets import Cause, Passed, Skip, Target
from authoring.licensing.attribution import name_license
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.tasks import Executors
from authoring.spec.harvest_log import LoggedSkip, SourceLog
from authoring.spec.scaffold import provide_schema
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.version import __version__

Source = Code | Dataset
Outcome = Converted | Skip | AuthoringError
Converter = Callable[[Wanted, Iterator[Order], Executors], Iterator[tuple[Order, Outcome]]]


@dataclass(frozen=True)
class Asked:
    wanted: Wanted = Wanted()
    tests: Path | None = None
    extra: tuple[str, ...] = ()
    """Requirements beside those of each project."""
    licence: str | None = None
    refresh: bool = False
    model: str = ""
    """The model that helps, if one does."""


class Harvested(NamedTuple):
    origin: str
    name: str
    faults: list[str]
    is_new: bool


@dataclass
class Harvest:
    """In the sources' order."""

    harvested: list[Harvested] = field(default_factory=list)
    skipped: list[Passed] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def harvest(
    root: Path, typed: Sequence[str], asked: Asked, executors: Executors, converter: Converter | None = None
) -> Harvest:
    _require_usable(typed, asked)
    if not executors.scheduler:
        chosen_sandbox(True)
    workspace, result, sources, total = Workspace(root.absolute()), Harvest(), [], 0
    for each in dict.fromkeys(typed):
        try:
            source = open_source(each, asked.extra, workspace)
            total += source.count()
            sources.append(source)
        except AuthoringError as error:  # it costs only this source
            result.problems += [replace(problem, path=problem.path or each) for problem in error.problems]
    if not sources:
        return result
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked(executors.progress.say):
        provide_schema(workspace)
        executors.progress.start("Harvesting", total)
        run = _Run(workspace, asked, executors, result)
        for order, outcome in (converter or _converted)(asked.wanted, run.orders(sources), executors):
            run.finish(order, outcome)
        for source in sources:
            run.close(source)
        if result.refreshed:
            result.refreshed.sort()
            remove_unused_projects(workspace)
    return result


def _converted(wanted: Wanted, orders: Iterator[Order], executors: Executors) -> Iterator[tuple[Order, Outcome]]:
    return executors.map(partial(convert, wanted), orders)


def _require_usable(typed: Sequence[str], asked: Asked) -> None:
    for each in typed:
        require_source(each)
    if asked.tests and not asked.tests.exists():
        raise bad_input("does not exist", asked.tests)
    for each in asked.extra:
        try:
            Requirement(each)
        except InvalidRequirement:
            raise bad_input(f"--with is `{each}`, which is no requirement such as `numpy` or `numpy==2.3.1`") from None


class _Run:
    def __init__(self, workspace: Workspace, asked: Asked, executors: Executors, result: Harvest) -> None:
        self.workspace, self.asked, self.progress, self.result = workspace, asked, executors.progress, result
        self.journal = Journal(workspace)
        self._outcomes: dict[Source, dict[int, Harvested | Passed]] = {}
        self._places: dict[str, tuple[Source, int]] = {}
        """Where each order in flight came from."""
        self._staleness: dict[str, str] = {}

    def orders(self, sources: Sequence[Source]) -> Iterator[Order]:
        """The targets that are still to be done."""
        for source in sources:
            self._outcomes[source] = {}
            for position, each in enumerate(source.targets(self.asked.tests, self.asked.licence)):
                outcome = self._triage(source, each)
                if isinstance(outcome, Order):
                    self._places[outcome.name] = source, position
                    yield outcome
                else:
                    self._report(source, position, outcome)

    def _triage(self, source: Source, found: Found) -> Order | Harvested | Passed:
        if isinstance(found, Passed):
            return found
        if isinstance(found, Problem):
            self.result.problems.append(replace(found, kind="warning"))
            place = f"{found.path}:{found.line}" if found.line else found.path
            return Passed(place, Skip(Cause.UNREADABLE, str(found)))
        if not (name := self.journal.claim(found, source.location)):
            return Passed(found.origin, Skip(Cause.REPEATED))
        if (self.workspace.mechanisms / name).exists():
            name_license(self.workspace.mechanisms / name / SPEC_FILE, found.attribution.license)
            if change := staleness(self.workspace, name, found):
                self._staleness[name] = change
                if self.asked.refresh:
                    return Order(
                        found, name, Earlier.read(self.workspace, name, frozenset(self._ledger.faults_of(name)))
                    )
            return self._as_it_is(found, name)
        skip = self.journal.earlier_skip(self._attempt(found))
        return Passed(found.origin, skip) if skip else Order(found, name)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.workspace)

    def _as_it_is(self, target: Target, name: str) -> Harvested:
        faults = stored_spec(self.workspace, name).get("faults")
        return Harvested(target.origin, name, list(faults) if isinstance(faults, dict) else [], False)

    def _attempt(self, target: Target) -> str:
        """Equal for two attempts that must end the same way."""
        wanted, project = self.asked.wanted, target.layout.project if target.layout else ""
        parts = target.digest, target.evidence_digest, project, *target.requirements, wanted.faults, wanted.combine
        return " ".join(map(str, (*parts, self.asked.model, __version__)))

    def finish(self, order: Order, outcome: Outcome) -> None:
        target, name = order.target, order.name
        source, position = self._places.pop(name)
        if isinstance(outcome, Converted) and isinstance(source, Code):
            outcome = _unless_installed_differs(source, target, outcome)
        if isinstance(outcome, Converted):
            if isinstance(source, Code) and target.layout:
                source.project.save(self.workspace.mechanisms, target.layout.project)
            replace_folder(self.workspace.mechanisms / name, outcome.files, owned=order.earlier.written)
            self.result.problems += [Problem(each, target.origin, kind="warning") for each in outcome.warnings]
            if is_refreshed := bool(self._staleness.pop(name, "")):
                self.result.refreshed.append(name)
            self._report(source, position, Harvested(target.origin, name, outcome.faults, not is_refreshed))
        elif name in self._staleness:
            why = outcome.reason if isinstance(outcome, Skip) else f"failed: {outcome}"
            self._staleness[name] += f". It was left as it is, since the new version {why}"
            self._report(source, position, self._as_it_is(target, name))
        elif isinstance(outcome, Skip):
            self.journal.note_skip(self._attempt(target), outcome)
            self._report(source, position, Passed(target.origin, outcome))
        else:  # a worker failed, which the next run's may not
            self._report(source, position, Passed(target.origin, Skip(Cause.UNMINED, str(outcome))))

    def _report(self, source: Source, position: int, outcome: Harvested | Passed) -> None:
        self._outcomes[source][position] = outcome
        self.progress.advance()

    def close(self, source: Source) -> None:
        outcomes = [outcome for _, outcome in sorted(self._outcomes[source].items())]
        harvested = [each for each in outcomes if isinstance(each, Harvested)]
        skipped = [each for each in outcomes if isinstance(each, Passed)]
        self.result.harvested += harvested
        self.result.skipped += skipped
        self.result.problems += source.problems
        for name in self.journal.names_from(source.location):
            if name not in self.journal.names_in_this_run and (self.workspace.mechanisms / name).exists():
                self._note_stale(name, "its definition is gone, or can no longer be harvested; delete it or keep it")
        for each in harvested:
            if change := self._staleness.get(each.name):
                self._note_stale(each.name, change if self.asked.refresh else f"{change}; --refresh renews it")
        logged = [
            LoggedSkip(
                origin.replace(source.typed, source.public_name), skip.cause.label, skip.detail, skip.cause.advice
            )
            for origin, skip in ((each.origin, each.skip) for each in skipped)
        ]
        SourceLog(source.public_name, [each.name for each in harvested], logged).save(self.workspace, source.location)

    def _note_stale(self, name: str, why: str) -> None:
        self.result.stale.append(name)
        self.result.problems.append(
            Problem(f"is stale: {why}", shown(self.workspace.mechanisms / name), kind="warning")
        )


def _unless_installed_differs(source: Code, target: Target, converted: Converted) -> Converted | Skip:
    """Cases carry a package as texts. This is the check that it then does just what it does from real files."""
    if not target.layout:
        return converted
    answers = converted.answers
    try:
        results = source.installed_results(target.program, target.layout, answers.convention, answers.inputs)
    except WorkerError as error:
        return Skip(Cause.DIFFERS, str(error))
    difference = "" if results is None else answers.difference(results)
    return Skip(Cause.DIFFERS, difference) if difference else converted
