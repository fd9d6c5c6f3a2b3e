"""Mutations that might become faults, and how good a fault each is once it has run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import changed_words
from authoring.generation.drafting.members import differing
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.outcome import UNCARRIABLE
from authoring.oracle.samples import Sample
from authoring.source.text import overlap, spliced

_UNNATURAL, _NEEDLESS, _ALWAYS_WRONG = -6, -8, -20
_USUAL_FAILING_SHARE, _MOST_FAILING = 0.5, 0.75
_MOST_LOST_WORDS = 30
_HABIT, _MOST_TWINS = 4, 3
_REGIONS = 8
_PER_LINE_APART, _FAR_APART = 0.25, 3
# Code that raises one of these has never been run, unless what it lacks is a guard.
_ILL_TYPED = {"TypeError", "AttributeError"}
_UNBOUND = {"NameError", "UnboundLocalError"}


@dataclass(eq=False)
class Candidate:
    mutants: list[Mutant]
    """One, or two mistakes of which a fix may mend just one."""
    appeal: float
    """It starts as the most that the fault could have, and falls as more is known."""
    traits: set[tuple[str, object]]
    """What a mechanism's faults should not all share."""
    broken: Version | None = None
    has_run: bool = False
    is_glaring: bool = False
    """Whether it is wrong so often that the first test would have shown it."""

    @property
    def is_natural(self) -> bool:
        return all(each.is_natural for each in self.mutants)


def singles(bench: Bench) -> list[Candidate]:
    code, found = bench.reference, []
    lines = code.count("\n") + 1
    for mutant in written_mutants(code, {line for line in range(1, lines + 1) if bench.reaching(line)}):
        lost, added = _changed(code, mutant)
        if lost.total() <= _MOST_LOST_WORDS:  # nobody could write more back from a failing check
            traits = {("line", mutant.line), ("operator", mutant.operator), ("region", mutant.line * _REGIONS // lines)}
            appeal = mutant.operator.likelihood
            if not mutant.is_natural:  # a wrong sign or number is still more like a slip than needless code is
                appeal += _UNNATURAL + (_NEEDLESS if added.total() > lost.total() else 0)
            found.append(Candidate([mutant], appeal, {*traits, ("mistake", mutant.splice)}))
    return found


def twins(code: str, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The same mistake in two places. A fix often reaches just one."""
    alike = defaultdict(list)
    for each in candidates:
        if each.is_natural and (mutant := each.mutants[0]).operator.likelihood >= _HABIT:
            alike[_signature(code, mutant)].append(each)
    for group in alike.values():
        for first, second in [*zip(group, group[1:])][:_MOST_TWINS]:
            if not overlap(each.mutants[0].splice for each in (first, second)):
                yield _joined(first, second)


def pairs(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Any two mistakes. The nearer they are, the more they look like one hasty piece of code."""
    for first, second in combinations(candidates, 2):
        pair = _joined(first, second)
        pair.appeal -= min(_FAR_APART, abs(first.mutants[0].line - second.mutants[0].line) * _PER_LINE_APART)
        yield pair


def _joined(first: Candidate, second: Candidate) -> Candidate:
    traits = first.traits | second.traits | {("two mistakes", True)}
    return Candidate([*first.mutants, *second.mutants], (first.appeal + second.appeal) / 2, traits)


def _changed(code: str, mutant: Mutant) -> tuple[Counter[str], Counter[str]]:
    return changed_words(code[mutant.splice.start : mutant.splice.end], mutant.splice.text)


def _signature(code: str, mutant: Mutant) -> tuple[object, ...]:
    return mutant.operator, mutant.title, *(frozenset(each.items()) for each in _changed(code, mutant))


def patch(code: str, mutants: Sequence[Mutant]) -> str | None:
    """Where one edit lies inside the other, it is sought again in the code that the other gives."""
    if not overlap(each.splice for each in mutants):
        return spliced(code, [each.splice for each in mutants])
    outer, inner = sorted(mutants, key=lambda each: (each.splice.start, -each.splice.end))
    if not (outer.is_expression and inner.is_expression):
        return None
    once = outer.apply(code)
    again = written_mutants(once, {outer.line, inner.line})
    return next((each.apply(once) for each in again if _signature(once, each) == _signature(code, inner)), None)


def run(bench: Bench, candidate: Candidate) -> None:
    """Set `broken` unless it is no fault. A good one is mostly right, and fails quietly on ordinary inputs."""
    if candidate.has_run:
        return
    candidate.has_run, code = True, patch(bench.reference, candidate.mutants)
    if not (
        code
        and (broken := bench.run(code, lines=[each.line for each in candidate.mutants]))
        and (failures := broken.failures)
    ):
        return
    if any(bench.oracle.codec.result(each) == UNCARRIABLE for each in failures.values()):
        return  # such as an endless iterator, which no check can show
    shown = [each for each in failures if bench.is_plain_to_see(each, failures[each]) and _is_promised(bench, each)]
    right, wrong = differing(bench.reference, code)
    if 2 * len(shown) < len(failures) or new_absurdities(right, wrong):
        return
    share, crashes = (
        bench.share(broken),
        [name for each in shown for name in bench.new_exceptions(failures[each], each.expected)[:1]],
    )
    always_crashes = len(crashes) >= len(bench.reaching(candidate.mutants[0].line))
    is_ill_typed = _ILL_TYPED.intersection(crashes) and (len(wrong) >= len(right) or share > _USUAL_FAILING_SHARE)
    if is_ill_typed or _UNBOUND.intersection(crashes) or (crashes and always_crashes):
        return
    if share == 1 or len({failures.get(each, each.outcome) for each in bench.samples}) == 1:
        candidate.appeal += _ALWAYS_WRONG
    if bench.ordinary.isdisjoint(shown):
        candidate.appeal -= 2
    if unused_variables(wrong) - unused_variables(right):
        candidate.appeal -= 3
    candidate.appeal -= 6 * max(0, share - _USUAL_FAILING_SHARE)
    candidate.appeal -= 4 * len(crashes) / len(shown) * min(1, 0.5 + 2 * share)
    candidate.traits.add(("failures", frozenset(failures)))
    candidate.broken, candidate.is_glaring = broken, share > _MOST_FAILING


def _is_promised(bench: Bench, sample: Sample) -> bool:
    """A reader can know of an exception only if the contract or an example tells of it."""
    convention = bench.oracle.convention
    if not convention.is_reserved(sample.expected):
        return True
    raised = convention.unobserved(sample.expected)
    in_examples = any(convention.unobserved(each.expected) == raised for each in bench.examples)
    return in_examples or raised.removeprefix("raised ") in bench.mechanism.contract
