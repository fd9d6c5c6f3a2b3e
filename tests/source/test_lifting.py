"""A lifted stage must behave as the model's function does, and hold nothing else."""

import ast
import re
import sys
import textwrap
from types import ModuleType
from unittest import mock

import pytest

from authoring.source.formatting import formatted
from authoring.source.text import SourceError
from authoring.spec.stages import Model

# Anything called `unused` or `secret` must stay behind.
SHAPES = {
    "helpers and constants": """
        RATE = 3
        unused = 4
        def double(n): return 2 * n
        def unused_helper(): return RATE
        def reference(n): return double(n) + RATE
    """,
    "a helper below the reference": """
        def reference(n): return later(n)
        def later(n): return n + LAST
        LAST = 7
    """,
    "classes": """
        class Base:
            'secret'
            scale: float = 2
            def area(self): return self.scale
        class Box(Base):
            def __init__(self, side: 'secret'): self._side = side
            @property
            def side(self): return self._side
            @side.setter
            def side(self, value): self._side = value
            def area(self): return super().area() * self.side
        class unused(Base): pass
        def reference(n):
            box = Box(1)
            box.side = n
            return box.area()
    """,
    "dataclasses": """
        from __future__ import annotations
        import typing
        from dataclasses import InitVar, astuple, dataclass, field, replace as unused
        @dataclass(order=True)
        class Item:
            limit: typing.ClassVar[secret | None] = 3
            size: secret
            extra: InitVar[secret] = 0
            tags: list[secret] = field(default_factory=list)
            def __post_init__(self, extra): self.size += extra
        def reference(n): return astuple(max(Item(n, 1), Item(Item.limit)))
    """,
    "enums and named tuples": """
        from collections import namedtuple
        from enum import Enum, auto
        from typing import NamedTuple
        class Side(Enum):
            LEFT = auto()  # secret
            RIGHT = auto()
        Pair = namedtuple("Pair", "a b")
        class Point(NamedTuple):
            x: int
            y: int = 2
        def reference(n): return [Side(n % 2 + 1).name, Pair(n, 1).a, Point(n)]
    """,
    "decorators and recursion": """
        import functools
        def twice(function):
            @functools.wraps(function)
            def wrapper(n): return 2 * function(n)
            return wrapper
        @twice
        # secret
        @functools.lru_cache(maxsize=None)
        def reference(n): return n if n < 2 else reference(n - 1) + reference(n - 2)
    """,
    "single dispatch": """
        from fractions import Fraction
        from functools import singledispatch
        @singledispatch
        def kind(value): return "other"
        @kind.register
        def _(value: Fraction) -> str: return "fraction"
        @kind.register(int)
        def _(value): return "int"
        def reference(n): return [kind(n), kind(n / 2)]
    """,
    "generators and mutual recursion": """
        def down(n):
            if n:
                yield n
                yield from reference(n - 1)
        def reference(n): return list(down(n))
    """,
    "recursion in f-strings": """
        N = 2
        def reference(n):
            if n < 2:
                return "reference"
            one = f"é{reference(n - 2)} reference {reference(n - 2)!r:>{N}}{{N}}"
            two = (f"N {N}"
                   "plain N" f"{n} {reference(0)} {f'{N}'}")
            return f'''{one} N
            é {reference(1)} {"N"} {
                N + len(reference(0))} {two} {(lambda solve: solve + reference(0))('x')}'''
    """,
    "tables filled by statements": """
        import heapq
        TABLE = {}
        for i in range(9):
            square = i * i
            TABLE[i] = square
        TABLE.update({0: -1})
        TABLE |= {1: -2}
        del TABLE[8]
        HEAP = [5, 1, 3]
        heapq.heapify(HEAP)
        unused = []
        for i in TABLE:
            square = i
            unused.append(square)
        unused.append(HEAP)
        def reference(n): return [TABLE.get(n), len(TABLE), HEAP]
    """,
    "tables filled through aliases": """
        import decimal
        GRID = [[0], [1]]
        for row in GRID:
            row.append(2)
        for at, line in enumerate(GRID):
            line[0] += at
        top = GRID[0]
        top[1] = 9
        [GRID.append([k]) for k in range(2)]
        LAST = GRID.pop()
        context = decimal.getcontext()
        context.rounding = decimal.ROUND_HALF_EVEN
        def reference(n): return [GRID, str(decimal.Decimal(n) / 4)]
    """,
    "tables filled by functions": """
        import itertools
        RULES, NESTED = {}, {"a": []}
        def add(name): RULES[name] = len(RULES); return name
        def add_all(): add("x"); add("y")
        def fill(size, into): into.extend(range(size))
        def start():
            global START
            START = 4
        add_all()
        Z = add("z")
        fill(2, into=NESTED["a"])
        start()
        ids = itertools.count()
        FIRST = next(ids)
        SECOND = next(ids)
        def reference(n): return [RULES, NESTED, START, SECOND]
    """,
    "registries": """
        OPS = {}
        def op(name):
            def register(function):
                OPS[name] = function
                return function
            return register
        class Rules:
            def __init__(self): self.all = []
            def rule(self, function): self.all.append(function)
        RULES = Rules()
        class Shape:
            kinds = []
            def __init_subclass__(cls): cls.kinds.append(cls.__name__)
        class Disc(Shape): pass
        @op("down")
        def down(n): return reference(n - 1)
        @RULES.rule
        def plus(n): return n + 1
        def reference(n): return OPS["down"](n) if n > 3 else [[f(n) for f in RULES.all], Shape.kinds]
    """,
    "attributes of functions": """
        def reference(n): return reference.offset + step.size * n
        def step(): pass
        reference.offset = 3
        step.size = 2
    """,
    "a table that the reference fills": """
        def reference(n): return n if n < 2 else SMALL[0] + n
        def one(): return reference(1)
        SMALL = [one()]
    """,
    "a default that is rebound later": """
        K = 1
        def reference(n, k=K): return n + k + K
        K = 5
    """,
    "a cache shared with strategies and trials": """
        from hypothesis import strategies as unused_st
        CACHE = {}
        def cost(n): return CACHE.setdefault(n, n * n)
        def reference(n): return cost(n)
        unused_strategy = unused_st.integers(0, cost(3))
        unused_results = [reference(n) for n in range(3)]
        assert reference(2) == 4, "secret"
        print(reference(2), "secret")
        if __name__ == "__main__":
            CACHE["secret"] = 1
    """,
    "imports": """
        import os.path, math as m, string as unused
        import typing
        from itertools import chain as link, product as unused_product
        if typing.TYPE_CHECKING:
            from numpy import secret
        try:
            from math import lcm
        except ImportError:
            lcm = None
        def reference(n):
            from collections import Counter as Bag
            import json
            return [m.isqrt(n), list(link([n])), os.path.basename("a/b"), lcm(n, 2), json.dumps(Bag([n]))]
    """,
    "starred imports": """
        from typing import *
        from math import *
        from itertools import *
        from hypothesis.strategies import *
        e = 3
        def reference(n): return [floor(n / 2), repr(pow(n, 2)), e, list(accumulate([n, n]))]
    """,
    "a lambda": "reference = lambda n: n if n < 2 else n * reference(n - 1)",
    "an alias": """
        def fee(n): return n + 1
        reference = fee
    """,
    "a factory and a wrapper": """
        from functools import lru_cache, partial
        def make(k, n): return k * n
        reference = partial(make, 3)
        reference = lru_cache(None)(reference)
    """,
    "an import as the reference": "from math import factorial as reference",
    "prose and annotations": """
        '''secret'''
        RATE: 'secret' = 3  # secret
        LATER: 'secret'
        def nothing(): 'secret'
        def reference(n: 'secret', *rest: 'secret', k: ('secret') = 2) -> ('secret'):
            '''secret

            secret'''
            # secret
            total: 'secret' = (n +  # secret
                               k)
            'secret'; text = '''é€
        # kept

        ü'''  # secret
            if n: 'secret'
            return [total * RATE, text, nothing(), "# kept"]
    """,
    "names in class bodies": """
        N = 2
        class Limits:
            N = N + 1
            cases = N * 2
            solve = 1
            def get(self): return [self.N, N, self.cases, self.solve, reference(0)]
        def reference(n): return Limits().get() if n else 0
    """,
    "locals called solve": """
        def helper(n, solve=1): return solve + reference(n - 1)
        def reference(n):
            solve = 0
            def bump():
                nonlocal solve
                solve += 1
            bump()
            return reference(0) + solve + helper(n, solve=2) if n else 0
    """,
    "globals and patterns": """
        N = 0
        def reference(n):
            global N
            N += 1
            match [n, n]:
                case [0, *cases]: return cases
                case [check, _] if (args := check + N) > 3: return args
            return N
    """,
    "tabs and semicolons": "A = 1; unused = 2; B = 3\ndef reference(n):\n\tif n:\n\t\treturn A + \\\n B\n\treturn 0\n",
}


def model_of(text):
    return Model(textwrap.dedent(text) + "\ninputs = None\n")


def results(code, entry):
    module = ModuleType("stage")
    with mock.patch.dict(sys.modules, stage=module):  # dataclasses look their module up
        exec(code, vars(module))
    return [repr(getattr(module, entry)(n)) for n in range(6)]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_lifted_stage_gives_the_models_results_and_holds_nothing_else(shape):
    model = model_of(SHAPES[shape])
    stage = formatted(model.reference())
    assert results(stage, "solve") == results(model.module.source.text, "reference")
    assert not re.search(r"unused|secret|import \*|inputs", stage)


@pytest.mark.parametrize("name", ["N", "cases", "solve", "check", "json", "sys", "args", "len", "print", "equal"])
def test_a_helper_named_like_a_part_of_the_script_makes_way(name):
    model = model_of(f"def {name}(n): return dict({name}=n)\ndef reference(n): return {name}(n)['{name}']")
    assert model.reference() == (f"def {name}_(n): return dict({name}=n)\ndef solve(n): return {name}_(n)['{name}']\n")


def test_locals_and_attributes_keep_their_names():
    body = "(N, cases):\n    inputs = reference = json = N.check\n    return inputs + reference + json + cases\n"
    assert model_of("def reference" + body).reference() == "def solve" + body


def test_a_stage_that_has_a_local_called_reference_does_not_reach_the_reference():
    model = model_of("""
        def reference(n): return n
        class Order:
            reference = 1
            code = reference + 1
        def broken(reference): return reference + Order.code + Order.reference
    """)
    assert results(model.function_stage("broken"), "solve") == [str(n + 3) for n in range(6)]


def test_stages_line_up_wherever_their_functions_stand():
    model = model_of("""
        def broken(n): return helper(n) + 1
        def helper(n): return n
        def reference(n): return helper(n)
    """)
    assert model.function_stage("broken").replace(" + 1", "") == model.reference()


@pytest.mark.parametrize(
    "stage",
    [
        "def broken(n): return reference(n) + 1",
        "def helper(n): return reference(n)\ndef broken(n): return helper(n)",
        "def broken(n): return f'{reference(n)}'",
        "def broken(n, right=reference): return right(n)",
        "broken = reference",
        "TABLE = {}\nTABLE[0] = reference\ndef broken(n): return TABLE[0](n)",
        "reference, broken = (lambda n: n), (lambda n: -n)",
    ],
)
def test_a_whole_function_that_reaches_the_reference_is_refused(stage):
    with pytest.raises(SourceError, match="`broken` reaches `reference`"):
        model_of("def reference(n): return n\n" + stage).function_stage("broken")


def test_a_self_test_that_shares_a_loop_variable_is_no_part_of_a_stage():
    model = model_of("""
        TABLE = {}
        for n in range(9):
            TABLE[n] = n
        def reference(n): return TABLE[n]
        def broken(n): return -TABLE[n]
        for n in TABLE:
            assert reference(n) == n
    """)
    assert "assert" not in model.function_stage("broken")


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("import numpy as np\ndef reference(n): return np.sum(n)", "needs `numpy`, which is outside", 1),
        ("def reference(n):\n    from helpers import f\n    return f(n)", "needs `helpers`", 1),
        ("from . import f\ndef reference(n): return f(n)", "outside the standard library", 1),
        ("from helpers import *\ndef reference(n):\n    return f(n)", "uses `f`, which this file neither", 3),
        ("def reference(n):\n    return n * N", "uses `N`", 2),
        ("def a(): pass\ndef reference(n):\n    return globals()[n]()", r"calls globals\(\)", 3),
    ],
)
def test_a_stage_that_could_not_stand_alone_is_refused_with_its_line(text, message, line):
    with pytest.raises(SourceError, match=message) as raised:
        model_of(text).reference()
    assert raised.value.line == line


def test_the_judge_shares_no_name_with_a_stage():
    model = model_of("""
        import math
        from math import *
        from math import floor as whole
        e = 0.5
        def near(a, b): return isclose(whole(a), b, abs_tol=e) and math.isfinite(a)
        def reference(n): return whole(n * e)
        def accept(args, actual, expected): return near(actual, expected)
    """)
    namespace = {}
    exec(model.accept(), namespace)
    assert {name for name in namespace if not name.startswith("accept")} == {"__builtins__", "math"}
    assert [namespace["accept"]([], actual, 1) for actual in (1.9, 2)] == [True, False]


def test_a_judge_that_reaches_the_reference_is_refused():
    model = model_of("def reference(n): return n\ndef accept(args, actual, expected): return reference(*args)")
    with pytest.raises(SourceError, match="`accept` reaches `reference`"):
        model.accept()


@pytest.mark.parametrize(
    ("text", "signature"),
    [
        ("def reference(days: int, rate: int = 5) -> int: return 0", "days, rate=5"),
        ("reference = lambda days, rate: 0", "days, rate"),
        ("def fee(days, rate): return 0\nreference = fee", "days, rate"),
        ("def valid(days, rate): return True\nreference = dict().get", "days, rate"),
        ("reference = dict().get", "*args"),
    ],
)
def test_the_signature_names_the_references_parameters(text, signature):
    assert str(model_of(text).parameters) == signature


def test_stages_are_laid_out_in_syntax_that_python_3_9_reads():
    stage = formatted(model_of(SHAPES["dataclasses"]).reference())
    assert "|" not in stage
    assert ast.parse(stage, feature_version=(3, 9)).body[-1].name == "solve"
