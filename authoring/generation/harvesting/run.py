"""`harvest`: turn each target of some sources into a mined mechanism, or say why not."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from authoring.cases.ledger import Ledger
from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.files import replace_folder, shown
from authoring.generation.harvesting.converting import Converted, Order, Wanted, convert
from authoring.generation.harvesting.history.reading import History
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
from authoring.spec.source_file import read_source_file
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
    history: bool = False


class Harvested(NamedTuple):
    origin: str
    name: str
    faults: list[str]
    is_new: bool
    commits: dict[str, str]
    """The commit that repaired each real fault."""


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
    histories: dict[Source, History] = {}
    for each in dict.fromkeys(typed):
        try:
            source = open_source(each, asked.extra, workspace)
            if asked.history:
                histories[source] = History(source)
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
        run = _Run(workspace, asked, executors, result, histories)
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
    def __init__(
        self,
        workspace: Workspace,
        asked: Asked,
        executors: Executors,
        result: Harvest,
        histories: Mapping[Source, History],
    ) -> None:
        self.workspace, self.asked, self.progress, self.result = workspace, asked, executors.progress, result
        self.journal, self._histories = Journal(workspace), histories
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
            return self._triage_again(source, found, name)
        if skip := self.journal.earlier_skip(self._attempt(found)):
            return Passed(found.origin, skip)
        is_for_bugs_alone = self.asked.history and not self.asked.wanted.faults
        since = self.journal.without_bugs_up_to(_search_of(found)) if is_for_bugs_alone else ""
        order = self._with_history(source, Order(found, name), since)
        return Passed(found.origin, Skip(Cause.NO_BUG)) if is_for_bugs_alone and not order.revisions else order

    def _triage_again(self, source: Source, target: Target, name: str) -> Order | Harvested:
        folder = self.workspace.mechanisms / name
        name_license(folder / SPEC_FILE, target.attribution.license)
        order, is_due = Order(target, name), False
        if change := staleness(self.workspace, name, target):
            self._staleness[name], is_due = change, self.asked.refresh
            order = self._with_history(source, order) if is_due else order
        elif self.asked.history:
            with suppress(AuthoringError):  # `emit` will say what is wrong with the file
                if saved := read_source_file(folder):
                    order = self._with_history(source, order, saved.history)
                    is_due = bool(order.revisions)
        if is_due:
            return order._replace(earlier=Earlier.read(self.workspace, name, frozenset(self._ledger.faults_of(name))))
        return self._as_it_is(target, name)

    def _with_history(self, source: Source, order: Order, since: str = "") -> Order:
        if not (history := self._histories.get(source)):
            return order
        return order._replace(revisions=history.revisions(order.target, since), head=history.head)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.workspace)

    def _as_it_is(self, target: Target, name: str, *, is_new: bool = False) -> Harvested:
        stored = stored_spec(self.workspace, name).get("faults")
        faults = stored if isinstance(stored, dict) else {}
        commits = {fault: keys.get("repair_commit") for fault, keys in faults.items() if isinstance(keys, dict)}
        return Harvested(target.origin, name, list(faults), is_new, {a: str(b) for a, b in commits.items() if b})

    def _attempt(self, target: Target) -> str:
        """Equal for two attempts that must end the same way."""
        wanted, project = self.asked.wanted, target.layout.project if target.layout else ""
        parts = target.digest, target.evidence_digest, project, *target.requirements, wanted.faults, wanted.combine
        return " ".join(map(str, (*parts, self.asked.model, self.asked.history, __version__)))

    def finish(self, order: Order, outcome: Outcome) -> None:
        target, name = order.target, order.name
        (source, position), is_there = self._places.pop(name), (self.workspace.mechanisms / name).exists()
        if isinstance(outcome, Converted) and isinstance(source, Code):
            outcome = _unless_installed_differs(source, target, outcome)
        if isinstance(outcome, Converted):
            if isinstance(source, Code) and target.layout:
                source.project.save(self.workspace.mechanisms, target.layout.project)
            replace_folder(self.workspace.mechanisms / name, outcome.files, owned=order.earlier.written)
            self.result.problems += [Problem(each, target.origin, kind="warning") for each in outcome.warnings]
            self._staleness.pop(name, "")
            if is_there:
                self.result.refreshed.append(name)
            self._report(source, position, self._as_it_is(target, name, is_new=not is_there))
        elif is_there:
            why = outcome.reason if isinstance(outcome, Skip) else f"failed: {outcome}"
            if name in self._staleness:
                self._staleness[name] += f". It was left as it is, since the new version {why}"
            elif not (isinstance(outcome, Skip) and outcome.cause is Cause.NO_BUG):
                message = f"gained nothing from its history, since it {why}"
                self.result.problems.append(Problem(message, target.origin, kind="warning"))
            self._report(source, position, self._as_it_is(target, name))
        elif isinstance(outcome, Skip):
            if outcome.cause is Cause.NO_BUG:
                self.journal.note_no_bug(_search_of(target), order.head)
            else:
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


def _search_of(target: Target) -> str:
    """Equal for two searches of the same commits that must find the same."""
    return f"{target.digest} {target.evidence_digest} {__version__}"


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
