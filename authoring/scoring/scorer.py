"""Score candidates as every command does: on the stored checks, on any fresh ones, and then by a search."""

import json
import os
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from authoring.cases.case import Case, Stage
from authoring.cases.harness import hidden_rows
from authoring.errors import AuthoringError, bad_input
from authoring.files import read_python
from authoring.sandbox.jobs import run_job
from authoring.scoring.cases import harness_of, mechanism_of, require_layout, visible_harness
from authoring.scoring.harness import Harness
from authoring.scoring.judging import FailedCheck, Score, Trial
from authoring.scoring.replies import NoCode
from authoring.scoring.replies.messages import reply_text
from authoring.scoring.searching import SCORE_EFFORT, Search
from authoring.source.program import Program
from authoring.source.versions import THIS_PYTHON, spelled
from authoring.spec.checkouts import program_in
from authoring.values import sha256
from authoring.version import __version__

Candidate = str | Path
"""Code or a reply, or else an edited copy of the source folder."""

_SPARES = 500  # for the fresh checks that a harness already has
_OF_EACH_CHECK = ("labels", "args", "expected")


@dataclass(frozen=True)
class Scorer:
    """`root` is the workspace, if there is one. Threads may share a scorer."""

    root: str | os.PathLike[str] = "."
    search: int = SCORE_EFFORT
    fresh: int = 0
    seed: int = 1
    cpu_seconds: int | None = None
    sandbox: bool = True
    _drawn: dict[object, list[dict[str, str]]] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.search < 0 or self.fresh < 0:
            raise bad_input("`search` and `fresh` must not be negative")

    def score(self, case: Case, candidate: Candidate, *, reveal: bool = False) -> Score:
        return self.completed(case, self.trial(case, candidate), reveal=reveal)

    def trial(self, case: Case, candidate: Candidate) -> Trial:
        """The run on the stored checks."""
        return Trial(self.harness(case), as_judged(case, candidate), sandbox=self.sandbox)

    def completed(self, case: Case, trial: Trial, *, reveal: bool = False) -> Score:
        if trial.verdict != "repaired":
            return trial.score(reveal=reveal)
        return trial.score(self.search_for(case).against(trial), reveal=reveal)

    def failures(self, case: Case, candidate: Candidate) -> list[FailedCheck]:
        """Every stored check that it fails, or else what the search finds."""
        trial = self.trial(case, candidate)
        return trial.failures() or [*filter(None, [self.completed(case, trial, reveal=True).hidden_failure])]

    def search_for(self, case: Case) -> Search:
        try:
            mechanism = mechanism_of(case, self.root) if self.search else ""
        except AuthoringError as error:
            return Search(error.problems[0].message, self.search, self.sandbox)
        return Search(mechanism, self.search, self.sandbox)

    def harness(self, case: Case, *, visible: bool = False) -> Harness:
        harness = _usable_harness(case, visible, self.sandbox)
        if self.fresh and not visible:
            known = set(harness.args)
            harness = harness.extended([row for row in self._draws(case) if row["args"] not in known][: self.fresh])
        return replace(harness, cpu_seconds=self.cpu_seconds) if self.cpu_seconds else harness

    def scored_with(self, case: Case, harness: Harness, search: Search) -> str:
        """A hash of all that decides a verdict. Without a search, it is the one that earlier releases gave."""
        searched = [search.effort, __version__] if search.effort and not isinstance(search.mechanism, str) else []
        return sha256(json.dumps([case.sha256, harness.args, harness.cpu_seconds, *searched]))[:16]

    def _draws(self, case: Case) -> list[dict[str, str]]:
        """Once for each mechanism, however many of its cases are scored."""
        mechanism = mechanism_of(case, self.root)
        key = mechanism.model, mechanism.reference, mechanism.right, mechanism.convention
        if key not in self._drawn:
            job = "authoring.mining.search.fresh:fresh_checks", mechanism, self.fresh + _SPARES, self.seed
            self._drawn[key] = hidden_rows(run_job(*job, confined=self.sandbox))
        return self._drawn[key]


def as_candidate(given: object) -> Candidate:
    """`given` is text, chat messages, or the path of a folder or a file."""
    if not isinstance(given, os.PathLike):
        return reply_text(given)
    return Path(given) if Path(given).is_dir() else read_python(Path(given))


def as_judged(case: Case, candidate: Candidate) -> str | Program | NoCode:
    """A copy of the source that has been spoilt gets a verdict. Any other folder is the user's mistake."""
    if isinstance(candidate, str):
        return candidate
    layout, broken = require_layout(case), case.projects["broken"]
    try:
        return program_in(candidate, layout, broken)
    except AuthoringError as error:
        if any((candidate / path).is_file() for path in filter(None, map(layout.in_folder, broken.files))):
            return NoCode(str(error))
        raise


@lru_cache(maxsize=512)
def _usable_harness(case: Case, visible: bool, sandbox: bool) -> Harness:
    """On another Python than its own, a case must show that it still works, or a repair would get the blame."""
    own, this = ".".join(case.provenance.python.split(".")[:2]), spelled(THIS_PYTHON)
    if own in ("", this):
        return visible_harness(case) if visible else harness_of(case)
    needs = f"needs Python {own}, on which it was emitted; on this Python {this}, "
    try:
        stages = [each for each in (case.fixed, case.broken) if each]
    except AuthoringError as error:
        raise bad_input(needs + error.problems[0].message, case.path) from None
    harness = visible_harness(case) if visible else harness_of(case)
    for stage in stages:
        if problem := _change_in(stage, harness if stage.name == "fixed" else visible_harness(case), sandbox):
            raise bad_input(f"{needs}its own {stage.name} code gets another verdict ({problem})", case.path)
    return harness


def _change_in(stage: Stage, harness: Harness, sandbox: bool) -> str:
    """A call of the broken code may never return, so it gets only as far as the first such check."""
    seen = takewhile(lambda each: "did not return" not in str(each.actual), stage.verification.observations)
    passed = [each.passed for each in seen]
    if stage.name != "fixed":
        harness = replace(harness, **{key: getattr(harness, key)[: len(passed)] for key in _OF_EACH_CHECK})
    trial = Trial(harness, stage.program, sandbox=sandbox)
    is_as_recorded = [failure is None for failure in trial.visible_outcomes()] == passed
    is_sound = trial.verdict == "repaired" if stage.name == "fixed" else trial.verdict != "error" and is_as_recorded
    return "" if is_sound else str(trial.score())
