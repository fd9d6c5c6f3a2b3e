"""A patch that runs in the shared copy does as it would in a program of its own."""

import pytest

from authoring.mutation.mutants import mutants
from authoring.oracle.blocks import MarkedProgram
from authoring.oracle.outcome import freeze
from authoring.oracle.runner import Runner
from authoring.oracle.shared_copy import SharedCopy
from authoring.source.text import Source
from authoring.values.convention import Convention

CODE = '''from __future__ import annotations

def double(n): return n * 2

def base(n):
    return n + 3

START = base(1)

class Till:
    rate = 2

    def __init__(self, cents):
        """Private names are mangled."""
        self.__cents = cents

    @property
    def total(self):
        def part(n: Unknown):
            return n * self.rate
        made = Till.__new__(Till)
        made.rate = 5
        return sum(
            part(n)
            for n in range(self.__cents)
        )

def solve(
    n, step=1
):
    if n > 2:
        n -= step
    return Till(n).total + double(START)
'''
INPUTS = [freeze([n]) for n in (0, 2, 5)]


@pytest.fixture
def shared():
    runner = Runner(10_000, Convention())
    runner.watchdog.allow = lambda seconds: None  # no timer may fire in the tests' own process
    return SharedCopy(runner, MarkedProgram(runner, CODE))


def outcomes(shared, load, patch):
    try:
        program = load(patch)
    except Exception as error:
        return type(error)
    return [shared.runner.run(program, args, 2000, depth=500) for args in INPUTS]


def test_every_mutant_gives_the_same_outcomes_and_leaves_no_trace(shared):
    patches = [each.apply(CODE) for each in mutants(Source(CODE))]
    patches += [CODE + "    pass\nSTART = 9\n", CODE.replace("        )\n", "        )\n    rate = 3\n")]
    patches += [
        CODE.replace("for n in range(self.__cents)", "for n in iter(int, 1)"),
        CODE.replace("n -= step", "n -="),
    ]
    right = outcomes(shared, shared.runner.load, CODE)
    for patch in patches:
        if "made = Till\n" not in patch:  # in a program of its own, what it does to its class lasts
            assert outcomes(shared, shared.load, patch) == outcomes(shared, shared.runner.load, patch), patch
        outcomes(shared, shared.load, patch)
        assert outcomes(shared, lambda _: shared.program, CODE) == right, patch


def test_a_changed_body_loads_nothing(shared):
    shared.runner.load = None
    assert outcomes(shared, shared.load, CODE.replace("n -= step", "n -= 4"))[2] == freeze(8)


def test_several_changed_bodies_load_nothing_either(shared):
    patch = CODE.replace("self.__cents = cents", "cents += 1\n        self.__cents = cents").replace(
        "n -= step", "pass"
    )
    wanted = outcomes(shared, shared.runner.load, patch)
    shared.runner.load = None
    assert outcomes(shared, shared.load, patch) == wanted != outcomes(shared, lambda _: shared.program, CODE)
