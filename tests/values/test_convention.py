import itertools
import json
import re
import sys

import pytest
from sample_values import CLASSES, EXPRESSIONS, program
from support import REPOSITORY

from authoring import runtime
from authoring.sandbox.choosing import available_sandbox
from authoring.sandbox.programs import call_each
from authoring.source.module import Module
from authoring.spec.python_values import wire_of
from authoring.values.convention import Convention, Uncarriable
from authoring.values.showing import as_python

PYTHON = Convention(values="python")
NAMES = program()


def parse_value(text):
    return wire_of(text, Module(""))


def wire(expression):
    return PYTHON.encode(eval(expression, NAMES))


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_value_comes_back_with_its_type_and_is_shown_as_python(expression):
    stored = json.loads(json.dumps(wire(expression), ensure_ascii=False, allow_nan=False).encode())
    value = PYTHON.decode(stored, NAMES)
    assert type(value) is type(eval(expression, NAMES))
    assert PYTHON.encode(value) == wire(PYTHON.show(stored)) == stored
    assert PYTHON.equal(PYTHON.encode(PYTHON.decode(stored, {})), stored)


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_the_exact_spelling_is_read_back_without_the_classes(expression):
    assert json.dumps(parse_value(as_python(wire(expression), exact=True))) == json.dumps(wire(expression))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("decimal.Decimal('1.5')", "Decimal('1.5')"),
        ("datetime.datetime(2024, 1, 2, tzinfo=datetime.timezone.utc)", "datetime(2024, 1, 2, tzinfo=UTC)"),
        ("[-math.inf, 2 ** 64 - 1, 1 + 2j, 'ab' * 2, list(range(2))]", "[-1e999, 2**64 - 1, 1 + 2j, 'abab', [0, 1]]"),
    ],
)
def test_a_value_may_be_typed_in_the_usual_ways(typed, meant):
    assert parse_value(typed) == wire(meant)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[open('x')]", "`open` is neither"),
        ("(1).__class__", "is neither"),
        ("{[1]}", "unhashable"),
        ("date(2024, 13, 1)", "month must be"),
        ("Decimal('x')", "no number"),
        ("[date]", "a class"),
        ("(1,", "not a Python expression"),
        *((each, "too large") for each in ("9**9**9", "[0] * 10**9", "bytes(10**10)", "set(range(10**10))")),
        ("Fraction('1e999999999')", "too large"),
    ],
)
def test_what_is_no_value_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_value(typed)


def test_a_subclass_keeps_its_base_and_its_attributes():
    trie = NAMES["Trie"](list, {"a": [1]})
    trie.depth = 2
    copy = PYTHON.decode(PYTHON.encode(trie), NAMES)
    assert (type(copy), copy.depth, copy["a"], copy["b"]) == (type(trie), 2, [1], [])


@pytest.mark.parametrize("odd", [{"$class a b\x1b": {"c d": 1}}, {"$enum Color": "x); y"}, {"$defaultdict f()": []}])
def test_a_candidates_names_are_shown_as_text(odd):
    shown = PYTHON.show(odd)
    assert shown.isprintable()
    assert PYTHON.equal(parse_value(shown), odd)


def test_equality_agrees_with_python():
    expressions = [
        *("1", "1.0", "Decimal('1.00')", "Fraction(1)", "1+0j", "Level.LOW", "0.1", "Decimal('0.1')", "Color.RED"),
        *("Color.BLUE", "[1, 2]", "(1, 2)", "Point(1, 2)", "Pair(1, 2.0)", "Stack([1, 2])", "deque([1, 2])"),
        *("UserList([1, 2])", "{1, 2}", "frozenset({2.0, 1})", "{1: 0, 2: 0}.keys()", "range(1, 3)", "range(1, 3, 1)"),
        *("{'a': 1, 'b': 2}", "OrderedDict(a=1, b=2)", "OrderedDict(b=2, a=1)", "Counter(a=1, b=2)", "{}", "[]"),
        *("Counter(a=1, b=2, c=0)", "defaultdict(int, b=2, a=1)", "ChainMap({'a': 1}, {'a': 0, 'b': 2})", "None"),
        *("b'a'", "bytearray(b'a')", "'a'", "UserString('a')", "date(2024, 1, 2)", "datetime(2024, 1, 2)"),
        *("datetime(2024, 1, 2, tzinfo=UTC)", "datetime(2024, 1, 2, 1, tzinfo=ZoneInfo('Europe/Paris'))"),
        *("Money(1)", "Money(1.0)", "Money(2)", "{'amount': 1, 'currency': 'EUR'}", "{(1, 2): 3}", "{Point(1, 2): 3}"),
        *("2 ** 20000", "2 ** 20000 + 1", "float('inf')", "Decimal('Infinity')"),
    ]
    values = {each: eval(each, NAMES) for each in expressions}
    for first, second in itertools.product(expressions, repeat=2):
        assert PYTHON.equal(wire(first), wire(second)) == (values[first] == values[second]), (first, second)


@pytest.mark.parametrize(
    ("first", "second", "tolerance", "same"),
    [
        ("True", "1", None, False),
        ("{True: 0}", "{1: 0}", None, False),
        ("(False,)", "(Decimal(0),)", None, False),
        ("{float('nan')}", "{Decimal('NaN')}", None, True),
        ("iter((1, 2))", "[1, 2]", None, True),
        ("Node(1, Node(2))", "Node(1, Node(2))", None, True),
        ("Agreeable()", "1", None, False),
        ("type('Sly', (int,), {'__eq__': lambda a, b: True})(2)", "1", None, False),
        ("type('Point', (), {'x': 1, 'y': 2})()", "Point(1, 2)", None, False),
        ("{'a': (0.1 + 0.2, Node(1e-12))}", "{'a': (0.3, Node(0))}", 1e-9, True),
        ("{1.0, 1.19}", "{1.1, 0.95}", 0.1, True),
        ("{1.0, 1.01}", "{1.0, 2.0}", 0.1, False),
        ("10 ** 20 + 1", "10 ** 20", 1e-9, False),
        ("10 ** 400", "1e308", 1e-9, False),
        ("True", "1.0", 1e-9, False),
    ],
)
def test_where_equality_departs_from_python(first, second, tolerance, same):
    convention = Convention(values="python", tolerance=tolerance)
    assert convention.equal(wire(first), wire(second)) == convention.equal(wire(second), wire(first)) == same


@pytest.mark.parametrize(
    "malformed",
    [{"$tuple": "ab"}, {"$set": [[1]]}, {"$Decimal": "x"}, {"$Fraction": [1, 0]}, {"$eval": "1"}, {"$class Node": 1}],
)
def test_what_is_no_wire_form_is_refused_and_equals_nothing(malformed):
    with pytest.raises(ValueError, match="not a wire form"):
        PYTHON.decode(malformed, NAMES)
    assert not any(PYTHON.equal(malformed, wire(each)) for each in EXPRESSIONS)
    assert PYTHON.show(malformed)


def test_a_value_that_cannot_be_carried_is_named():
    cycle, shared = [], [1]
    cycle += [cycle, cycle]
    assert PYTHON.encode([shared, shared]) == [[1], [1]]
    for _ in range(60):
        shared = [shared, shared]
    named = {"a cycle": cycle, "a function": print, "a file": sys.__stdin__, "parts": shared, "`object`": object()}
    for name, value in named.items():
        with pytest.raises(Uncarriable, match=name):
            PYTHON.encode({"key": value})


@pytest.mark.parametrize(
    "body", ["(1, iter([2]))", "{1: 2}", "1e999", "'raised X'", "'raised X: y'", "1 / 0", "(1 / 0 for _ in 'a')", "len"]
)
def test_the_plain_convention_is_the_runtime_of_format_1(body):
    function = eval(f"lambda: {body}")
    assert Convention().outcome(function, [], {}) == runtime.outcome(function, [])


def test_arguments_and_messages_are_observed():
    convention = Convention(observe=("arguments", "messages"))
    assert convention.outcome(sorted, [[2, 1]], {}) == [1, 2]
    changed = convention.outcome(list.sort, [[2, 1]], {})
    assert changed == {"$changed": {"result": None, "arguments": [[1, 2]]}}
    assert not convention.equal(convention.outcome(lambda _: changed, [[2, 1]], {}), changed)
    raised = convention.outcome(lambda items: int(items.pop()), [["x"]], {})
    assert convention.split(raised) == ("raised ValueError: invalid literal for int() with base 10: 'x'", [[]])
    assert convention.meets(raised, "raised ValueError")
    assert convention.outcome(str, ["raised X: y"], {}) == "returned the text raised X: y"


def test_keyword_only_arguments_are_passed_by_name():
    convention = Convention(positional=1, keywords=("key", "reverse"))
    assert convention.outcome(sorted, [[1, 2], None, True], {}) == [2, 1]
    assert convention.show_call([[1, 2], None]) == "solve([1, 2], key=None)"
    assert Convention.from_json(convention.to_json()) == convention


LOG = """
class EventLog:
    def __init__(self, room):
        self.share, self.events = 1 / room, []
    def add(self, event, *, times=1):
        self.events += [event] * times
        return self
    def all(self):
        return self.events
    def last(self):
        return self.events[-1]
    def quit(self):
        raise SystemExit
"""


def test_a_class_is_driven_and_each_result_is_taken_at_its_call():
    convention = Convention(class_name="EventLog", method_keywords=(("add", 1, ("times",)),))
    cls, seen = program(LOG)["EventLog"], []
    args = [[1], [["last"], ["all"], ["add", "a", 2], ["all"]]]
    assert convention.outcome(cls, args, {}, seen.append) == ["raised IndexError", [], "returned self", ["a", "a"]]
    assert convention.outcome(cls, [[0], [["all"]]], {}, seen.append) == "raised ZeroDivisionError"
    assert convention.outcome(cls, [[1], [["quit"], ["all"]]], {}, seen.append) == "raised SystemExit"
    assert list(map(type, seen)) == [IndexError, ZeroDivisionError, SystemExit]
    assert convention.show_call(args).split("\n")[::3] == ["event_log = EventLog(1)", "event_log.add('a', times=2)"]


def test_a_candidate_needs_no_class_and_may_have_its_own():
    args = [json.dumps([wire("Node(1, Node(Decimal(2)))")])]
    own = "from typing import NamedTuple\nclass Node(NamedTuple):\n    left: object\n    value: int\n"
    for source in ("", own, CLASSES.replace("Node", "Node_")):
        source += "def solve(node): return node.left"
        results = call_each(source, args, convention=PYTHON, sandbox=available_sandbox())
        assert PYTHON.equal(results.values[0], wire("Node(Decimal(2))"))


def test_a_set_is_written_alike_under_any_hash_seed():
    source = "def solve(): return {frozenset('abc'), frozenset('xy'), *'defgh', ('i', 1)}"
    assert len({json.dumps(call_each(source, ["[]"], convention=PYTHON, hash_seed=n).values) for n in (0, 1)}) == 1


@pytest.mark.parametrize("convention", [Convention(), PYTHON])
def test_no_call_sees_the_state_that_the_last_one_left(convention):
    source = """
import decimal, random
decimal.getcontext().prec = 5
def solve():
    decimal.getcontext().prec += 1
    return [decimal.getcontext().prec, random.random()]
"""
    first, second = call_each(source, ["[]", "[]"], convention=convention).values
    assert first == second
    assert first[0] == 6


@pytest.mark.parametrize("convention", [Convention(), PYTHON])
def test_an_accept_that_raises_is_reported_unless_the_shape_is_wrong(convention):
    source = "def accept(args, actual, expected): return args[actual[0]] == args[expected[0]]"
    triples = [json.dumps([[7, 7], actual, [0]]) for actual in ([1], None, [], ["a"], [2], "raised KeyError")]
    decisions = call_each(source, triples, entry="accept", convention=convention).values
    assert decisions == [True, False, False, False, "raised IndexError: list index out of range", False]


def test_the_step_guard_ends_a_sequence_of_calls():
    source = "class Spinner:\n    def spin(self):\n        while True:\n            pass"
    results = call_each(source, ['[[], [["spin"]]]'], steps=1000, convention=Convention(class_name="Spinner"))
    assert results.values == ["did not return"]


def test_the_documented_wire_forms_are_the_real_ones():
    page = (REPOSITORY / "docs/python-values.md").read_text("utf-8")
    cells = re.findall(r'(?m)^\| (`.+?`) \| (`\{"\$.+) \|$', page)
    rows = [pair for left, right in cells for pair in zip(re.findall("`(.+?)`", left), re.findall(r"`(\{.+?)`", right))]
    rows = [(python, stored) for python, stored in rows if "numpy" not in python]  # which may be missing
    assert len(rows) > 20
    assert [wire(python) for python, _ in rows] == [json.loads(stored) for _, stored in rows]
