"""Changed copies of model.py, and the inputs that each gets wrong.

Edits must quote the file as its author wrote it, so that is the text which is changed, not a stage's.
"""

import ast
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from authoring import tuning
from authoring.mining.search.context import Search
from authoring.oracle.outcome import Outcome, Stop, size_of
from authoring.oracle.runner import Loaded, Namespace
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled_unit
from authoring.sandbox.watchdog import Interrupted
from authoring.source.definitions import class_behind, function_behind
from authoring.source.module import Module
from authoring.source.text import Definition, Source, Splice, last_name, spliced
from authoring.spec.stages import Model
from authoring.values.convention import Convention

Failures = dict[Sample, Outcome]

_EXPLORE = 500
_NEIGHBOURS = 40
_MOST_SAMPLES, _FEWEST_SAMPLES = 130, 40
_STEPS_PER_VERSION = 40_000
_LARGEST_RESULT = 4000
_CHARACTERS_PER_TRY = 80
_FLOAT_NOISE = 1e-9


@dataclass(frozen=True)
class Version:
    text: str
    spans: tuple[tuple[int, int], ...]
    """Where the top-level statements are that the reference needs."""

    def changed(self, splice: Splice) -> "Version":
        """The splice lies within one statement."""
        growth = len(splice.text) - (splice.end - splice.start)
        spans = ((a + growth * (a > splice.start), b + growth * (b >= splice.end)) for a, b in self.spans)
        return Version(spliced(self.text, [splice]), tuple(spans))

    @cached_property
    def statements(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def source(self) -> Source:
        return Source(self.text)

    @cached_property
    def code(self) -> str:
        return "".join(f"{each}\n" for each in self.statements)

    @cached_property
    def limits(self) -> set[tuple[int, int]]:
        """The spans of the bounds, positions and their offsets, which are what people miss by one."""
        source = self.source
        return {(source.start(each), source.end(each)) for node in ast.walk(source.tree) for each in _limits(node)}


def _limits(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_]):
            waiting = [node.left, *node.comparators]
        case ast.Call() if last_name(node) == "range":
            waiting = node.args[:2]
        case ast.Slice():
            waiting = list(filter(None, [node.lower, node.upper]))
        case ast.Subscript(slice=ast.BinOp()):
            waiting = [node.slice]
        case _:
            return
    for each in waiting:
        yield each
        if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Add | ast.Sub):
            waiting += [each.left, each.right]


@dataclass(frozen=True)
class Broken:
    version: Version
    program: Loaded
    failures: Failures
    line: int
    """Where its text first differs from the reference's."""


class Bench:
    """Runs versions on trusted inputs, and keeps the account of that work."""

    def __init__(self, search: Search) -> None:
        self.search, self.oracle, self.mechanism = search, search.oracle, search.oracle.mechanism
        self.model = Model(self.mechanism.model, self.mechanism.classes)
        self.reference = Version(self.mechanism.model, tuple(self.model.editor.spans))
        self.examples = list(filter(self.oracle.trusts, search.pool.examples))
        self.ordinary = {*self.examples, *search.pool.draws}
        """The inputs that the miner starts from too."""
        self.samples = by_simplicity(self._affordable())
        self._roughly = Convention(self.oracle.convention.values, tolerance=_FLOAT_NOISE)

    def _affordable(self) -> list[Sample]:
        """Inputs that cover the reference and sit on its boundaries, and then draws, while a run stays cheap."""
        search, oracle = self.search, self.oracle
        explorer = search.explorer([*search.pool.starts, *self.examples])
        for _ in explorer.inputs(_EXPLORE * search.size**0.5):
            pass
        found = filter(search.can_show, [*explorer.corpus, *(hits[-1] for hits in explorer.hits.values())])
        own = [oracle.sample(each.args) for fault in self.mechanism.faults for each in fault.examples]
        draws = search.pool.draws
        kept = dict.fromkeys([*self.examples, *filter(oracle.trusts, filter(None, own))])
        given, steps = {each.frozen for each in self.examples}, 0
        for sample in (*draws[:_FEWEST_SAMPLES], *found, *draws[_FEWEST_SAMPLES:]):
            has_room = steps < _STEPS_PER_VERSION and len(kept) < _MOST_SAMPLES
            if has_room or len(kept) < _FEWEST_SAMPLES:
                steps += sample.steps * (sample not in kept)
                kept[sample] = None
        return [each for each in kept if each.is_given or each.frozen not in given]

    def near(self, samples: Sequence[Sample]) -> list[Sample]:
        """Some new inputs that are like these. They may not be trusted."""
        search, known = self.search, {each.frozen for each in (*self.samples, *samples)}
        parents = search.random.choices(samples, k=_NEIGHBOURS)
        found = dict.fromkeys(search.space.mutated(each, search.random.choice(self.samples)) for each in parents)
        return [each for each in found if each and each.frozen not in known]

    def version(self, text: str) -> Version:
        """Any edited copy of model.py, which may need other statements than the reference does."""
        module = Module(text, self.model.module.kept)
        nodes = [module.nodes[index] for index in module.needed_by_all([*self.model.classes, self.model.root])[0]]
        return Version(text, tuple((module.source.start(node), module.source.end(node)) for node in nodes))

    def load(self, version: Version, helpers: Namespace | None = None) -> Loaded | None:
        runner = self.oracle.runner
        changed = set(version.statements).difference(self.reference.statements)
        self.oracle.budget.spend(1 + sum(map(len, changed)) / _CHARACTERS_PER_TRY)
        try:
            # What only an annotation names is not among the statements.
            codes = [compiled_unit(f"from __future__ import annotations\n{each}") for each in version.statements]
            return runner.stage(runner.execute(codes, 2 * runner.call_seconds, helpers), self.model.root)
        except (Exception, SystemExit, Interrupted):
            return None

    def outcome(self, program: Loaded, sample: Sample) -> Outcome:
        runner = self.oracle.runner
        outcome = runner.run(program, sample.frozen, 10 * sample.steps + 1000)
        self.oracle.budget.spend(tuning.MUTANT_CALL, runner.steps_used)
        return outcome

    def fails(self, program: Loaded, sample: Sample) -> bool:
        return self.oracle.is_wrong(sample, self.outcome(program, sample))

    def failures(
        self, program: Loaded, samples: Sequence[Sample], may_hang: Container[Sample] = (), most: float = inf
    ) -> Failures | None:
        """None for a program that passes a limit, since proving that it is wrong would make mining slow.

        It is also None as soon as there are more than `most`.
        """
        found: Failures = {}
        for sample in samples:
            outcome = self.outcome(program, sample)
            is_stopped = isinstance(outcome, Stop) and (outcome is Stop.LIMIT or sample not in may_hang)
            if is_stopped or size_of(outcome) > _LARGEST_RESULT + size_of(sample.outcome):
                return None
            if self.oracle.is_wrong(sample, outcome):
                found[sample] = outcome
                if len(found) > most:
                    return None
        return found

    def is_plain_to_see(self, sample: Sample, outcome: Outcome) -> bool:
        """A wrong result is not if it differs by float noise alone, or as 0 does from False."""
        actual = self.oracle.codec.result(outcome)
        return bool(actual != sample.expected and not self._roughly.equal(actual, sample.expected))


def definition_of(text: str, name: str) -> Definition | None:
    """The `def` or `class` behind a name, with its place in the whole text."""
    module = Module(text)
    found = function_behind(module, name) or class_behind(module, name)
    nodes = (node for node, each in zip(module.nodes, module.statements) if each.node is found)
    return next((node for node in nodes if isinstance(node, Definition)), None)


def by_simplicity(samples: Iterable[Sample]) -> list[Sample]:
    return sorted(dict.fromkeys(samples), key=lambda each: (len(each.text), each.text))
