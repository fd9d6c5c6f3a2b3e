"""Run each input on the reference and on the candidate, and keep those on which they seem to differ."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any

from authoring import limits, tuning
from authoring.errors import AuthoringError
from authoring.mining.search.branch_distance import Boundary, Probes, Trace
from authoring.mining.search.features import Features
from authoring.mining.search.tracing import Tracer
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Stop
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.scoring.search.opponent import Answer, Opponent, Question
from authoring.values import leaves

# The candidate's features take the low bits, and the reference's the rest.
_FEATURE_BITS = 4096
_MASK = (1 << _FEATURE_BITS) - 1
_SLOWER, _FREE_STEPS = 30, 3000
_LARGEST_FLOAT = 1e300
_DIGITS = re.compile(r"\d{1,100}")


class Failure(Enum):
    WRONG = "it gives another result"
    STUCK = "it runs out of steps, frames, time or memory, as a right repair that is slower may"


class Duel(Tracer):
    """To the explorer, it is a tracer of both programs."""

    def __init__(self, oracle: Oracle, opponent: Opponent) -> None:
        super().__init__(oracle, Probes(Features(), is_thorough=True), [oracle.units])
        self.opponent = opponent
        self.tried: set[bytes] = set()
        self.suspects: dict[Failure, list[Sample]] = {failure: [] for failure in Failure}
        self._largest = float("inf")
        self._known: Loaded | None = None
        own = {site for unit in oracle.units for site, _ in self.probes.probed(unit)[1]}
        width = len(self.probes.boundaries(next(iter(own)))) if own else 1
        self.novel: set[Boundary] = {
            first - part for first, site in opponent.sites.items() if site not in own for part in range(width)
        }
        """The candidate's boundaries that the reference lacks."""
        dropped = own.difference(opponent.sites.values())
        self.disputed = self.novel.union(*map(self.probes.boundaries, dropped))

    def trace(self, sample: Sample) -> Trace:
        trace = super().trace(sample)
        trace.features <<= _FEATURE_BITS
        if not self._is_worth_asking(sample):
            return trace
        [answer] = self._tried([sample], is_traced=True)
        if not answer.stop:
            trace.features |= answer.trace.features & _MASK
            trace.gaps |= answer.trace.gaps
            trace.mismatches += answer.trace.mismatches
            trace.looked_up += answer.trace.looked_up
        return trace

    def widen(self, known: str) -> None:
        """Also count what `must_preserve` accepts, where the code that the solver has seen gives the right result."""
        self._known = self.oracle.runner.load(known)
        self.oracle.widen()

    def _is_demanded(self, sample: Sample) -> bool:
        oracle, known = self.oracle, self._known
        if not known or (sample.fits_shape and oracle.model.if_valid(sample.args, sample.frozen) is not None):
            return True
        return not known.is_exhausted and not oracle.is_wrong(sample, oracle.call(known, sample.frozen))

    def screen(self, samples: Iterable[Sample]) -> None:
        """Compare the results alone, which costs a fraction of tracing."""
        new = [each for each in dict.fromkeys(samples) if each.frozen not in self.tried and self._is_worth_asking(each)]
        if new:
            self._tried(new, is_traced=False)

    def _is_worth_asking(self, sample: Sample) -> bool:
        return not sample.doubt and (self._largest == float("inf") or largest_number(sample) <= self._largest)

    def _tried(self, samples: Sequence[Sample], *, is_traced: bool) -> list[Answer]:
        answers = self._ask([Question(each.frozen, _SLOWER * each.steps + _FREE_STEPS, is_traced) for each in samples])
        for sample, answer in zip(samples, answers):
            if sample.frozen not in self.tried:
                self.tried.add(sample.frozen)
                if failure := self._failure(sample, answer):
                    self.suspects[failure].append(sample)
            if answer.stop is Stop.LIMIT:
                self._largest = tuning.OPEN_NUMBER  # such calls are slow, and most come of a huge number
        return answers

    def fails(self, sample: Sample, failure: Failure) -> bool:
        """Whether an input that could be a stored check shows this failure, given more steps than the search gives."""
        if sample.doubt or sample.size > limits.HIDDEN_CHECK_BYTES or not self._is_demanded(sample):
            return False
        [answer] = self._ask([Question(sample.frozen, _SLOWER * sample.steps + self.oracle.runner.safe_steps)])
        try:
            return self._failure(sample, answer) is failure and self.oracle.trusts(sample)
        except AuthoringError:  # mining would have refused the mechanism for this input
            sample.doubt = "the reference is not what model.py says"
            return False

    def _ask(self, questions: Sequence[Question]) -> list[Answer]:
        answers = self.opponent.ask(questions)
        for question, answer in zip(questions, answers):
            tries, steps = (1.5, 3 * answer.steps) if question.is_traced else (0.5, answer.steps)
            self.oracle.budget.spend(tries, steps + len(question.args))
        return answers

    def _failure(self, sample: Sample, answer: Answer) -> Failure | None:
        if answer.stop:
            return Failure.STUCK
        # Python takes True for 1, so only the texts can settle it quickly.
        if answer.result == sample.expected and repr(answer.result) == repr(sample.expected):
            return None
        try:
            if is_noise(sample, answer.result) or self.oracle.judge.accepts(
                sample.args, answer.result, sample.expected
            ):
                return None
        except (ValueError, TypeError, LookupError, RecursionError):
            return None  # it is no wire form, so the candidate wrote it itself
        return Failure.STUCK if "raised OverflowError" in repr(answer.result) else Failure.WRONG


def numbers_in(sample: Sample) -> Iterator[float]:
    for _, value in leaves(sample.args):
        if isinstance(value, str):
            yield from map(int, _DIGITS.findall(value))
        elif value:
            yield abs(value)


def largest_number(sample: Sample) -> float:
    return min(max(numbers_in(sample), default=0), _LARGEST_FLOAT)


def is_noise(sample: Sample, result: Any) -> bool:
    """Whether only floats differ, and by no more than another order of the same operations could explain.

    A search finds the one input in thousands on which digits cancel, where no tolerance holds for a right repair.
    """
    given, expected = leaves(result), leaves(sample.expected)
    differing = [(a, b) for (_, a), (_, b) in zip(given, expected) if a != b or type(a) is not type(b)]
    if not differing or [path for path, _ in given] != [path for path, _ in expected]:
        return False
    floor = 1e-7 + 1e-12 * largest_number(sample)
    return all(
        type(a) in (int, float) and type(b) is float and abs(a) < _LARGEST_FLOAT and abs(a - b) <= floor + 1e-9 * abs(b)
        for a, b in differing
    )
