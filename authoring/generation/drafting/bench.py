"""Run patches of the reference on a fixed set of trusted inputs."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import inf
from typing import Any, TypeVar

from authoring import tuning
from authoring.generation.drafting.proposals import Evidence
from authoring.mining.fixtures.format import BOTH
from authoring.mining.inputs.pool import draw_pool
from authoring.mining.search.context import Search
from authoring.mining.search.separation import Separation
from authoring.oracle import doubts
from authoring.oracle.budget import Budget
from authoring.oracle.instrument import FLAGS_PER_BLOCK
from authoring.oracle.metamorphic import copies
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Outcome, Stop, size_of
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.samples import Sample, in_order
from authoring.source.pieces import shared_source
from authoring.source.stripping import is_bare_string
from authoring.source.text import parse
from authoring.spec.mechanism import Mechanism
from authoring.values.convention import Convention

Failures = dict[Sample, Outcome]
Result = TypeVar("Result")

# The seed that fixtures are mined with by default, so that the miner starts from the same draws.
_SEED = 1
_EXPLORE = 500
_NEIGHBOURS = 40
_MOST_SAMPLES, _FEWEST_SAMPLES = 130, 40
_ENOUGH_FAILURES, _MOST_ADDED = 5, 30
_STEPS_PER_VERSION = 40_000
_LARGEST_RESULT = 4000
_CHARACTERS_PER_TRY, _LONG_FUNCTION = 80, 1600
_SHRINKING, _SHORT_EXAMPLE = 150, 60
_FAILURES_REPEATED = 12
_FLOAT_NOISE = 1e-9


@dataclass(frozen=True, eq=False)
class Version:
    """A patch that loads, and the inputs that it is known to get wrong."""

    code: str
    program: Loaded
    failures: Failures


class Bench:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.mechanism, self.reference = oracle, oracle.mechanism, oracle.mechanism.reference
        self.search = Search(draw_pool(oracle, _SEED, self.mechanism.examples))
        self.examples = list(filter(oracle.trusts, self.search.pool.examples))
        self.ordinary = {*self.examples, *self.search.pool.draws}
        """The inputs that the miner starts from too."""
        self.samples = in_order(self._affordable())
        self._roughly = Convention(oracle.convention.values, tolerance=_FLOAT_NOISE)

    def _affordable(self) -> list[Sample]:
        """Inputs that cover the reference and sit on its boundaries, and then draws, while a run stays cheap."""
        search, draws = self.search, self.search.pool.draws
        explorer = search.explorer([*search.pool.starts, *self.examples])
        for _ in explorer.inputs(_EXPLORE * search.size**0.5):
            pass
        found = filter(search.can_show, [*explorer.corpus, *(hits[-1] for hits in explorer.hits.values())])
        own = self.trusted(each.args for fault in self.mechanism.faults for each in fault.examples)
        kept, steps = {each.frozen: each for each in (*own, *self.examples)}, 0
        for sample in (*draws[:_FEWEST_SAMPLES], *found, *draws[_FEWEST_SAMPLES:]):
            has_room = len(kept) < _FEWEST_SAMPLES or (steps < _STEPS_PER_VERSION and len(kept) < _MOST_SAMPLES)
            if has_room and sample.frozen not in kept:
                kept[sample.frozen], steps = sample, steps + sample.steps
        return list(kept.values())

    def reaching(self, line: int) -> list[Sample]:
        """The inputs on which a line of the reference runs."""
        block, marked = self._blocks.get(line), self.oracle.reference
        if block is None or marked.at_import[FLAGS_PER_BLOCK * block]:
            return self.samples
        return [each for each in self.samples if each.blocks[FLAGS_PER_BLOCK * block]]

    @cached_property
    def _blocks(self) -> dict[int, int | None]:
        """The oracle knows lines in its own layout, which has the same statements in the same order."""
        marked, found = self.oracle.reference, dict[int, int | None]()
        for node, unit, blocks in zip(shared_source(self.reference).tree.body, marked.units, marked.block_of_line):
            for ours, theirs in zip(_statements(node), _statements(parse(unit).body[0])):
                found |= dict.fromkeys(range(ours.lineno, (ours.end_lineno or 0) + 1), blocks.get(theirs.lineno))
        return found

    def trusted(self, inputs: Iterable[list[object]]) -> list[Sample]:
        return [each for args in inputs if (each := self.oracle.sample(args)) and self.oracle.trusts(each)]

    def near(self, samples: Sequence[Sample]) -> list[Sample]:
        """Some new inputs that are like these. They may not be trusted."""
        search, known = self.search, {each.frozen for each in (*self.samples, *samples)}
        parents = search.random.choices(samples, k=_NEIGHBOURS)
        found = dict.fromkeys(search.space.mutated(each, search.random.choice(self.samples)) for each in parents)
        return [each for each in found if each and each.frozen not in known]

    def load(self, code: str, *, is_fresh: bool = False) -> Loaded | None:
        """Unless `is_fresh`, a changed function takes its turn in one copy of the program, however large that is."""
        self.oracle.budget.spend(1 + min(len(code), _LONG_FUNCTION) / _CHARACTERS_PER_TRY)
        with suppress(*LOAD_ERRORS):
            return self.oracle.runner.load(code) if is_fresh else self.oracle.shared.load(code)
        return None

    def run(
        self, code: str, more: Sequence[Sample] = (), *, may_hang: bool = False, lines: Sequence[int] = ()
    ) -> Version | None:
        """None for a patch that doesn't load, or that `failures` gives up on.

        `lines` are those of the reference that it changes, if known. An input that reaches none of them is not tried.
        """
        samples = [each for line in lines for each in self.reaching(line)] if lines else self.samples
        program = self.load(code)
        failures = self.failures(program, in_order([*samples, *more]), may_hang=may_hang) if program else None
        return Version(code, program, failures) if program and failures is not None else None

    def searched(self, version: Version) -> Version:
        """One that is seldom wrong gets the miner's own search."""
        if len(version.failures) >= _ENOUGH_FAILURES:
            return version
        separation = Separation(self.search, [version.program] * 2, [version.code] * 2)
        separation.separate([*version.failures, *self.samples])
        more = self.failures(version.program, in_order(separation.found[BOTH])[:_MOST_ADDED], may_hang=True)
        return Version(version.code, version.program, version.failures | (more or {}))

    def outcome(self, program: Loaded, sample: Sample) -> Outcome:
        runner = self.oracle.runner
        outcome = runner.run(program, sample.frozen, 10 * sample.steps + 1000)
        self.oracle.budget.spend(tuning.MUTANT_CALL, runner.steps_used)
        return outcome

    def fails(self, program: Loaded, sample: Sample) -> bool:
        return self.oracle.is_wrong(sample, self.outcome(program, sample))

    def failures(
        self, program: Loaded, samples: Sequence[Sample], *, may_hang: bool = False, most: float = inf
    ) -> Failures | None:
        """None as soon as there are more than `most`, or a call passes a limit, since mining it would be slow.

        With `may_hang` a runaway is a failure, and an input that passes another limit costs only itself.
        """
        found: Failures = {}
        for sample in samples:
            outcome = Stop.LIMIT if program.is_exhausted else self.outcome(program, sample)
            is_unusable = outcome is Stop.LIMIT or size_of(outcome) > _LARGEST_RESULT + size_of(sample.outcome)
            if not is_unusable and self.oracle.is_wrong(sample, outcome):
                found[sample] = outcome
            if len(found) > most or (not may_hang and (is_unusable or isinstance(outcome, Stop))):
                return None
        return found

    def is_plain_to_see(self, sample: Sample, outcome: Outcome) -> bool:
        """A wrong result is not if it differs by float noise alone, or as 0 does from False."""
        actual = self.oracle.codec.result(outcome)
        return bool(actual != sample.expected and not self._roughly.equal(actual, sample.expected))

    def new_exceptions(self, outcome: Outcome, *known: Any) -> list[str]:
        """The names of those that it has and none of these results has. A class's result may hold several."""
        found, *others = (
            Counter(re.findall(r"raised (\w+)", str(each))) for each in (self.oracle.codec.result(outcome), *known)
        )
        return [name for name in found if all(found[name] > each[name] for each in others)]

    def shows(self, version: Version, sample: Sample) -> bool:
        found = self.failures(version.program, [sample], may_hang=True)
        return bool(found and self.is_plain_to_see(sample, found[sample]))

    def fails_soundly(self, code: str, failing: Iterable[Sample], *, is_known_bug: bool = False) -> bool:
        """Whether it is wrong on these inputs without float noise too, and in the same way on every run.

        A known bug may go by the order of a set, if it is wrong in either order.
        """
        oracle, program, others = self.oracle, self.load(code, is_fresh=True), copies(self.oracle, code)
        may_differ = {doubts.FLOAT_NOISE, doubts.SET_ORDER} if is_known_bug else {doubts.FLOAT_NOISE}
        for sample in islice(failing, _FAILURES_REPEATED):
            outcome = oracle.call_on(program, sample) if program else Stop.LIMIT
            if outcome is Stop.LIMIT or not oracle.is_wrong(sample, outcome):
                return False
            result = oracle.codec.result(outcome)
            if " at 0x" in str(result):  # an object's address
                return False
            for doubt, copy in () if isinstance(outcome, Stop) else others.items():
                again = oracle.call_on(copy, sample)
                is_same = oracle.convention.equal(oracle.codec.result(again), result)
                if not (is_same or (doubt in may_differ and oracle.is_wrong(sample, again))):
                    return False
        return True

    def are_alike(self, one: Version, other: Version) -> bool:
        """Whether each gives the other's wrong results."""
        pairs = ((one, other), (other, one))
        return all(self.outcome(a.program, each) == wrong for a, b in pairs for each, wrong in b.failures.items())

    def share(self, version: Version) -> float:
        return sum(each in version.failures for each in self.samples) / len(self.samples)

    def evidence(self, version: Version, sample: Sample) -> Evidence:
        return Evidence(sample.args, self.oracle.codec.result(self.outcome(version.program, sample)), sample.expected)

    def small_example(self, samples: Sequence[Sample], *versions: Version) -> Sample:
        """One of these, shrunk while the same versions fail on it. A short one of the author's is surely fair."""
        given = [each for each in samples if each.is_given and len(each.text) <= _SHORT_EXAMPLE]
        start = min(given or samples, key=lambda each: each.complexity)
        failing = [each for each in versions if self.fails(each.program, start)]

        def is_alike(sample: Sample) -> bool:
            return (
                all(self.shows(each, sample) for each in failing)
                and not any(self.fails(each.program, sample) for each in versions if each not in failing)
                and self.oracle.trusts(sample)
            )

        return start if given else self.search.space.shrunk(start, is_alike, _SHRINKING)


def on_a_bench(mechanism: Mechanism, work: Callable[[Bench], Result]) -> Result:
    """Do a job's work under the watchdog, so that a crash costs only the call that caused it."""
    oracle = Oracle(mechanism, Budget())

    def loaded_and_done() -> Result:
        oracle.load()
        return work(Bench(oracle))

    return oracle.runner.watchdog.isolated(loaded_and_done)


def _statements(node: ast.AST) -> list[ast.stmt]:
    found = (each for each in ast.walk(node) if isinstance(each, ast.stmt))
    return [each for each in found if not (is_bare_string(each) or isinstance(each, ast.Pass))]
