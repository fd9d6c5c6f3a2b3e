"""The findings of `check` that need the author's code to run. It runs in a worker."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from authoring.commands.check.unreached import unreached_lines
from authoring.errors import AuthoringError, Kind, Problem
from authoring.mining.fixtures.format import Note
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.pool import draw_pool
from authoring.mining.search.context import Search
from authoring.mining.search.reference import require_trusted_examples
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Stop, freeze
from authoring.oracle.samples import Sample, in_order
from authoring.oracle.stability import instability, unstable_reference
from authoring.spec.mechanism import Mechanism
from authoring.values import leaves

_EXACT_IN_A_DOUBLE = 2**53
_HASH_SEEDS = (1, 2)

before_forks = hypothesis_adapter.prepare


def survey(mechanism: Mechanism, saved_inputs: list[list[Any]]) -> tuple[list[Problem], list[Note]]:
    oracle = Oracle(mechanism, Budget())

    def findings() -> tuple[list[Problem], list[Note]]:
        problems: list[Problem] = []
        try:
            for problem in _Survey(oracle).findings(saved_inputs):
                problems.append(problem)  # one at a time, so that an error keeps those before it
        except AuthoringError as error:
            problems += error.problems
        return problems, [Note(*finding) for finding in oracle.doubts.findings()]

    return oracle.runner.watchdog.isolated(findings)


class _Survey:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.mechanism = oracle, oracle.mechanism

    def _at(self, name: str, message: str, kind: Kind = "warning") -> Problem:
        return Problem(message, self.mechanism.model_path, self.mechanism.model_lines[name], kind)

    def findings(self, saved_inputs: list[list[Any]]) -> Iterator[Problem]:
        oracle, mechanism = self.oracle, self.mechanism
        oracle.load()
        own = [each for fault in mechanism.faults for each in fault.examples]
        examples = {(each.line, each.label): each for each in (*mechanism.examples, *own)}
        samples: list[Sample] = []
        for example in examples.values():
            if oracle.if_valid(example.args, freeze(example.args)) is None:
                yield Problem(f"`valid` rejects the example `{example.label}`", mechanism.spec_path, example.line)
            try:
                samples += oracle.examples([example])
            except AuthoringError as error:
                yield from error.problems
        pool = draw_pool(oracle, 1, ())
        if 2 * pool.rejected > pool.drawn:
            yield self._at(
                "inputs", f"most draws are wasted: of {pool.drawn}, {oracle.refusals()}; draw closer to the contract"
            )
        search, given = Search(pool), samples
        samples = [*given, *pool.draws, *search.explored.corpus]
        yield from self._unportable_integers([each for each in samples if each.is_given or pool.is_readable(each)])
        samples = in_order([*samples, *filter(None, map(oracle.sample, saved_inputs))])
        yield from unreached_lines(oracle, samples)
        require_trusted_examples(search, given)
        samples = list(filter(oracle.trusts, samples))
        if problem := unstable_reference(oracle, samples, _HASH_SEEDS):
            yield self._at("reference", problem, "failure")
        else:
            yield from self._faults([each for each in samples if each.can_be_shown])

    def _unportable_integers(self, samples: list[Sample]) -> Iterator[Problem]:
        """A record holds a visible check's values as JSON numbers, and a hidden one's inside a text."""
        words = self.oracle.convention
        for sample in in_order(samples) if self.mechanism.convention.values == "json" else ():
            values = leaves([sample.args, sample.expected])
            if any(type(value) is int and abs(value) > _EXACT_IN_A_DOUBLE for _, value in values):
                call, result = words.brief_input(sample.args), words.brief(sample.expected)
                message = f"an integer past 2^53 in {call} or its result {result}; many JSON readers would round it"
                yield self._at("reference", message)
                return

    def _faults(self, samples: list[Sample]) -> Iterator[Problem]:
        oracle, mechanism = self.oracle, self.mechanism
        behaviours = {}
        for fault in mechanism.faults:
            for title, code in (("the attempt", fault.attempt), ("`broken`", fault.broken)):
                if not code:
                    continue
                program = oracle.stage(code, title)
                outcomes = [
                    Stop.LIMIT if program.is_exhausted else oracle.call(program, each.frozen) for each in samples
                ]
                if problem := instability(oracle, code, list(zip(samples, outcomes))):
                    message = f"{fault.name}: the result of {title} {problem}"
                    yield Problem(message, mechanism.spec_path, fault.line, "failure")
            if any(map(oracle.is_wrong, samples, outcomes)):
                behaviours[fault.name] = outcomes
        for first, second in combinations(mechanism.faults, 2):
            if first.broken == second.broken or behaviours.get(first.name, 0) == behaviours.get(second.name, 1):
                message = (
                    f"`{second.name}` duplicates `{first.name}`: they break alike on all {len(samples)} inputs tried"
                )
                yield Problem(message, mechanism.spec_path, second.line, "warning")
