"""Try an invented mechanism out in a workspace of its own, by the steps that an author's would go through."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from authoring.cases import emitting
from authoring.cases.store import record_paths
from authoring.commands.check.findings import check_workspace
from authoring.errors import AuthoringError, Problem, WorkerError
from authoring.files import read_json, shown, write_file
from authoring.generation.drafting.proposals import Request, drafts_for
from authoring.generation.models.invention import Invention
from authoring.generation.models.solutions import solution_text
from authoring.mining.fixtures import updating
from authoring.mining.fixtures.notes import note_problem
from authoring.sandbox.jobs import JobEnded
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import case_at, harness_of
from authoring.scoring.judging import Trial
from authoring.scoring.searching import SCORE_EFFORT, Search
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, MODEL_FILE, Workspace
from authoring.values import sha256
from authoring.version import __version__

SECOND_SOLUTION = "right/second.py"

_FEWEST_FAULTS = 2
_FEWEST_CHECKS, _MOST_CHECKS = 12, 48
_SEARCH_EFFORT = 2 * SCORE_EFFORT
_MOST_FINDINGS = 12
_QUIETLY = Executors(jobs=1)


class Unsound(Exception):
    """What a model must mend, in words that are the same on every run."""

    def __init__(self, findings: list[str]) -> None:
        super().__init__(findings)
        self.findings = list(dict.fromkeys(findings))[:_MOST_FINDINGS]


class Vetted(NamedTuple):
    mechanism: Mechanism
    files: dict[str, str]


class Vetter:
    def __init__(self, workspace: Workspace) -> None:
        self._remembered = workspace.cache / "unsound"

    def without_faults(self, invention: Invention) -> Mechanism:
        """Nothing is run."""
        with _scratch(invention.name) as scratch:
            return scratch.load(invention.files())

    def vetted(self, invention: Invention, second: str) -> Vetted:
        """Each later round of a batch passes this way again, so a failure is remembered."""
        path = self._remembered / sha256(ascii([__version__, invention, second]))[:32]
        if path.exists():
            raise Unsound(read_json(path))
        try:
            with _scratch(invention.name) as scratch:
                return _vetted(scratch, invention, second)
        except Unsound as unsound:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, json.dumps(unsound.findings))
            raise


class _Scratch(NamedTuple):
    workspace: Workspace
    name: str

    @property
    def folder(self) -> Path:
        return self.workspace.mechanisms / self.name

    def load(self, files: Mapping[str, str]) -> Mechanism:
        """The fixtures stay, so that mining does again only what has changed."""
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_file(self.folder / name, text)
        return load_mechanism(self.workspace, self.name)

    def check(self, mechanism: Mechanism) -> list[Problem]:
        """What `check --strict` fails for, and what it would tell an author of the reference."""
        results = [*updating.mine_workspace(self.workspace, [self.name], updating.Request(), _QUIETLY)]
        if errors := [each for each in results if isinstance(each, Problem) and each.is_error]:
            raise AuthoringError(*errors)
        notes = [note for each in results if isinstance(each, updating.Mined) for note in each.fixtures.notes]
        problems = [note_problem(mechanism, note) for note in notes]
        problems += check_workspace(self.workspace, [self.name], _QUIETLY)
        return [each for each in problems if each.kind != "notice" or each.path.endswith(SECOND_SOLUTION)]

    def emit(self) -> list[Problem]:
        problems = emitting.emit_workspace(self.workspace, [self.name], emitting.Request(), _QUIETLY).problems
        return [each for each in problems if each.kind != "notice"]

    def findings(self, problems: Iterable[Problem]) -> list[str]:
        """In the terms of the reply, and without the name of the temporary folder."""
        found = []
        for problem in problems:
            text = problem.message.replace(f"{shown(self.folder)}/", "").replace(SECOND_SOLUTION, "the second solution")
            if problem.path.endswith(MODEL_FILE) and problem.line:
                text = f"line {problem.line} of the Python block: {text}"
            found.append(text)
        return found


@contextmanager
def _scratch(name: str) -> Iterator[_Scratch]:
    with TemporaryDirectory() as root:
        scratch = _Scratch(Workspace(Path(root)), name)
        try:
            yield scratch
        except AuthoringError as error:
            if isinstance(error, WorkerError) and not isinstance(error, JobEnded):
                raise  # no fault of the model's
            raise Unsound(scratch.findings(error.problems)) from None


def _vetted(scratch: _Scratch, invention: Invention, second: str) -> Vetted:
    faults, refusals = _drafted(scratch, invention)
    solution = {SECOND_SOLUTION: solution_text(second, invention.model)}
    checks = _FEWEST_CHECKS
    while len(faults) >= _FEWEST_FAULTS:
        files = invention.files(faults, checks) | solution
        mechanism = scratch.load(files)
        problems = scratch.check(mechanism) or scratch.emit()
        by_fault = {problem: name for problem in problems if (name := _fault_at(mechanism, problem))}
        weakness = [each for each in problems if _is_at(mechanism, each, "checks")]
        if others := [each for each in problems if each not in by_fault and each not in weakness]:
            raise AuthoringError(*others, *by_fault)
        if by_fault:  # a fault costs only itself
            refusals += scratch.findings(by_fault)
            faults = {name: keys for name, keys in faults.items() if name not in by_fault.values()}
        elif weakness and checks < _MOST_CHECKS:
            checks *= 2
        elif weakness:
            raise Unsound(["the rule has too many separate cases for a table of checks to cover; simplify it"])
        elif disagreement := _disagreement(scratch, mechanism, second):
            raise Unsound([disagreement])
        else:
            return Vetted(mechanism, files | {FIXTURES_FILE: (scratch.folder / FIXTURES_FILE).read_text("utf-8")})
    raise Unsound([f"fewer than {_FEWEST_FAULTS} of its faults hold", *refusals])


def _drafted(scratch: _Scratch, invention: Invention) -> tuple[dict[str, Any], list[str]]:
    """The faults that hold, as the spec has them, and what is wrong with the others."""
    mechanism = scratch.load(invention.files())
    proposals, findings = invention.proposals(mechanism)
    # The second solution shows that the contract is enough, so drafting need not guess at that, as for a known bug.
    drafts, refusals = drafts_for(mechanism, Request([replace(each, is_known_bug=True) for each in proposals]))
    faults = {each.name: each.fault | {"machine_made": True} for each in drafts if each.has_own_attempt}
    # But a known bug may be given a hard-coded attempt.
    lacking = {each.name: each.proposal for each in drafts if each.name not in faults}
    if rest := [replace(proposal, name=name, is_known_bug=False) for name, proposal in lacking.items() if proposal]:
        drafts, more = drafts_for(scratch.load(invention.files(faults)), Request(rest))
        faults, refusals = faults | {each.name: each.fault for each in drafts}, refusals + more
    findings += [f"the fault `{proposal.name}`: {reason}" for proposal, reason in refusals]
    for keys in faults.values():
        keys.pop("needs_checks", None)
    return faults, findings


def _is_at(mechanism: Mechanism, problem: Problem, key: str) -> bool:
    return (problem.path, problem.line) == (mechanism.spec_path, mechanism.spec_lines[key,])


def _fault_at(mechanism: Mechanism, problem: Problem) -> str:
    """The faults are the last thing in the spec."""
    before = [fault.name for fault in mechanism.faults if fault.line <= (problem.line or 0)]
    return before[-1] if before and problem.path == mechanism.spec_path else ""


def _disagreement(scratch: _Scratch, mechanism: Mechanism, second: str) -> str:
    """Score it as a repair. The search must not know it from right/, or would trust no input that they differ on."""
    harness = harness_of(case_at(record_paths(scratch.workspace)[0]))
    trial = Trial(harness, second, sandbox=True)
    searched = Search(replace(mechanism, right=()), _SEARCH_EFFORT, True).against(trial)
    score = trial.score(searched, reveal=True)
    if check := score.first_failure or score.hidden_failure:
        words = mechanism.convention
        results = f"{words.show(check.actual)}, and the reference gives {words.show(check.expected)}"
        return f"for the arguments {words.show(check.args)}, the second solution gives {results}"
    if score.repaired and not score.not_searched:
        return ""
    return f"the second solution could not be compared with the reference: {score.not_searched or score.verdict}"
