"""The last look at a stage, as the spec will make it, before it goes into a draft."""

import ast
from collections.abc import Sequence
from contextlib import suppress

from authoring.generation.drafting.versions import Bench
from authoring.oracle import instrument
from authoring.oracle.outcome import Stop
from authoring.oracle.perturbing import WithoutFloatNoise, WithSetsReversed
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled, units_of
from authoring.sandbox.watchdog import Interrupted

_FAILURES_REPEATED = 12


def fails_soundly(bench: Bench, code: str, failing: Sequence[Sample]) -> bool:
    """Whether it is wrong on these inputs without float noise too, and in the same way in any order of a set."""
    oracle = bench.oracle
    program = oracle.stage(code, "a draft")
    noiseless, reordered = (_copy(bench, code, change) for change in (WithoutFloatNoise(), WithSetsReversed()))
    for sample in failing[:_FAILURES_REPEATED]:
        outcome = oracle.call_on(program, sample)
        if outcome is Stop.LIMIT or not oracle.is_wrong(sample, outcome):
            return False
        if isinstance(outcome, Stop):
            continue
        if noiseless and not bench.fails(noiseless, sample):
            return False
        # A result that holds an object's address changes from call to call.
        result = oracle.codec.result(outcome)
        again = oracle.codec.result(oracle.call_on(reordered or program, sample))
        if " at 0x" in str(result) or not (oracle.mechanism.accept or oracle.convention.equal(again, result)):
            return False
    return True


def _copy(bench: Bench, code: str, change: WithoutFloatNoise | WithSetsReversed) -> Loaded | None:
    runner = bench.oracle.runner
    with suppress(Exception, Interrupted):
        return runner.stage(runner.execute([compiled(change.visit(ast.parse(code)))], helpers=change.HELPERS))
    return None


def has_dead_code(bench: Bench, code: str, before: str, samples: Sequence[Sample]) -> bool:
    """Whether no input reaches a line that `before` lacks, or the block that such a line opens."""
    runner, marker, units = bench.oracle.runner, instrument.BlockMarker(), units_of(code)
    old = {line for unit in units_of(before) for line in unit.split("\n")}
    trees, new_blocks = [ast.parse(unit) for unit in units], set[int | None]()
    for unit, tree in zip(units, trees):
        blocks = marker.mark(tree)
        for number, line in enumerate(unit.split("\n"), 1):
            if line not in old:
                new_blocks.add(blocks.get(number + line.endswith(":")))
    flags = bytearray(instrument.FLAGS_PER_BLOCK * marker.count)
    program = runner.stage(runner.execute(list(map(compiled, trees)), helpers={instrument.BLOCKS: flags}))
    for sample in samples:
        bench.outcome(program, sample)
        if all(flags[instrument.FLAGS_PER_BLOCK * block] for block in new_blocks if block is not None):
            return False
    return True
