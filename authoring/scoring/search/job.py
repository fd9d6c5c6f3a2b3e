"""The search against one candidate. It runs in a worker, and is bounded by counts alone."""

import json
from contextlib import closing, suppress
from functools import partial

from authoring.errors import AuthoringError
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.pool import Pool, draw_pool
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.oracle.runner import LOAD_ERRORS
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Searched
from authoring.scoring.search.confirming import Confirmer
from authoring.scoring.search.duel import Duel, Failure
from authoring.scoring.search.knowing import known_program
from authoring.scoring.search.moves import Moves, constants_in
from authoring.scoring.search.opponent import Opponent
from authoring.source.program import Program
from authoring.spec.mechanism import Mechanism

# For each unit of effort: what the search may spend, the plain draws, and the stored checks that it starts from.
_TRIES, _DRAWS, _STORED = 4, 1 / 50, 1 / 80
_FEWEST_DRAWS, _MOST_DRAWS = 25, 100
_BEFORE_WIDENING = 0.25
_STUCK_INPUTS, _RETRIES = 3, 5
# A last resort, for a candidate that spends its time where no step is counted.
_CPU_SECONDS = 1 / 200
_READING_SECONDS = 2

before_forks = hypothesis_adapter.prepare


def search(mechanism: Mechanism, harness: Harness, program: Program, effort: int, seed: str) -> Searched:
    oracle = Oracle(mechanism, Budget())
    return oracle.runner.watchdog.isolated(partial(_search, oracle, harness, program, effort, seed))


def _pool(oracle: Oracle, seed: str, draws: int) -> Pool:
    """A strategy that raises on a rare draw may have passed mining."""
    for retry in range(_RETRIES):
        with suppress(AuthoringError):
            return draw_pool(oracle, seed + "+" * retry, (), draws)
    return draw_pool(oracle, seed + "+" * _RETRIES, (), draws)


def _search(oracle: Oracle, harness: Harness, program: Program, effort: int, seed: str) -> Searched:
    oracle.load()
    draws = min(max(_FEWEST_DRAWS, int(effort * _DRAWS)), _MOST_DRAWS)
    pool = _pool(oracle, seed, draws)
    space, named = pool.space, constants_in(program.code)
    own = sorted(set(named).difference(constants_in(oracle.mechanism.reference)))
    with suppress(*LOAD_ERRORS):  # its code may be too deep to read, or hold a pattern that never ends
        oracle.runner.patiently(partial(pool.learn_constants, program.code), _READING_SECONDS)
    for number in own:
        space.constants.add(number)
    allowance = oracle.budget.allow(effort * _TRIES)
    # Without `valid`, only a draw can be varied.
    texts = sorted(set(harness.args)) if oracle.mechanism.has_valid else []
    stored = [json.loads(each) for each in sorted(texts, key=len)]
    chosen = space.random.sample(stored, min(len(stored), int(effort * _STORED)))
    # A library's recorded calls come last, may be hundreds, and are stored checks already.
    starts = [*pool.starts[: 2 * draws], *filter(None, (space.adopted(oracle.sample(each)) for each in chosen))]
    seconds = harness.cpu_seconds + effort * _CPU_SECONDS
    with closing(Opponent(program, harness.convention, oracle.mechanism.steps, seconds)) as opponent:
        duel = Duel(oracle, opponent)
        confirmer = Confirmer(harness, program, space, duel, starts, named)
        wrong, stuck = duel.suspects[Failure.WRONG], duel.suspects[Failure.STUCK]
        moves, may_widen = Moves(space, duel, starts, stored, own), oracle.model.has_must_preserve
        at_first = oracle.budget.allow(effort * _TRIES * _BEFORE_WIDENING)
        for _ in moves:
            if may_widen and (len(duel.tried) >= effort * _BEFORE_WIDENING or not at_first.lasts()):
                may_widen = False
                with suppress(*LOAD_ERRORS):
                    duel.widen(known_program(harness.in_project.broken.code, oracle.mechanism.reference, program.code))
                    oracle.runner.patiently(partial(moves.widen, program.code), _READING_SECONDS)
            while wrong:
                if found := confirmer.confirmed(wrong.pop(), Failure.WRONG):
                    return Searched(len(duel.tried), found)
            if len(duel.tried) >= effort or not allowance.lasts() or opponent.losses > _STUCK_INPUTS:
                break
        is_cut_short = opponent.losses > _STUCK_INPUTS
        for sample in sorted(stuck, key=lambda each: each.complexity)[:_STUCK_INPUTS]:
            if found := confirmer.confirmed(sample, Failure.STUCK):
                return Searched(len(duel.tried), found)
    why = "the search ended early, as the candidate kept crashing or running out of time" if is_cut_short else None
    return Searched(len(duel.tried), why_not=why)
