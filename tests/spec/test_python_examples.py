"""Examples under `values: python`, as people type them and as PyYAML dumps them."""

import json
from collections import Counter, OrderedDict
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from spec_files import load, problems

from authoring.source.module import Module
from authoring.spec.schema import MechanismSpec, validated
from authoring.spec.yaml_values import Document
from authoring.values.wire import to_wire

HEAD = "title: T\ncategory: C\ncontract: K\nrelevance: R\nvalues: python\nexamples:\n  - label: x\n"
MODEL = """\
from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum, auto
from typing import NamedTuple

from hypothesis import strategies as st

Pair = namedtuple("Pair", "a, b", defaults=[0])
Suit = Enum("Suit", "HEART SPADE")
class Span(NamedTuple):
    start: int
    end: int = 9
class Level(IntEnum):
    LOW = auto()
    HIGH = auto()
class Mode(Flag):
    READ = 1 << 0
    WRITE = auto()
    BOTH = READ | WRITE
@dataclass
class Item:
    name: str
    level: Level = Level.LOW
    tags: list = field(default_factory=list)
    seen: int = field(default=0, init=False)
class Node:
    def __init__(self, value, children=None, *, note=None):
        if value < 0:
            raise ValueError
        self._value, self.children = value, children or []
        self.note = "" if note is None else note
class Sum:
    def __init__(self, items):
        self.total = 0
        for item in items:
            self.total += item

inputs = st.tuples(st.none())

def reference(*values):
    return values
"""


def example(project, lines):
    mechanism = load(project, f"{HEAD}    {lines}\n", MODEL)
    assert mechanism.warnings == ()
    return mechanism.examples[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[(1, 2), {1, 2}, word, true, None]", [(1, 2), {1, 2}, "word", True, None]),
        ("[(1, 'a: #', [2]), (), (3,), set(), {}]", [(1, "a: #", [2]), (), (3,), set(), {}]),
        ("({(0, 1)}, Decimal('1.50'), {1: null})  # a comment", [{(0, 1)}, Decimal("1.50"), {1: None}]),
        ("\"({(0, 1)}, Decimal('1.50'))\"", [{(0, 1)}, Decimal("1.50")]),
        ("(\n      1,  # one\n      (2, 3),\n    )", [1, (2, 3)]),
        ("|\n      [1,\n       b'\\xff']", [1, b"\xff"]),
        ("([1, 2])", [[1, 2]]),
        ("[{1: a, '1': b, (0, 1): (2, 3)}]", [{1: "a", "1": "b", (0, 1): (2, 3)}]),
        ("[{$set: [1]}]", [{"$set": [1]}]),
        ("[.inf, -.inf, .nan, 1+2j, 10**30]", [float("inf"), -float("inf"), float("nan"), 1 + 2j, 10**30]),
        ("[Fraction(1, 3), b'a, b', Counter('aab')]", [Fraction(1, 3), b"a, b", Counter("aab")]),
        ("[2024-01-02, '2024-01-02', date(2024, 1, 2)]", [date(2024, 1, 2), "2024-01-02", date(2024, 1, 2)]),
        ("\n      - {1: (2, 3)}\n      - ((\n      - a (b)", [{1: (2, 3)}, "((", "a (b)"]),
        ("[!!set {a, b}, !!binary YWI=, !!python/tuple [1]]", [{"a", "b"}, b"ab", (1,)]),
        ("['(1, 2)', !!str 'set()', ('set()')]", ["(1, 2)", "set()", "set()"]),
    ],
)
def test_arguments_are_the_values_that_were_typed(project, typed, meant):
    assert json.dumps(example(project, f"args: {typed}").args) == json.dumps(to_wire(meant))


@pytest.mark.parametrize(
    "typed",
    [
        *("Pair(1)", "Span(end=2, start=(1,))", "Suit.SPADE", "Level.HIGH", "Level(1)", "Mode.BOTH"),
        *("Mode.WRITE | Mode.READ", "Item('a')", "Node(1, [Node(2, note='n')])", "{Suit.HEART: Pair(1, 2)}"),
    ],
)
def test_an_instance_is_what_its_constructor_would_make(project, typed):
    namespace = {"__name__": "__main__"}
    exec(MODEL, namespace)
    assert example(project, f"args: [{typed}]").args == [to_wire(eval(typed, namespace))]


def test_a_class_that_only_an_example_names_is_in_the_stages(project):
    mechanism = load(project, HEAD + "    args: [Sum(total=3)]", MODEL)
    assert mechanism.examples[0].args == [{"$class Sum": {"total": 3}}]
    assert "class Sum" in mechanism.reference and "class Node" not in mechanism.reference


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        ("args: [1]\n    expected: (1, 2)", (1, 2)),
        ("args: [1]\n    expected: '(1, 2)'", "(1, 2)"),
        ("args: '(1,)'\n    expected: '{1, 2}'", {1, 2}),
        ("args: '(1,)'\n    expected: '1.50'", "1.50"),
        ("args: (1,)\n    expected: raised ValueError", "raised ValueError"),
    ],
)
def test_expected_in_quotes_is_python_only_beside_args_in_quotes(project, lines, meant):
    assert example(project, lines).expected == to_wire(meant)


@pytest.mark.parametrize("typed", ["\"Decimal('1.50')\"", "f(x)"])
def test_text_that_looks_like_a_call_is_warned_of(project, typed):
    mechanism = load(project, HEAD + f"    args: [{typed}]", MODEL)
    assert mechanism.examples[0].args == [typed.strip('"')]
    assert ["is read as text" in each.message for each in mechanism.warnings] == [True]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("[Decmal('1')]", "`Decmal` is neither a literal"),
        ("[Decimal('one')]", "is not a value"),
        ("[open('x', 'w')]", "`open` is neither a literal"),
        ("[!!python/object/apply:os.getcwd []]", "`getcwd` is neither a literal"),
        ("(1, 2", "close each bracket"),
        ("[Level.TOP]", "`Level.TOP` is not a member"),
        ("[Pair(1, 2, 3)]", "`Pair` takes (a, b=0)"),
        ("[Sum([1])]", "write Sum(total=...)"),
        ("[{1: a, 0x1: b}]", "the key 1 is repeated"),
        ("[2024-02-30]", "day is out of range"),
        ("[{[1]}]", "unhashable"),
    ],
)
def test_what_is_no_value_is_refused_with_its_cause(project, typed, message):
    [problem] = problems(project, HEAD + f"    args: {typed}\n", MODEL)
    assert problem.startswith("mechanism.yaml:8: ") and message in problem


TRICKY = [
    "((",
    "(",
    ")",
    "(a",
    "#.#",
    "~",
    "a #1",
    "a: b",
    "0.50",
    "007",
    "<<",
    "true",
    "no",
    "",
    " a",
    "=",
    "? a",
    "\n",
]
texts = (
    st.text(max_size=8) | st.text("([{,:-'\" \n#&*!|>a", max_size=5) | st.sampled_from(TRICKY) | st.just("word " * 30)
)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
json_values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)
LAYOUTS = [{}, {"allow_unicode": True, "width": 20}, {"default_flow_style": None}, {"default_flow_style": True}]
LAYOUTS += [{"default_style": '"'}, {"default_style": "|"}, {"canonical": True}, {"explicit_end": True, "indent": 4}]


def dumped_and_read(spec, layout):
    spec = dict.fromkeys(("title", "category", "contract", "relevance"), "x") | spec
    return validated(Document(yaml.dump(spec, sort_keys=False, **layout), "mechanism.yaml", Module("")), MechanismSpec)


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(LAYOUTS), texts.filter(str.strip), st.lists(json_values, max_size=3), json_values)
def test_what_pyyaml_writes_is_read_back(layout, text, args, expected):
    prose = dict.fromkeys(("title", "abstract", "root_cause", "repair"), "x")
    fault = prose | {"broken": {"replace": text, "with": text}, "draft": True}
    examples = [{"label": "x", "args": args, "expected": expected}, {"label": "y", "args": args}]
    read = dumped_and_read({"checks": 9, "examples": examples, "faults": {"f": fault}}, layout)
    assert json.dumps([each.model_dump(exclude_unset=True) for each in read.examples]) == json.dumps(examples)
    assert (read.faults["f"].broken.replace, read.faults["f"].broken.with_) == (text, text)


@pytest.mark.parametrize("text", ["None", "089", "1e999", "\u221214"])
def test_doubtful_text_that_pyyaml_leaves_unquoted_is_read_back(text):
    read = dumped_and_read({"examples": [{"label": "x", "args": (text,)}]}, {"allow_unicode": True})
    assert read.examples[0].args == [text]


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_python_values_that_pyyaml_writes_are_read_back(layout):
    args = [(1, (2,)), {3, "a"}, frozenset({1}), b"\xff", {1: 2, "1": 3, (0, 1): None}, float("-inf"), 1 - 2j]
    args += [Decimal("1.50"), Fraction(1, 3), date(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5), timedelta(1, 2)]
    args += [OrderedDict(b=1, a=2), Counter("aab"), range(3), "2024-01-02", "(("]
    read = dumped_and_read({"values": "python", "examples": [{"label": "x", "args": args}]}, layout)
    assert read.examples[0].args == to_wire(args)
