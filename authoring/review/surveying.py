"""The findings of `check` that need the author's code to run. It runs in a worker."""

import json
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from authoring.errors import AuthoringError, Kind, Problem
from authoring.mining.lab import RUNAWAY, STOPPED, TOO_DEEP, decode, freeze
from authoring.mining.pool import Pool
from authoring.mining.samples import Sample
from authoring.mining.stability import instability
from authoring.mining.subject import Subject
from authoring.review.reaching import unreached_lines
from authoring.spec.mechanism import Mechanism
from authoring.values import brief, leaves

_EXPLORE_TRIES = 4000
_EXACT_IN_A_DOUBLE = 2**53


def survey(mechanism: Mechanism, saved_inputs: list[list[Any]]) -> list[Problem]:
    subject = Subject(mechanism)

    def findings() -> list[Problem]:
        problems: list[Problem] = []
        try:
            subject.load()
            for problem in _Survey(subject).findings(saved_inputs):
                problems.append(problem)  # one at a time, so that an error keeps those before it
        except AuthoringError as error:
            problems += error.problems
        return problems

    return subject.lab.watchdog.isolated(findings)


class _Survey:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.mechanism = subject, subject.mechanism

    def _at(self, name: str, message: str, kind: Kind = "warning") -> Problem:
        return Problem(message, self.mechanism.model_path, self.mechanism.model_lines[name], kind)

    def findings(self, saved_inputs: list[list[Any]]) -> Iterator[Problem]:
        subject, mechanism = self.subject, self.mechanism
        own = [each for fault in mechanism.faults for each in fault.examples]
        examples = {(each.line, each.label): each for each in (*mechanism.examples, *own)}
        samples: list[Sample] = []
        for example in examples.values():
            if not subject.is_valid(freeze(example.args)):
                yield Problem(f"`valid` rejects the example `{example.label}`", mechanism.spec_path, example.line)
            try:
                samples += subject.examples([example])
            except AuthoringError as error:
                yield from error.problems
        pool = Pool.draw(subject, 1, examples=[])
        if 2 * pool.rejected > pool.drawn:
            reasons = ", ".join(f"{reason} {count}" for reason, count in subject.skipped.most_common())
            yield self._at("inputs", f"most draws are wasted: of {pool.drawn}, {reasons}; draw closer to the contract")
        explorer = pool.explorer([subject.code], pool.draws)
        explorer.run(_EXPLORE_TRIES)
        samples += [*pool.draws, *explorer.corpus, *filter(None, map(subject.sample, saved_inputs))]
        samples = sorted(dict.fromkeys(samples), key=lambda sample: sample.complexity)
        for result, args in subject.accidents.items():
            yield self._at("valid", f"`valid` accepts {brief(args)}, for which the reference {result}; it is not used")
        yield from self._unportable_numbers(samples)
        yield from unreached_lines(subject, samples)
        seen = [(sample.args, sample.expected) for sample in samples]
        if problem := instability(subject.code, mechanism.steps, seen):
            yield self._at("reference", f"the reference's result {problem}", "failure")
        else:
            for sample in samples:
                subject.require_own_answer_accepted(sample)
            yield from self._faults(samples)

    def _unportable_numbers(self, samples: list[Sample]) -> Iterator[Problem]:
        floats = (each for each in samples if any(type(value) is float for _, value in leaves(each.expected)))
        if not self.mechanism.accept and (sample := next(floats, None)):
            yield self._at(
                "reference",
                f"the reference returns a float, {brief(sample.expected)} for {brief(sample.args)}; a correct repair "
                "may round differently, so return integers or define `accept` with a tolerance",
            )
        for sample in samples:
            values = leaves([sample.args, sample.expected])
            if any(type(value) is int and abs(value) > _EXACT_IN_A_DOUBLE for _, value in values):
                message = f"an integer past 2^53 in {brief(sample.args)} or its result {brief(sample.expected)}"
                yield self._at("reference", f"{message}; many JSON readers would round it")
                return

    def _faults(self, samples: list[Sample]) -> Iterator[Problem]:
        subject, mechanism = self.subject, self.mechanism
        behaviours = {}
        for fault in mechanism.faults:
            for title, code in (("the attempt", fault.attempt), ("`broken`", fault.broken)):
                program = subject.stage(code, title)
                raws = [STOPPED if program.is_exhausted else subject.call(program, each.frozen) for each in samples]
                seen = [
                    (s.args, decode(raw)) for s, raw in zip(samples, raws) if raw not in (RUNAWAY, STOPPED, TOO_DEEP)
                ]
                if problem := instability(code, mechanism.steps, seen):
                    yield Problem(
                        f"{fault.name}: the result of {title} {problem}", mechanism.spec_path, fault.line, "failure"
                    )
            if any(map(subject.is_wrong, samples, raws)):
                behaviours[fault.name] = json.dumps([decode(raw) for raw in raws], sort_keys=True)
        for first, second in combinations(mechanism.faults, 2):
            if first.broken == second.broken or behaviours.get(first.name, 0) == behaviours.get(second.name, 1):
                message = (
                    f"`{second.name}` duplicates `{first.name}`: they break alike on all {len(samples)} inputs tried"
                )
                yield Problem(message, mechanism.spec_path, second.line, "warning")
