"""Start the search against a candidate, once for all that are equal."""

import json
from collections.abc import Hashable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock

from authoring.errors import AuthoringError, WorkerError
from authoring.sandbox.jobs import JobEnded, run_job
from authoring.scoring.judging import Searched, Trial
from authoring.source.fingerprint import fingerprint
from authoring.source.program import Program
from authoring.spec.mechanism import Mechanism
from authoring.values import sha256

SCORE_EFFORT, REWARD_EFFORT = 6000, 700
_REMEMBERED = 20_000
_searches: dict[Hashable, Future[Searched]] = {}
_lock = Lock()


@dataclass(frozen=True)
class Search:
    """`mechanism` is the record's own, or else the reason why there is none."""

    mechanism: Mechanism | str
    effort: int
    sandbox: bool

    def against(self, trial: Trial) -> Searched:
        """A search is due only if the candidate has passed every stored check."""
        if not self.effort or trial.verdict != "repaired" or not trial.program:
            return Searched()
        if isinstance(mechanism := self.mechanism, str):
            return Searched(why_not=mechanism)
        # Five variants have the same checks in all, and so the same search.
        case = [mechanism.model, mechanism.reference, trial.harness.broken.code, sorted(set(trial.harness.args))]
        seed = sha256(json.dumps([case, _fingerprint(trial.program)]))
        rules = mechanism.right, mechanism.accept, mechanism.convention, mechanism.raises, mechanism.steps
        key = seed, hash(rules), trial.harness.cpu_seconds, self.effort, self.sandbox
        mine = Future[Searched]()
        with _lock:
            if len(_searches) > _REMEMBERED:
                _searches.clear()
            future = _searches.setdefault(key, mine)
        if future is not mine:
            with suppress(Exception):  # the other thread's failure may have been its own
                return future.result()
        try:
            mine.set_result(self._run(mechanism, trial, seed))
        except BaseException:
            _searches.pop(key, None)
            mine.cancel()
            raise
        return mine.result()

    def _run(self, mechanism: Mechanism, trial: Trial, seed: str) -> Searched:
        request = mechanism, replace(trial.harness, expected=[], parts=[]), trial.program, self.effort
        job = partial(run_job, "authoring.scoring.search.job:search", *request, confined=self.sandbox)
        try:
            try:
                searched: Searched = job(seed)
            except JobEnded:  # one odd input can make a reference fill the job's memory
                searched = job(seed + " again")
        except WorkerError:
            raise
        except AuthoringError as error:
            return Searched(why_not=f"the case's model.py cannot be used here: {error.problems[0].message}")
        return searched


def _fingerprint(program: Program) -> object:
    """A comment or another layout is no new throw of the dice."""
    with suppress(SyntaxError, RecursionError):
        if not program.is_package:
            return fingerprint(program.code)
    return sorted(program.files.items())
