"""What running a function's examples teaches about it."""

import re
import textwrap
from contextlib import suppress

import pytest
from targets import targets_in

from authoring.generation.harvesting import writing
from authoring.generation.harvesting.converting import loaded, modelled
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.spec.workspace import SPEC_FILE


@pytest.fixture
def mechanism_of(tmp_path):
    def make(code):
        (path := tmp_path / "lib.py").write_text(textwrap.dedent(code))
        *_, target = targets_in(path)
        model = modelled(target)
        return loaded(
            "it", writing.code_files(target, model) | {SPEC_FILE: writing.spec_text(target, model, {})}, target
        )

    return make


def code(signature, text, example, output, body):
    return f'def {signature}:\n    """{text}\n\n    >>> {example}\n    {output}\n    """\n    {body}\n'


def valid(mechanism):
    return names_of(mechanism)["valid"]


def names_of(mechanism):
    namespace, model = {"source": mechanism.model}, re.sub(r"(?m)^from lib import \w+$", "", mechanism.model)
    exec(
        mechanism.program.files["lib.py"]
        + "\n"
        + re.sub(r"from lib import (\w+) as reference", r"reference = \1", model),
        namespace,
    )
    return namespace


@pytest.mark.parametrize(
    ("parts", "rules"),
    [
        (("f(xs)", "The ends.", "f([1, 2, 3])", "(1, 3)", "return xs[0], xs[-1]"), {"values": "python"}),
        (("f(xs)", "Each twice.", "list(f(range(2)))", "[0, 2]", "yield from (2 * x for x in xs)"), {}),
        (("f(xs)", "The odd ones.", "f([1, 2])", "{1}", "return {x for x in xs if x % 2}"), {"values": "python"}),
        (("f(*xs)", "The mean.", "f(1, 2)", "1.5", "return sum(xs) / len(xs)"), {}),
        (("f(xs)", "Sort them.", "x = [2, 1]; f(x); x", "[1, 2]", "xs.sort()"), {"observe": ("arguments",)}),
        (("f(xs)", "The largest.", "f([2, 1])", "2", "xs.sort(); return xs.pop()"), {}),
        (("f(xs)", "Take the last.", "x = [2, 1]; _ = f(x); x", "[2]", "return xs.pop()"), {"observe": ("arguments",)}),
        (("f(n, *, by=2)", "Scale it.", "f(2, by=3)", "6", "return n * by"), {"keywords": ("by",), "positional": 1}),
    ],
)
def test_results_are_compared_in_the_simplest_way_that_loses_nothing(mechanism_of, parts, rules):
    mechanism = mechanism_of(code(*parts))
    assert mechanism.convention == type(mechanism.convention)(**rules, rounding=True)
    assert f">>> {parts[2]}" in mechanism.contract


@pytest.mark.parametrize("between", ["", "n = abs(n)"], ids=["in a guard", "further in"])
def test_a_library_s_own_exceptions_are_checked(mechanism_of, between):
    body = f"if n < 0: raise ValueError\n    {between}\n    if n % 9 == 7: raise KeyError\n    return n + 1"
    mechanism = mechanism_of(code("f(n)", "The next. ValueError if negative.", "f(4)", "5", body))
    assert (mechanism.raises, mechanism.examples[-1].expected) == (("ValueError",), "raised ValueError")
    assert [valid(mechanism)(n) for n in (-1, 0)] == [True, True]
    assert "(7,)" in mechanism.model and "KeyError" in mechanism.contract


@pytest.mark.parametrize(("text", "is_open"), [("The longest.", True), ("The longest; the first of ties.", False)])
def test_ties_that_the_text_leaves_open_get_a_second_solution(mechanism_of, text, is_open):
    mechanism = mechanism_of(code("f(words)", text, "f(['a', 'bc'])", "'bc'", "return max(words, key=len)"))
    namespace = {}
    exec("".join(each.code for each in mechanism.right) or mechanism.reference, namespace)
    assert namespace["f"](["a", "b"]) == ("b" if is_open else "a")


def test_the_order_is_free_where_the_examples_sort_the_result(mechanism_of):
    mechanism = mechanism_of(
        code("f(n)", "Its divisors.", "sorted(f(4))", "[1, 2, 4]", "return [d for d in range(n, 0, -1) if n % d == 0]")
    )
    namespace = {}
    exec(mechanism.accept, namespace)
    assert [namespace["accept"]([2], actual, [2, 1]) for actual in ([1, 2], [1, 1], None)] == [True, False, False]


def test_annotations_stand_in_for_examples(mechanism_of):
    mechanism = mechanism_of(
        "def f(xs: list[int], x: int):\n    'Count those of sorted xs below x.'\n    return sum(y < x for y in xs)"
    )
    assert (valid(mechanism)([1, 5], 3), valid(mechanism)([5, 1], 3)) == (True, False)


def test_a_class_is_driven_through_the_methods_that_keep_its_insides_private(mechanism_of):
    mechanism = mechanism_of('''
        class _Node:
            pass

        class Tally:
            """Adds up what it is given.

            >>> tally = Tally(10)
            >>> tally.add(3), tally.add(9), tally.root() is None
            (3, 10, False)
            """
            def __init__(self, cap):
                self.cap, self.total = cap, 0
            def add(self, amount):
                self.total = min(self.cap, self.total + amount)
                return self.total
            def root(self):
                return _Node()
    ''')
    assert (mechanism.examples[0].args, mechanism.examples[0].expected) == ([[10], [["add", 3], ["add", 9]]], [3, 10])
    assert mechanism.convention.class_name == "Tally"


@pytest.mark.parametrize(
    ("example", "output", "body", "cause"),
    [
        ("f(2)", "5", "return n * 2", Cause.FAILS_TESTS),
        ("f(2)", "1", "SEEN.append(n); return len(SEEN)", Cause.STATEFUL),
        ("f(2)", "0", "return len([0] * 10**10)", Cause.RUNAWAY),
        ("f(2)", "0", "__import__('os')._exit(n)", Cause.RUNAWAY),
        ("f(lambda a, b: a)", "1", "return n(1, b=2)", Cause.UNCARRIABLE),
        ("f(2)", "4", "print(n * 2)", Cause.IMPURE),
        ("1", "1", "return n.real.size", Cause.NO_CALLS),
        ("f(2)", "2", "return n and n + len(__import__('os').environ.get('LC_TIME', ''))", Cause.IMPURE),
        ("f(2)", "0", "return n and int(__import__('random').random())", Cause.IMPURE),
        ("f(2) > 0", "True", "return n and __import__('datetime').date.today().year", Cause.IMPURE),
        ("f(7200)", "2", "return __import__('datetime').datetime.fromtimestamp(n).hour", Cause.IMPURE),
    ],
)
def test_what_running_it_rules_out(mechanism_of, example, output, body, cause):
    with pytest.raises(Unfit) as caught:
        mechanism_of("SEEN = []\n" + code("f(n)", "Does a thing.", example, output, body))
    assert caught.value.skip.cause is cause


def test_a_library_s_inputs_reach_its_settings_branches_and_patterns(mechanism_of):
    body = "return 'none' if text is None else separator.join(re.split('[ &]', text))[:limit or None]"
    mechanism = mechanism_of(
        "import re\n" + code("f(text, separator='-', limit=0)", "A slug.", "f('a bc')", "'a-bc'", body)
    )
    assert valid(mechanism)("a&b", "_", 1) and "must stay as it is" in mechanism.contract


def test_a_check_goes_on_with_an_instance_that_it_could_not_hold(mechanism_of):
    mechanism = mechanism_of('''
        class Ring:
            """Holds a number.

            >>> Ring(2).doubled().read()
            4
            """
            def __init__(self, n):
                self._n, self._next = n, self
            def read(self):
                return self._n
            def doubled(self):
                return Ring(2 * self._n)
    ''')
    assert list(names_of(mechanism)["methods"]) == ["read", "=doubled"]


def test_a_built_in_function_stands_in_for_one_that_a_test_passes(mechanism_of):
    examples = "f([3, -1, -5])\n    -5\n    >>> f([1, 2], lambda x: -x)"
    mechanism = mechanism_of(code("f(xs, key=None)", "The least.", examples, "2", "return min(xs, key=key)"))
    assert valid(mechanism)([3, -5], abs) and ([3, -1, -5], abs) in names_of(mechanism)["recorded"]


def test_what_only_an_uncarriable_test_checks_is_not_left_open(mechanism_of):
    examples, body = "f(2)\n    3\n    >>> f(2, twice=True)", "return n + 1 + len(options)"
    with pytest.raises(Unfit) as caught:
        mechanism_of(code("f(n, *rest, **options)", "The next.", examples, "4", body))
    assert caught.value.skip.cause is Cause.UNCARRIABLE


def test_further_keywords_are_one_more_argument(mechanism_of):
    examples, body = "f(2)\n    3\n    >>> f(7, step=2)", "return n + options.get('step', 1)"
    mechanism = mechanism_of(code("f(n, **options)", "The next.", examples, "9", body))
    assert valid(mechanism)(2) and valid(mechanism)(2, {"step": 3})
    assert mechanism.convention.show_call([7, {"step": 2}]) == "solve(7, step=2)"


def test_a_call_with_a_function_still_shows_the_other_arguments(mechanism_of):
    example, body = "f(lambda x: x > 1, [0, 3, 1])", "return [x for x in xs if test(x)]"
    mechanism = mechanism_of(code("f(test, xs)", "Those that pass.", example, "[3]", body))
    assert valid(mechanism)(bool, [0, 3, 1]) and all(each.expected != [3] for each in mechanism.examples)


@pytest.mark.parametrize(
    ("text", "example", "body", "kept", "free"),
    [
        ("Shout.", "'ab'", "x.upper()", ["", "\u00e9 x", "a" * 300], [None, 3]),
        ("Shout. `x` must be a string.", "'ab'", "x.upper()", ["\u00e9"], [3]),
        ("Shout. `x` is assumed to be a name.", "'ab'", "x.upper()", ["ab"], ["\u00e9", "a" * 300]),
        ("The minutes.", "'10:30'", "int(x[:2]) * 60 + int(x[3:])", ["11:15"], ["1 :2", "1099"]),
        ("Twice as much.", "3", "2 * x", [0, 10**9], [-1, 1.5]),
        ("Twice as much.", "2.5", "2 * x", [-1.25, 3, 0.000001], [1e-9, 1e20]),
        ("Twice as much.", "[1.0, 2.0, 3.0, 4.0, 7.0]", "sum(x) * 2", [[50.0]], [[1.5]]),
        ("A score out of 100, doubled.", "30", "2 * x", [0, 100], [101]),
        ("Shout a string of letters.", "'ab'", "x.upper()", ["xyz"], ["a\n", "a b"]),
        ("The parts, which are separated by single spaces.", "'a b'", "x.split()", ["c d e"], ["a\tb"]),
        ("The sum. `x` must be short.", "[1, 2]", "sum(x)", [[1, 2]], [[True], (1, 2)]),
        ("Its size.", "3", "abs(x)", [-(10**9)], [1.5]),
        ("Twice as much, for 2 <= x <= 50.", "3", "2 * x", [2, 50], [1, 51]),
        ("The items, backwards.", "[1, 2]", "x[::-1]", [[None, "a", [1]], []], ["ab"]),
        ("The numbers, backwards.", "[1, 2]", "x[::-1]", [[10**6] * 50], [[None]]),
        ("The middle of a sorted list.", "[1, 2, 5]", "x[len(x) // 2]", [[0, 99, 10**6]], [[3, 1, 2]]),
    ],
)
def test_behaviour_must_be_kept_as_far_as_the_text_allows(mechanism_of, text, example, body, kept, free):
    output = repr(eval(body, {"x": eval(example)}))
    names = names_of(mechanism_of(code("f(x)", text, f"f({example})", output, f"return {body}")))

    def must_preserve(value):
        with suppress(TypeError, ValueError):
            return names["must_preserve"](value)

    assert [each for each in kept + free if must_preserve(each)] == kept


def test_a_library_s_own_time_zone_is_drawn(mechanism_of):
    zone = "from datetime import *\nclass Ship(tzinfo):\n    def utcoffset(self, moment): return timedelta(hours=2)\n"
    example = "f(datetime(2020, 1, 2, 3, tzinfo=Ship()))"
    mechanism = mechanism_of(
        zone + code("f(at)", "The hour in UTC.", example, "1", "return (at - at.utcoffset()).hour")
    )
    names = names_of(mechanism)
    assert names["valid"](names["datetime"](2020, 5, 6, 7, tzinfo=names["Ship"]()))


def test_an_unset_switch_is_configuration_and_a_returned_error_is_known_by_its_class(mechanism_of):
    error = "import os\nclass Odd(Exception):\n    def __bool__(self): return False\n"
    body = "return not (n % 2 or os.getenv('LIB_STRICT')) or Odd(f, n)"
    examples = "f(2)\n    True\n    >>> bool(f(3))"
    mechanism = mechanism_of(error + code("f(n)", "Check whether it is even.", examples, "False", body))
    assert [each.expected for each in mechanism.examples] == [True, {"$class Odd": {"truth": False}}]
    assert not mechanism.accept


def test_a_result_is_tried_as_an_argument(mechanism_of):
    mechanism = mechanism_of(code("f(t)", "Round up to a minute.", "f(100.5)", "120.0", "return -(-t // 60) * 60"))
    assert "(120.0,)" in mechanism.model


def test_a_class_s_interface_has_properties_operators_and_static_methods(mechanism_of):
    mechanism = mechanism_of('''
        import time

        class Span:
            """From a start to an end.

            >>> Span.parse("1-4").length, Span(2, 3).start
            (3, 2)
            """
            def __init__(self, start, end):
                self.start, self.end = start, end
            @classmethod
            def parse(cls, text):
                return cls(*map(int, text.split("-")))
            @property
            def length(self):
                return self.end - self.start
            def __lt__(self, other):
                return self.start < other.start
            def __iter__(self):
                return iter(range(self.start, self.end))
            def age(self):
                return time.time() - self.end
    ''')
    used = re.findall(r"`(\w+)`", mechanism.contract.partition("A check")[2])
    assert sorted(used) == ["__iter__", "__lt__", "length", "parse", "start"]


@pytest.mark.parametrize(("header", "access"), [("# SPDX-License-Identifier: MIT\n", "open"), ("", "members")])
def test_an_open_licence_opens_the_repairs(mechanism_of, header, access):
    assert mechanism_of(header + code("f(n)", "The next.", "f(4)", "5", "return n + 1")).repair_access == access


def test_a_refused_call_of_another_type_is_a_check_but_is_never_drawn(mechanism_of):
    body = "if not isinstance(n, int): raise TypeError\n    return n + 1"
    text = code(
        "f(n)", "The next.", "f(4)\n    5\n    >>> f(None)", "Traceback (most recent call last):\n    TypeError", body
    )
    namespace = names_of(mechanism_of(text))
    assert (None,) in namespace["recorded"] and "recorded[:" in namespace["source"]


@pytest.mark.parametrize(
    "example", ["f(2)", "f(2)  # returns 4", "f(2) > 1  # a large one", "bool(f(2)) # returns true"]
)
def test_an_example_may_give_its_result_in_a_comment_or_not_at_all(mechanism_of, example):
    assert mechanism_of(code("f(n)", "The double.", example, "", "return 2 * n")).examples[0].expected == 4


def test_a_result_in_a_comment_binds(mechanism_of):
    with pytest.raises(Unfit, match="gives 4, not 5"):
        mechanism_of(code("f(n)", "The double.", "f(2)  # returns 5", "", "return 2 * n"))


@pytest.mark.parametrize(
    ("signature", "text", "example", "body", "inside", "outside"),
    [
        ("f(a, b)", "The gap. `a` must not exceed `b`.", "f(2, 7)", "b - a", (2, 5), (7, 2)),
        ("f(a, b)", "Zip two equal-length strings.", "f('ab', 'ba')", "a + b", ("aa", "bb"), ("", "ab")),
        (
            "f(a)",
            "The middle. Don't pass a list of even length.",
            "f([3, 1, 2])",
            "a[len(a) // 2]",
            ([3, 1, 2],),
            ([],),
        ),
        (
            "f(a, b)",
            "Split.\n\n    :param b: a single character",
            "f('a,b', ',')",
            "a.split(b)",
            ("a,a", ","),
            ("a,a", ",,"),
        ),
        (
            "f(a, b)",
            "Pick keys b, each of which is in a.",
            "f({'x': 1}, ['x'])",
            "[*map(a.get, b)]",
            ({"x": 1}, ["x"]),
            ({}, ["x"]),
        ),
    ],
)
def test_a_precondition_in_any_words_keeps_inputs_near_the_examples(
    mechanism_of, signature, text, example, body, inside, outside
):
    output = repr(eval(f"(lambda {signature[2:-1]}: {body}){example[1:]}"))
    names = names_of(mechanism_of(code(signature, text, example, output, f"return {body}")))
    for judge in (names["valid"], names["must_preserve"]):
        assert judge(*inside) and not judge(*outside)
