"""The public functions. Import them from `authoring`."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from types import UnionType
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin

from authoring.cases import emitting
from authoring.cases.emitting import EmitReport
from authoring.cases.splits import Splits
from authoring.cases.verifying import VerifyReport, verify_paths
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.mining.fixtures import updating
from authoring.mining.fixtures.notes import fault_problems
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case
from authoring.scoring.judging import Score
from authoring.scoring.prompts import Hints, repair_prompt, require_hints
from authoring.scoring.rewards import Rewarder
from authoring.scoring.scorer import Scorer, as_candidate
from authoring.scoring.searching import REWARD_EFFORT, SCORE_EFFORT
from authoring.scoring.selecting import all_records, selected
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace
from authoring.version import __version__

__all__ = ["AuthoringError", "EmitReport", "Mechanism", "Problem", "Score", "VerifyReport", "__version__"]

AnyPath = str | os.PathLike[str]
Completion = str | Sequence[Mapping[str, Any]] | Mapping[str, Any] | os.PathLike[str]
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_PATH = (str, os.PathLike)
# An annotation names the usual type. NumPy's numbers and a dataset's columns serve as well.
_WIDER = {bool: int, int: Integral, float: Real, Sequence: Iterable, Literal: str, Any: object}


def _public(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Check each argument's type, by its annotation, and turn the system's errors into ours."""
    parameters = inspect.signature(function).parameters

    @wraps(function)
    def checked(*args: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        for name, value in (*zip(parameters, args), *options.items()):
            if name in parameters and name != "self":
                _require_type(name, value, parameters[name].annotation)
        try:
            return function(*args, **options)
        except OSError as error:
            raise bad_input(error.strerror or str(error), os.fsdecode(error.filename or "")) from error

    return checked


def _require_type(name: str, value: object, annotation: Any) -> None:
    kinds = [
        get_origin(each) or each for each in (get_args(annotation) if type(annotation) is UnionType else [annotation])
    ]
    is_text_for_a_list = isinstance(value, str | bytes) and str not in kinds and Literal not in kinds
    if is_text_for_a_list or not isinstance(value, tuple(_WIDER.get(each, each) for each in kinds)):
        raise bad_input(f"`{name}` cannot be the {type(value).__name__} {value!r:.80}")


@dataclass
class MineReport(Report):
    """Names of mechanisms."""

    mined: list[str] = field(default_factory=list)
    up_to_date: list[str] = field(default_factory=list)


@_public
def load(name: str, *, root: AnyPath = ".") -> Mechanism:
    """Read and validate a mechanism without running its code."""
    workspace = Workspace.at(root)
    return load_mechanism(workspace, *workspace.select([name]))


@_public
def mine(
    names: str | Sequence[str] = (),
    *,
    root: AnyPath = ".",
    seed: int = 1,
    budget: int | None = None,
    drafts: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> MineReport:
    """Bring fixtures.json up to date for the named mechanisms, or for all."""
    report, request = MineReport(), updating.Request(seed, budget, drafts, force)
    for result in updating.mine_workspace(Workspace.at(root), _listed(names), request, Executors(jobs, scheduler)):
        if isinstance(result, Problem):
            report.problems.append(result)
        else:
            (report.up_to_date if result.was_current else report.mined).append(result.mechanism.name)
            report.problems += fault_problems(result.mechanism, result.fixtures, drafts)
    report.mined.sort()
    return report


@_public
def emit(
    names: str | Sequence[str] = (),
    *,
    root: AnyPath = ".",
    seed: int = 1,
    drafts: bool = False,
    frozen: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> EmitReport:
    """Write the cases of the named mechanisms, or of all, to generated/."""
    request = emitting.Request(seed, drafts, frozen)
    return emitting.emit_workspace(Workspace.at(root), _listed(names), request, Executors(jobs, scheduler))


@_public
def verify(
    paths: AnyPath | Sequence[AnyPath] = (),
    *,
    root: AnyPath = ".",
    sandbox: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> VerifyReport:
    """Verify records or folders of them, by default generated/."""
    return verify_paths([*map(Path, _listed(paths))], Path(root), Executors(jobs, scheduler), sandbox=sandbox)


@_public
def score(
    case: AnyPath | Mapping[str, Any],
    source: Completion,
    *,
    root: AnyPath = ".",
    search: int = SCORE_EFFORT,
    sandbox: bool = True,
) -> Score:
    """Grade a repair. `case` is an id, the path of a full record, or the record itself. Threads may share this."""
    return Scorer(root, int(search), sandbox=sandbox).score(find_case(case, root), as_candidate(source))


@_public
def prompt(case: AnyPath | Mapping[str, Any], root: AnyPath = ".", hints: Hints = "failures") -> str:
    """A request to repair a case. A public record is enough."""
    return repair_prompt(find_case(case, root), hints)


@_public
def tasks(
    root: AnyPath = ".",
    split: str | None = None,
    variants: int | Sequence[int] | None = None,
    hints: Hints = "failures",
    *,
    ratios: Sequence[float] = Splits.ratios,
    seed: int = Splits.seed,
) -> list[dict[str, str]]:
    """A workspace's cases as rows to train on. The splits are those that `export` makes with these ratios and seed."""
    require_hints(hints)
    splits = Splits.parse(",".join(map(str, ratios)), seed)
    return [
        {"id": case.id, "prompt": repair_prompt(case, hints)}
        | {"family": case.family, "evaluation_group": case.evaluation_group}
        for _, case in selected(all_records(Workspace.at(root)), split, variants, splits)
    ]


class Reward:
    """A reward function, called as TRL calls one: 1 for a repair, and by default 0 for anything else."""

    @_public
    def __init__(
        self,
        root: AnyPath = ".",
        *,
        fault_credit: float = 0.0,
        precision_weight: float = 0.0,
        search: int = REWARD_EFFORT,
        fresh: int = 0,
        seed: int = 1,
        call_seconds: float | None = None,
        sandbox: bool = True,
        jobs: int | None = None,
    ) -> None:
        if not (0 <= fault_credit <= 1 and 0 <= precision_weight <= 1):
            raise bad_input("`fault_credit` and `precision_weight` must be from 0 to 1")
        if call_seconds is not None and call_seconds <= 0:
            raise bad_input("`call_seconds` must be more than 0")
        self.__name__ = "repair_reward"  # trainers name their logs by it
        scorer = Scorer(Path(root).absolute(), int(search), fresh, seed, sandbox=sandbox)
        self._rewarder = Rewarder(scorer, fault_credit, precision_weight, call_seconds, Executors(jobs))

    @_public
    def __call__(
        self, completions: Iterable[Completion], id: Iterable[AnyPath] | None = None, **other_columns: Any
    ) -> list[float]:
        """One reward for each completion, which answers the case at the same place in `id`."""
        cases, replies = [*(other_columns.get("task_id", ()) if id is None else id)], [*completions]
        if len(cases) != len(replies):
            raise bad_input(f"{len(replies)} completions need as many cases in the column `id`, which has {len(cases)}")
        for case in cases:
            _require_type("id", case, AnyPath | Mapping)
        return self._rewarder.rewards(cases, replies)


def _listed(items: Any) -> list[str]:
    listed = [items] if isinstance(items, _PATH) else list(items)
    if not all(isinstance(item, _PATH) for item in listed):
        raise bad_input(f"names and paths must be text, not {listed!r:.80}")
    return [os.fspath(item) for item in listed]
