"""Check that results are the same in a clean process, in another order and under other hash seeds."""

from collections.abc import Sequence

from authoring import limits
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Outcome, Stop
from authoring.oracle.samples import Sample
from authoring.sandbox.programs import call_each
from authoring.values import to_json


def instability(
    oracle: Oracle, code: str, seen: Sequence[tuple[Sample, Outcome]], hash_seeds: Sequence[int] = (1,)
) -> str | None:
    """Describes an input whose outcome, given in `seen`, does not repeat."""
    seconds, words = 4 * limits.cpu_seconds(oracle.mechanism.steps), oracle.convention
    ordered = [(sample, outcome) for sample, outcome in seen if not isinstance(outcome, Stop)]
    program = oracle.mechanism.program.patched(code)
    for hash_seed in hash_seeds:
        ordered.reverse()
        inputs = [to_json(sample.args) for sample, _ in ordered]
        results = call_each(program, inputs, hash_seed=hash_seed, cpu_seconds=seconds, convention=oracle.convention)
        for (sample, outcome), now in zip(ordered, results.values):
            before = sample.expected if outcome is sample.outcome else oracle.codec.result(outcome)
            if not oracle.convention.equal(now, before) and not oracle.judge.accepts(sample.args, now, before):
                call, first, second = words.brief_input(sample.args), words.brief(before), words.brief(now)
                return (
                    f"changes between runs or hash seeds: for {call} it gave {first}, then {second}. "
                    "Look for iteration over a set, randomness, the clock or state kept between calls"
                )
        if results.problem:
            return f"cannot be repeated in a new process: {results.problem}"
    return None


def unstable_reference(oracle: Oracle, samples: Sequence[Sample], hash_seeds: Sequence[int] = (1,)) -> str | None:
    for sample in samples if oracle.mechanism.accept else ():
        if not oracle.judge.accepts(sample.args, sample.expected, sample.expected):
            result, call = oracle.convention.brief(sample.expected), oracle.convention.brief_input(sample.args)
            raise oracle.failure(f"`accept` rejects the reference's own result {result} for {call}", "accept")
    seen = [(sample, sample.outcome) for sample in samples]
    problem = instability(oracle, oracle.mechanism.reference, seen, hash_seeds)
    return problem and f"the reference's result {problem}"
