"""A combined fault's prose says why the attempt at one part fails. Find the inputs on which that can be seen.

Most inputs that fail the attempt fail it for the parts that it leaves alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from authoring.cases.soundness import seconds_for
from authoring.mining.fixtures.format import ATTEMPT, BOTH, FaultFixtures, Fixture, Fixtures
from authoring.sandbox.programs import call_each
from authoring.source.program import Program
from authoring.spec.mechanism import Fault, Mechanism

_SHORTEST_TRIED = 20


def showing_failed_attempt(mechanism: Mechanism, fault: Fault, fixtures: Fixtures) -> list[Fixture]:
    """Inputs of the fault and of that part, on which the attempt goes wrong just as the part's own attempt does."""
    part = next((each for each in mechanism.active_faults(fault.draft) if each.name == fault.tried), None)
    if not part or fault.published:
        return []
    borrowed = sorted(_failing_attempt(fixtures.of(part)), key=lambda each: len(each.text))[:_SHORTEST_TRIED]
    own = _failing_attempt(fixtures.of(fault))
    inputs = list({each.identity: each for each in (*borrowed, *own)}.values())
    stages, equal = mechanism.programs(fault), mechanism.convention.equal
    programs = (mechanism.programs(part)["attempt"], stages["attempt"], stages["broken"])
    showing = []
    for fixture, alone, attempt, broken in zip(inputs, *(_results(mechanism, each, inputs) for each in programs)):
        if not equal(attempt, alone):
            continue
        if fixture in own:
            showing.append(fixture)
        elif "did not return" not in (attempt, broken):
            exposes = ATTEMPT if equal(broken, fixture.expected) else BOTH
            showing.append(replace(fixture, exposes=exposes, minimal=False))
    return showing


def _failing_attempt(section: FaultFixtures | None) -> list[Fixture]:
    inputs = [*section.given, *section.inputs] if section else []
    return [each for each in inputs if each.exposes in (ATTEMPT, BOTH) and not each.doubtful]


def _results(mechanism: Mechanism, program: Program, inputs: Sequence[Fixture]) -> list[Any]:
    texts, seconds = [each.text for each in inputs], seconds_for(mechanism, len(inputs))
    return call_each(program, texts, steps=mechanism.steps, cpu_seconds=seconds, convention=mechanism.convention).values
