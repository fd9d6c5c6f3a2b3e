"""What `valid` accepts and `inputs` draws, given some calls and a description."""

import ast
import datetime
from collections import Counter, deque
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.domain import Parameter, infer_domain
from authoring.generation.inference.rendering import function_inputs
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import Provider


def inferred(names, calls, text="", code="", caution=Caution.WIDE):
    function = ast.parse(code).body[0] if code else None
    clues = Clues("f", text, code, function, caution=caution)
    namespace = {}
    exec(function_inputs(infer_domain([Parameter(name) for name in names.split()], calls, clues)), namespace)
    return namespace


def draws(namespace, count=25):
    provider, found = Provider(Random(0), Constants()), []
    hypothesis_adapter.prepare()
    for _ in range(count):
        with suppress(hypothesis_adapter.Rejected):
            found.append(hypothesis_adapter.draw(namespace["inputs"], provider.afresh()).value)
    return found


def accepts(namespace, args):
    try:
        return bool(namespace["valid"](*args))
    except (ValueError, LookupError):
        return False


# parameters, calls, description, calls that are also allowed, calls that are not
CASES = {
    "sign": ("n", [[12], [30]], "", [[2], [45]], [[0], [-3], [10**9]]),
    "non-negative": ("n", [[12]], "Takes a non-negative number.", [[0]], [[-1]]),
    "stated range": ("n", [[19], [426]], "1 <= n <= 1000", [[1], [1000]], [[0], [1001]]),
    "mentioned ceiling": ("x base", [[80, 3], [50, 7]], "Bases are less than 10.", [[80, 9]], [[80, 10]]),
    "digits": ("digits", [[[1, 2, 9]]], "A number as a list of digits.", [[[9, 9]]], [[[1, 10]], [[]]]),
    "sorted by the text": ("xs x", [[[1, 4, 6], 4]], "Search sorted xs.", [[[2, 3], 7]], [[[3, 2], 3]]),
    "sorted by chance": ("xs", [[[1, 4, 6]]], "The largest of xs.", [[[3, 2, 2]]], [[[1] * 99]]),
    "sorted result": ("xs", [[[1, 4, 6]]], "Double each; the result is sorted.", [[[3, 2]]], [[[]]]),
    "sorted throughout": ("xs", [[[1, n, 9]] for n in (2, 3, 4)] + [[[2, 5]]], "", [[[1, 2]]], [[[2, 1]]]),
    "one type each": ("xs", [[[3, 1]], [["b", "a"]]], "", [[[2, 2]], [["c", "a"]]], [[[1, "a"]]]),
    "index": ("xs i", [[[5, 6, 7], 0], [[8, 9], 1]], "The item at index i.", [[[5] * 6, 5]], [[[5, 6], 2], [[5], -1]]),
    "size": ("xs n", [[[5, 6, 7], 3]], "", [[[5, 5], 2]], [[[5, 6], 1]]),
    "key": ("ages who", [[{"al": 3, "bo": 4}, "al"]], "", [[{"cy": 2, "a": 3}, "a"]], [[{"c": 2, "a": 3}, "b"]]),
    "equal lengths": (
        "a b",
        [[[1, 2], [3, 4]]],
        "Both have the same length.",
        [[[1, 2, 3], [2, 2, 2]]],
        [[[1, 2, 3], [2, 3]]],
    ),
    "order": ("low high", [[2, 9]], "", [[3, 4]], [[4, 3]]),
    "matrix": ("m", [[[[1, 2, 3], [4, 5, 6]]]], "Transpose a matrix.", [[[[1, 2], [2, 1]]]], [[[[1, 2], [3]]]]),
    "once each": (
        "m",
        [[[[1, 3], [4, 2]]]],
        "A grid with each exactly once.",
        [[[[4, 3], [2, 1]]]],
        [[[[1]]], [[[1, 1], [2, 3]]]],
    ),
    "intervals": (
        "spans",
        [[[[1, 4], [2, 8]]]],
        "Merge intervals.",
        [[[[2, 3], [3, 5]]]],
        [[[[1, 2], [3, 2]]], [[[1, 2, 3], [4, 5]]]],
    ),
    "graph": (
        "g",
        [[{"a": ["b"], "b": []}]],
        "Order an acyclic graph.",
        [[{"c": []}]],
        [[{"a": ["a"]}], [{"a": ["b"]}]],
    ),
    "clock": ("t", [["09:30"], ["17:05"]], "", [["23:59"]], [["24:00"], ["9:30"], ["09:60"], ["0930"]]),
    "words": ("s", [["the cat sat"]], "", [["a dog"]], [["a  dog"], [" a"], ["\u00e9"]]),
    "brackets": ("s", [["(()())"], ["()"]], "The depth.", [["((()))"]], [["(()"], [")("]]),
    "layout": ("s", [["3[a]"]], "Decode it.", [["7[z]"]], [["[a]3"], ["3a"]]),
    "binary": ("a", [["11"]], "A binary string.", [["100"]], [["12"]]),
    "roman": ("s", [["XIV"], ["MC"]], "Read a Roman numeral.", [["CDIX"]], [["IIII"], [""]]),
    "places": ("x", [[2.5], [0.25]], "", [[1.75]], [[1.001], [-1.0]]),
    "whole floats": ("x", [[float(n)] for n in (1, 2, 4, 6, 7)], "", [[3.0]], [[3.7]]),
    "whole fractions": ("x", [[Fraction(n)] for n in (1, 2, 4, 6, 7)], "", [[Fraction(3)]], [[Fraction(7, 2)]]),
    "whole decimals": ("x", [[Decimal(2)], [Decimal(7)]], "", [[Decimal(3)]], [[Decimal("3.7")]]),
    "huge": ("n", [[7], [10**320]], "", [[10**100]], [[-1]]),
    "names": ("xs", [[["sally", "Dylan", "Diana"]]], "", [[["Al", "bo"]]], [[["AL", "bo"]]]),
    "builtin names": ("list len", [[[4, 5], 2]], "", [[[4, 4, 5], 3]], [[[4, 4], 3]]),
}


@pytest.mark.parametrize(("names", "calls", "text", "allowed", "refused"), CASES.values(), ids=CASES)
def test_valid_keeps_to_what_the_calls_and_the_text_support(names, calls, text, allowed, refused):
    namespace = inferred(names, calls, text)
    assert [args for args in (*calls, *allowed) if not accepts(namespace, args)] == []
    assert [args for args in refused if accepts(namespace, args)] == []
    assert len(set(map(repr, draws(namespace)))) > 3


def test_guards_give_the_exact_edges():
    code = "def f(n, k):\n    if n < 0 or k > n:\n        raise ValueError\n    assert k >= 0"
    namespace = inferred("n k", [[8, 2]], code=code)
    assert [accepts(namespace, args) for args in ([0, 0], [5, 5], [5, 6], [-1, -1])] == [True, True, False, False]


def test_a_string_that_the_code_looks_up_is_one_of_the_described_options():
    code = "def f(unit):\n    return {'kg': 1000, 'lb': 454, 'secret': 1}[unit]"
    namespace = inferred("unit", [["kg"]], "Grams in a kg or a lb.", code)
    assert [accepts(namespace, [unit]) for unit in ("kg", "lb", "secret", "g")] == [True, True, False, False]


def any_value(random, depth=0):
    scalars = [
        lambda: random.randint(-9, 400),
        lambda: random.choice([0.5, -2.25, 1e-9, 1e12, 1 / 3, float("inf")]),
        lambda: "".join(random.choices("ab Z09-:/.,()[]'\"\\\n{}\u00e9^", k=random.randrange(6))),
        lambda: random.choice([None, True, b"\x00a", Decimal("1.50"), Fraction(1, 3), 2j, 10**30]),
        lambda: random.choice([datetime.date(2024, 2, 29), datetime.time(9), datetime.timedelta(-1, 5)]),
    ]
    if depth > 2 or random.random() < 0.4:
        return random.choice(scalars)()
    hashable = random.choice(scalars)
    keys = [hashable() for _ in range(random.randrange(4))]
    items = [any_value(random, depth + 1) for _ in keys]
    return random.choice([items, keys, tuple(items), deque(keys), set(keys), dict(zip(keys, items)), Counter(keys)])


@pytest.mark.parametrize("seed", range(40))
def test_any_calls_are_valid_and_can_be_drawn_from(seed):
    random = Random(seed)
    calls = [[any_value(random), any_value(random)] for _ in range(random.randint(1, 4))]
    text = random.choice(["", "A sorted matrix of unique nodes.", "Parse the hex format of a graph, twice."])
    namespace = inferred("a b", calls, text, caution=random.choice(list(Caution)))
    assert all(namespace["valid"](*call) for call in calls)
    assert all(len(args) == 2 for args in draws(namespace, 8))


def test_numpy_s_arrays_are_drawn_with_the_types_and_dimensions_that_were_seen():
    np = pytest.importorskip("numpy")
    seen = [np.array([1.5, 2.5]), np.array([[1, 2], [3, 4]]), np.int64(3)]
    drawn = [value for [value] in draws(inferred("a", [[each] for each in seen]))]
    assert {(each.dtype, each.ndim) for each in drawn} == {(each.dtype, each.ndim) for each in seen}
    assert len({repr(each) for each in drawn}) > 10


def test_a_variadic_parameter_that_no_call_fills_stays_empty():
    namespace = {}
    exec(
        function_inputs(infer_domain([Parameter("n"), Parameter("rest", is_variadic=True)], [[3, []]], Clues())),
        namespace,
    )
    assert (namespace["valid"](4), namespace["valid"](4, 5)) == (True, False)


def test_a_stray_example_does_not_outweigh_a_stated_order():
    namespace = inferred("xs", [[[1, 2, 3]], [[2, 5, 8, 9]], [[3, 2, 4]]], "Look in a sorted array.")
    assert [accepts(namespace, [xs]) for xs in ([2, 4], [4, 2])] == [True, False]


def test_a_decimal_with_all_its_digits_does_not_stop_larger_ones_being_drawn():
    calls = [(Decimal(-900_000_000),), (Decimal(-277) / 3,)]
    namespace = inferred("payment", calls)
    found = draws(namespace)
    assert len(found) > 20 and all(namespace["valid"](*args) for args in [*calls, *found])


@pytest.mark.parametrize(
    ("text", "is_library", "is_free"),
    [
        ("Make a slug.", True, True),
        ("Make a slug of a word of only letters.", True, False),
        ("Make a slug.", False, False),
    ],
)
def test_a_librarys_text_may_have_any_character_that_its_description_allows(text, is_library, is_free):
    calls = [("hello",), ("Quickly",), ("brown",)]
    clues, namespace = Clues("f", text, "", None, is_library=is_library), {}
    exec(function_inputs(infer_domain([Parameter("word")], calls, clues)), namespace)
    assert accepts(namespace, ("a.b+1",)) == is_free
