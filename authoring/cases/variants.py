"""A fault's five variants: which checks each has, and their labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from authoring.mining.fixtures.format import ATTEMPT, BOTH, BROKEN, CONTROL, FaultFixtures, Fixture
from authoring.mining.fixtures.selection import choose_variants, kills_of
from authoring.spec.mechanism import Check, Fault
from authoring.values import to_json

_ORDER = (BROKEN, BOTH, ATTEMPT, CONTROL)


@dataclass(frozen=True)
class Variant:
    checks: list[Check]
    fixtures: list[Fixture]

    @property
    def kills(self) -> int:
        return kills_of(self.fixtures)


def plan_variants(
    fault: Fault, section: FaultFixtures, seed: int, *, as_stated: bool = True, one_of: Sequence[Fixture] = ()
) -> list[Variant]:
    """Unless `as_stated`, an example expects what the reference gives, which it may have stated only in part.

    Each variant gets `one_of` those inputs, all of which fail the attempt.
    """
    if fault.published:
        given = {fixture.text: fixture for fixture in section.given}
        return [Variant(checks, [given[to_json(check.args)] for check in checks]) for checks in fault.published]
    examples = section.given[: len(fault.examples)]
    fixed = [
        Check(example.label, example.args, example.expected if example.has_expected and as_stated else fixture.expected)
        for example, fixture in zip(fault.examples, examples)
    ]
    variants: list[Variant] = []
    places, seed_text = fault.checks - len(examples), f"{seed} {fault.fingerprint}"
    for chosen in choose_variants(examples, section.inputs, places, seed_text, len(fault.parts)):
        if one_of and {each.identity for each in one_of}.isdisjoint(each.identity for each in (*examples, *chosen)):
            chosen = _with(_least_telling(one_of, chosen, variants), chosen, examples, places)
        chosen.sort(key=lambda each: (not each.minimal, _ORDER.index(each.exposes), len(each.text), each.text))
        variants.append(Variant(fixed + _labelled(fault, chosen), examples + chosen))
    return variants


def _least_telling(options: Sequence[Fixture], chosen: Sequence[Fixture], earlier: Sequence[Variant]) -> Fixture:
    """If it can, a variant that shows one part alone goes on doing so."""
    shown = reduce(and_, (each.mended_by for each in chosen), -1)
    used = Counter(fixture.identity for variant in earlier for fixture in variant.fixtures)
    return min(
        options,
        key=lambda each: (each.exposes == BOTH and not each.mended_by & shown, used[each.identity], len(each.text)),
    )


def _with(boundary: Fixture, chosen: list[Fixture], examples: Sequence[Fixture], places: int) -> list[Fixture]:
    """It takes the place of the check that is missed least, among those whose role another has too."""
    boundary = replace(boundary, exposes=ATTEMPT)  # for its label
    if len(chosen) < places:
        return [*chosen, boundary]
    roles = Counter((each.exposes, each.differ) for each in (*examples, *chosen))
    spare = [each for each in chosen if roles[each.exposes, each.differ] > 1 and not each.minimal]
    options = [[boundary if each is gone else each for each in chosen] for gone in spare]
    return max(options, key=lambda option: kills_of([*examples, *option]).bit_count(), default=chosen)


def _labelled(fault: Fault, chosen: Sequence[Fixture]) -> list[Check]:
    # A drafted fault is named after its operator, which would mean nothing to a reader.
    words = "" if fault.machine_made else fault.name.replace("-", " ").replace("_", " ")
    site, boundary = f"fault site {words}".rstrip(), "partial repair boundary"
    purposes = [{CONTROL: "control", ATTEMPT: boundary}.get(fixture.exposes, site) for fixture in chosen]
    both = [index for index, fixture in enumerate(chosen) if fixture.exposes == BOTH]
    if boundary not in purposes and both and purposes.count(site) > 1:
        purposes[both[-1]] = boundary
    taken = {example.label for example in fault.examples}
    numbers: Counter[str] = Counter()
    checks = []
    for purpose, fixture in zip(purposes, chosen):
        numbers[purpose] += 1
        while f"{purpose} #{numbers[purpose]}" in taken:
            numbers[purpose] += 1
        checks.append(Check(f"{purpose} #{numbers[purpose]}", fixture.args, fixture.expected))
    return checks


def shortfall(fault: Fault, variants: Sequence[Variant]) -> str | None:
    """How the variants fall short of what was asked for, if they do."""
    if fault.published:
        return None
    notes = []
    if (size := min(len(variant.checks) for variant in variants)) < fault.checks:
        notes.append(f"variants have {size} checks instead of {fault.checks}")
    if len({frozenset(each.identity for each in variant.fixtures) for variant in variants}) < len(variants):
        notes.append("some variants are the same")
    notes = [f"too few distinct inputs or places: {', and '.join(notes)}"] if notes else []
    if not all(any(each.exposes == CONTROL for each in variant.fixtures) for variant in variants):
        notes.append("there is no control, an input that all stages get right")
    return "; ".join(notes) or None
