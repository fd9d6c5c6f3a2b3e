"""The search that all of a mechanism's faults share. It depends on the reference and its other solutions alone."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from authoring import limits, tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits
from authoring.mining.fixtures.format import BOTH, Note
from authoring.mining.search.context import Search
from authoring.mining.search.coverage import Explorer
from authoring.mining.search.hidden_checks import covering_pairs, neighbours, with_equal_arguments
from authoring.mining.search.killers import Killers
from authoring.mining.search.rating import Rating
from authoring.mining.search.separation import Separation
from authoring.mining.search.stretching import stretched
from authoring.oracle.doubts import DECIMAL_NOISE, FLOAT_NOISE, is_by_a_solution
from authoring.oracle.outcome import freeze
from authoring.oracle.samples import Sample, in_order
from authoring.oracle.stability import unstable_reference

_FAILURES_PER_SOLUTION = 4


@dataclass(frozen=True)
class Findings:
    hidden: list[Sample]
    rating: Rating
    undistinguished: int
    notes: list[Note]


def search_reference(search: Search) -> Findings:
    pool, budget, oracle, mutants = search.pool, search.budget, search.oracle, search.mutants
    is_package = oracle.mechanism.program.is_package
    with budget.phase("explore") as found:
        explorer = search.explored
        found["inputs that did something new"] = len(explorer.corpus)
    with budget.phase("hunt") as found:
        killers = Killers(search, explorer)
        inputs = list(dict.fromkeys([*explorer.corpus, *_on_boundaries(explorer), *pool.draws]))
        patience = tuning.PACKAGE_PATIENCE if is_package else max(tuning.LEAST_PATIENCE, tuning.PATIENCE / search.size)
        killers.offer_all([*search.random.sample(inputs, len(inputs)), *pool.examples], mutants.everything, patience)
        killers.hunt()
        found |= {"mutants killed": killers.killed.bit_count(), "alive": killers.alive.bit_count()}
    with budget.phase("stretch") as found:
        bases = sorted(explorer.corpus, key=lambda each: -explorer.trace(each).features.bit_count())
        bases += pool.starts[: 4 * tuning.STRETCHED_BASES]
        far = list(stretched(search.space, bases)) if budget.uses("stretching") else []
        if is_package:
            killers.offer_all(search.random.sample(far, len(far)), killers.alive, tuning.PACKAGE_FAR_PATIENCE)
        else:
            for sample in far:
                killers.offer(sample, killers.alive)
        killers.hunt_far()
        found |= {"inputs": len(far), "mutants alive": killers.alive.bit_count()}
    with budget.phase("drift") as found:
        drifted = killers.drift() if budget.uses("drift") else []
        enlarged = list(killers.enlarged()) if budget.uses("enlarging") else []
        found |= {"inputs": len(drifted), "enlarged": len(enlarged)}
    with budget.phase("rate") as found:
        rating, notes = _rating(search, killers)
        found |= {
            "mutants scored": rating.scored.bit_count(),
            "hard": rating.hard.bit_count(),
            "inputs": len(rating.rated),
        }
    with budget.phase("hidden checks") as found:
        hidden = [
            *pool.draws[: tuning.ORDINARY_CHECKS],
            *explorer.corpus,
            *_on_boundaries(explorer),
            *far,
            *enlarged,
            *rating.rated,
        ]
        hidden += [*killers.walk_ends, *(each for kept in killers.of for each in kept)]
        hidden = _usable(search, [*hidden, *with_equal_arguments(search, bases)])
        if budget.uses("pairs"):
            options = [
                *drifted,
                *pool.draws,
                *neighbours(search, list(filter(pool.is_readable, hidden)), tuning.PAIR_OPTIONS),
            ]
            options = [each for each in dict.fromkeys(options) if each.size <= limits.HIDDEN_CHECK_BYTES]
            hidden += covering_pairs(search, hidden, options, int(tuning.PAIR_CHECKS * search.size))
        found["checks"] = len(hidden)
    for solution in oracle.mechanism.wrong:
        with budget.phase(solution.name) as found:
            separation = Separation(search, [oracle.solution(solution)] * 2, [solution.code] * 2, is_shown=False)
            separation.separate([*_named_inputs(search, solution.code), *pool.examples, *hidden])
            failing = in_order(_usable(search, separation.found[BOTH]))
            hidden += failing[: _FAILURES_PER_SOLUTION // 2] + failing[-_FAILURES_PER_SOLUTION // 2 :]
            if separation.missing():
                notes.append(Note("failure", solution.name, _not_rejected(separation)))
            found["failing inputs"] = len(failing)
    with budget.phase("repeat"):
        hidden = in_order([*hidden, *pool.recorded])
        require_trusted_examples(search, pool.examples)
        if problem := unstable_reference(oracle, [*pool.examples, *hidden], hash_seeds=(1, 2)):
            raise oracle.failure(problem)
    notes += [Note(*finding) for finding in oracle.doubts.findings()]
    return Findings(hidden, rating, killers.alive & ~mutants.for_hidden_checks, notes)


def require_trusted_examples(search: Search, examples: Iterable[Sample], imported: Iterable[Sample] = ()) -> None:
    """These are checks of every variant, so they cannot be left out as a mined input is.

    Published checks keep their meaning, and a source's own tests demand the rounding that they show.
    """
    oracle = search.oracle
    tolerated = (FLOAT_NOISE, DECIMAL_NOISE) if oracle.mechanism.is_harvested else ()
    doubted = [each for each in examples if not oracle.trusts(each) and each.doubt not in tolerated]
    doubted += [each for each in imported if not oracle.trusts(each) and is_by_a_solution(each.doubt)]
    if doubted:
        raise oracle.failure(
            f"no check may demand the example {oracle.doubts.explained(doubted[0])}. Or else remove the example"
        )


def _named_inputs(search: Search, code: str) -> Iterator[Sample]:
    """`score --keep` heads a wrong solution with the input that it found."""
    for text in re.findall(r"(?m)^# Wrong for the arguments: (\[.*)", code):
        with suppress(ValueError, LookupError, TypeError):
            args = json.loads(text)
            is_preserved = search.oracle.model.if_preserved(args, freeze(args)) is not None
            if sample := search.space.adopted(search.oracle.sample(args, is_valid=is_preserved)):
                yield sample


def _on_boundaries(explorer: Explorer) -> list[Sample]:
    return [sample for hits in explorer.hits.values() for sample in hits[-tuning.HITS_PER_BOUNDARY :]]


def _usable(search: Search, samples: Iterable[Sample]) -> list[Sample]:
    fitting = (each for each in dict.fromkeys(samples) if not each.is_given and each.size <= limits.HIDDEN_CHECK_BYTES)
    return list(filter(search.oracle.trusts, fitting))


def _rating(search: Search, killers: Killers) -> tuple[Rating, list[Note]]:
    """Choose the mutants that visible checks are scored on, and some inputs that between them kill many."""
    mutants, readable = search.mutants, killers.readable_killers()
    scored, notes = bit_set(readable), []
    options = list(dict.fromkeys(each for each in (*readable.values(), *search.pool.draws) if search.can_show(each)))
    costs = [
        (mutants.reached_by(each) & scored).bit_count() * (tuning.MUTANT_CALL + each.steps / tuning.STEPS_PER_TRY)
        for each in options
    ]
    affordable = max(tuning.FEWEST_SCORED, int(len(readable) * tuning.RATING * len(costs) / (sum(costs) or 1)))
    if affordable < len(readable):
        scored = bit_set(search.random.sample(list(readable), affordable))
        message = (
            f"the mutation score of visible checks is taken over a sample of {affordable:,} of the {len(readable):,} "
            "distinguishable mutants, to bound its cost; the hidden checks kill all of them"
        )
        notes.append(Note("notice", "sampled mutants", message))
    if stopped := mutants.stopped.bit_count():
        message = f"{stopped:,} of the mutants crashed or ran out of time or memory, so the score leaves them out"
        notes.append(Note("notice", "stopped mutants", message))
    rated = [each for each in dict.fromkeys(readable[index] for index in bits(scored)) if not each.is_given]
    rated = search.random.sample(rated, min(len(rated), tuning.RATED))
    rated += [each for each in options[::-1] if each not in rated][: max(0, tuning.RATED // 2 - len(rated))]
    for sample in rated:
        mutants.kills(sample, scored)
    return Rating(scored, in_order(rated)), notes


def _not_rejected(separation: Separation) -> str:
    reason = "it keeps crashing or running out of time" if separation.is_exhausted else "it may be right after all"
    return (
        f"no check rejects this solution: it agreed with the reference on {separation.tried:,} inputs, and {reason}. "
        "If you know an input that it gets wrong, add it as an example, or widen `inputs` and `valid`"
    )
