"""`harvest`: turn each target of some sources into a mined mechanism, or say why not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from authoring.errors import AuthoringError, Problem
from authoring.files import replace_folder
from authoring.generation.harvesting.converting import Converted, Order, Wanted, convert
from authoring.generation.harvesting.journal import Journal, stored_spec
from authoring.generation.harvesting.sources import Sources
from authoring.generation.harvesting.targets import Cause, Passed, Skip, SuiteCalls, Target
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.tasks import Executors
from authoring.spec.scaffold import provide_schema
from authoring.spec.workspace import Workspace
from authoring.version import __version__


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
    problems: list[Problem] = field(default_factory=list)


def harvest(
    root: Path, paths: Sequence[Path], wanted: Wanted, executors: Executors, *, tests: Path | None, licence: str | None
) -> Harvest:
    sources = Sources(paths)
    if not executors.scheduler:
        chosen_sandbox(True)
    suite = sources.record(tests) if tests else SuiteCalls()
    problems = [Problem(each, str(tests), kind="warning") for each in suite.warnings]
    workspace = Workspace(root.absolute())
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked(executors.progress.say):
        provide_schema(workspace)
        executors.progress.start("Harvesting", sources.count())
        run = _Run(workspace, wanted, executors, problems)
        for order, result in executors.map(partial(convert, wanted), run.orders(sources.targets(suite, licence))):
            run.finish(order, result)
    results = [result for _, result in sorted(run.results.items())]
    harvested = [each for each in results if isinstance(each, Harvested)]
    return Harvest(harvested, [each for each in results if isinstance(each, Passed)], problems)


class _Run:
    def __init__(self, workspace: Workspace, wanted: Wanted, executors: Executors, problems: list[Problem]) -> None:
        self.workspace, self.wanted, self.progress, self.problems = workspace, wanted, executors.progress, problems
        self.journal = Journal(workspace)
        self.results: dict[int, Harvested | Passed] = {}
        self._positions: dict[str, int] = {}

    def orders(self, found: Iterable[Target | Passed | Problem]) -> Iterator[Order]:
        """The targets that are still to be done."""
        for position, each in enumerate(found):
            outcome = self._triage(each)
            if isinstance(outcome, Order):
                self._positions[outcome.claim.name] = position
                yield outcome
            else:
                self._report(position, outcome)

    def _triage(self, found: Target | Passed | Problem) -> Order | Harvested | Passed:
        if isinstance(found, Passed):
            return found
        if isinstance(found, Problem):
            self.problems.append(Problem(found.message, found.path, found.line, "warning"))
            return Passed(
                f"{found.path}:{found.line}" if found.line else found.path, Skip(Cause.UNREADABLE, str(found))
            )
        if not (claim := self.journal.claim(found)):
            return Passed(found.origin, Skip(Cause.REPEATED))
        if (self.workspace.mechanisms / claim.name).exists():
            faults = stored_spec(self.workspace, claim.name).get("faults")
            return Harvested(found.origin, claim.name, list(faults) if isinstance(faults, dict) else [], False)
        skip = self.journal.earlier_skip(self._attempt(found))
        return Passed(found.origin, skip) if skip else Order(found, claim)

    def _attempt(self, target: Target) -> str:
        """Equal for two attempts that must end the same way."""
        return f"{target.digest} {target.evidence_digest} {self.wanted.faults} {self.wanted.combine} {__version__}"

    def finish(self, order: Order, result: Converted | Skip | AuthoringError) -> None:
        origin, name = order.target.origin, order.claim.name
        position = self._positions.pop(name)
        if isinstance(result, Converted):
            replace_folder(self.workspace.mechanisms / name, result.files)
            self.problems += [Problem(result.warning, origin, kind="warning")] * bool(result.warning)
            self._report(position, Harvested(origin, name, result.faults, True))
        elif isinstance(result, Skip):
            self.journal.note_skip(self._attempt(order.target), result)
            self._report(position, Passed(origin, result))
        else:  # a worker failed, which the next run's may not
            self._report(position, Passed(origin, Skip(Cause.UNMINED, str(result))))

    def _report(self, position: int, result: Harvested | Passed) -> None:
        self.results[position] = result
        self.progress.advance()
