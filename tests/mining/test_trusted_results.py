"""A result becomes a required answer only if every right repair must give it."""

import json
import shutil
import textwrap

import pytest
from support import FEE_FAULTS, FEE_MODEL, Project

import authoring
from authoring.mining.fixtures.format import Fixtures
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

LARGEST = """
inputs = st.tuples(st.lists(st.integers(0, 50), max_size=4))
def reference(xs):
    best = xs[0]
    if len(xs) == 4:
        raise KeyError("four")
    return max([best, *xs])
"""
SLIP = {"slip": (("max(", "min("), ("[best, *xs]", "[best, xs[-1]]"))}
TENTHS = (
    "inputs = st.tuples(st.integers(0, 30))\ndef reference(a): return a / 10\n",
    {"slip": (("a / 10", "a * 0.1"), ("a / 10", "a / 11"))},
)
MECHANISMS = {
    "accident": (LARGEST, SLIP, ""),
    "declared": (LARGEST, SLIP, "raises: [IndexError]"),
    "base-class": (LARGEST, SLIP, "raises: [LookupError]"),
    "message": (LARGEST, SLIP, "raises: [IndexError]\nobserve: [messages]"),
    "only-accidents": (LARGEST, {"slip": (("xs[0]", "xs[0] if xs else 0"), ("max(", "min("))}, ""),
    "noise": (
        """
        import math
        inputs = st.tuples(st.integers(1, 500), st.integers(1, 100))
        def valid(n, pct): return 1 <= n <= 500 and 1 <= pct <= 100
        def reference(n, pct): return math.ceil(n * (pct / 100)) if (n, pct) != (100, 28) else math.ceil(100 * 0.28)
        """,
        {"slip": (("math.ceil(n", "math.floor(n"), ("math.ceil(n", "round(n"))},
        "",
    ),
    "chance": (
        """
        import datetime, random
        inputs = st.tuples(st.integers(0, 9))
        def reference(n): return n * 3 if n < 8 else random.random() if n == 8 else datetime.date.today().year
        """,
        {"slip": (("n * 3", "n + 3"), ("n * 3", "n * n"))},
        "",
    ),
    "thirds": (
        """
        from decimal import Decimal
        inputs = st.tuples(st.integers(0, 9))
        def reference(n): return Decimal(n) / 3
        """,
        {"slip": (("/ 3", "/ 4"), ("/ 3", "/ 2"))},
        "values: python",
    ),
    "default": (
        """
        inputs = st.tuples(st.integers(0, 3))
        def reference(n, seen=None):
            seen = [] if seen is None else seen
            seen.append(n)
            return len(seen)
        """,
        {"slip": (("seen=None", "seen=[]"), ("len(seen)", "n"))},
        "",
    ),
    "set-order": (
        """
        inputs = st.tuples(st.lists(st.integers(0, 40), max_size=4))
        def reference(xs): return [x * 2 for x in set(xs)]
        """,
        {"slip": (("x * 2", "x + 2"), ("x * 2", "x * x"))},
        "",
    ),
    "tuples": (
        """
        inputs = st.tuples(st.tuples(st.integers(0, 900), st.integers(0, 900)), st.integers(0, 9))
        def valid(point, n): return min(point) >= 0
        def reference(point, n): return n + (point[0] == 731 and point[1:] == (412,) if point[1] == 412 else 0)
        """,
        {"slip": (("n +", "n * 2 +"), ("n +", "n * n +"))},
        "",
    ),
    "zone": (
        """
        from datetime import datetime
        inputs = st.tuples(st.integers(0, 10**6))
        def reference(stamp): return stamp % 7 if stamp % 2 else datetime.fromtimestamp(stamp).day
        """,
        {"slip": (("% 7", "% 8"), ("% 7", "% 9"))},
        "",
    ),
    "doubtful-example": (
        """
        inputs = st.tuples(st.lists(st.integers(0, 40), max_size=2))
        def reference(xs): return [x * 2 for x in set(xs)]
        """,
        {"slip": (("x * 2", "x + 2"), ("x * 2", "x * x"))},
        "examples: [{label: two, args: [[1, 2]], expected: [2, 4]}]",
    ),
    "floats": (
        """
        inputs = st.tuples(st.integers(0, 30), st.integers(1, 30))
        def reference(a, b): return a * 0.1 - b / 10
        """,
        {"slip": (("a * 0.1", "a * 0.2"), ("b / 10", "b / 11"))},
        "examples: [{label: whole, args: [30, 10], expected: 2}]",
    ),
    "only-rounding": (*TENTHS, ""),
    "exact": (*TENTHS, "tolerance: 0"),
    "uncarriable": (
        """
        inputs = st.tuples(st.integers(0, 9) | st.just(float("-inf")))
        def reference(n):
            ring = [n]
            ring.append(ring)
            return ring if n == 3 else {n} if n == 4 else 10 ** (5000 if n == 5 else n) + (ring[1] == ring)
        """,
        {"slip": (("10 **", "11 **"), ("10 **", "10 *"))},
        "",
    ),
    "huge": (
        """
        inputs = st.tuples(st.floats(0, 9) | st.integers(0, 9) | st.just(10**400))
        def valid(n): return n >= 0
        def reference(n): return 9 if n > 10**399 else int(n > 4)
        """,
        {"slip": (("n > 4", "n > 5"), ("n > 4", "n > 3"))},
        "",
    ),
    "memory": (
        """
        import decimal
        SEEN = {}
        inputs = st.tuples(st.integers(0, 200))
        def reference(mills):
            decimal.getcontext().rounding = decimal.ROUND_HALF_UP
            if mills not in SEEN:
                SEEN[mills] = int((decimal.Decimal(mills) / 10).quantize(1))
            return SEEN[mills]
        """,
        {"slip": (("decimal.getcontext().rounding = decimal.ROUND_HALF_UP", "pass"), ("/ 10", "// 10"))},
        "",
    ),
    "fee": (FEE_MODEL, FEE_FAULTS | {"cap": (("min(500,", "min(501,"), ("min(500,", "min(499,"))}, ""),
}
DISSENTER = "def solve(days, rate):\n    return 0 if rate == 100 else min(500, max(0, days - 14) * rate)\n"
NEEDLE = (
    "def solve(days, rate):\n    return min(500, max(0, days - 14) * rate) + (days * 3 + rate == 1144 and rate < 9)\n"
)


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("trust"))
    for name, (model, faults, extra) in MECHANISMS.items():
        project.add(name, "from hypothesis import strategies as st\n" + textwrap.dedent(model), faults, extra)
    project.write("mechanisms/fee/right/dissenter.py", DISSENTER)
    project.write("mechanisms/fee/wrong/needle.py", NEEDLE)
    project.said = project.run("emit", code=1).stderr
    return project


def checks(project, name):
    harnesses = [record["harness"] for record in project.records(f"{name}/*")]
    return [(json.loads(r["args"]), json.loads(r["expected"])) for h in harnesses for r in h["visible"] + h["hidden"]]


def said(project, name):
    return "\n".join(line for line in project.said.splitlines() if f"mechanisms/{name}/" in line)


def test_an_accident_is_no_answer_but_a_raise_statement_is(mined):
    assert {result for _, result in checks(mined, "accident") if isinstance(result, str)} == {"raised KeyError"}
    assert "1 input was not used, such as [[]], for which the reference raises IndexError" in said(mined, "accident")
    assert ([[]], "raised IndexError") in checks(mined, "declared")


def test_a_base_class_declares_no_subclass(mined):
    assert ([[]], "raised IndexError") not in checks(mined, "base-class")


def test_a_message_of_pythons_own_is_left_out(mined):
    assert all(xs for (xs,), _ in checks(mined, "message"))
    assert "so raise IndexError with a text of your own" in said(mined, "message")


def test_the_clock_and_chance_are_left_out(mined):
    assert {n for (n,), _ in checks(mined, "chance")} == set(range(8))
    assert "2 inputs were not used" in said(mined, "chance") and "depend on the clock" in said(mined, "chance")


def test_the_local_time_zone_is_left_out(mined):
    assert {stamp % 2 for (stamp,), _ in checks(mined, "zone")} == {1}


def test_a_decimal_that_was_cut_off_is_left_out(mined):
    assert {n for (n,), _ in checks(mined, "thirds")} == {0, 3, 6, 9}
    assert "so quantize it" in said(mined, "thirds")


def test_a_fault_that_only_a_later_call_shows_is_explained(mined):
    assert "differ only in what one call leaves for the next" in said(mined, "default")


def test_only_what_has_no_fair_checks_is_an_error(mined):
    failed = {name for name in MECHANISMS if "error: " in said(mined, name)}
    assert failed == {"default", "only-accidents", "tuples", "doubtful-example", "only-rounding"}
    assert not any(mined.records(f"{name}/*") for name in failed)


def test_a_fault_that_shows_only_on_accidents_says_what_to_do(mined):
    assert "but by results that no check may demand, as on [[]]" in said(mined, "only-accidents")
    assert "add `raises: [IndexError]`" in said(mined, "only-accidents")


def test_a_fault_that_shows_only_in_the_last_digits_says_what_to_do(mined):
    assert "differ only by float rounding" in said(mined, "only-rounding")
    assert "set `tolerance: 0`" in said(mined, "only-rounding")


def test_with_a_tolerance_of_0_the_last_digits_count(mined):
    [record, *_] = mined.records("exact/*")
    assert not authoring.score(record, "def solve(a): return a * 0.1", search=0).repaired


def test_an_example_may_not_demand_the_order_of_a_set(mined):
    assert "no check may demand the example [[1, 2]]" in said(mined, "doubtful-example")


def test_floats_may_differ_by_rounding_and_by_no_more(mined):
    [record, *_] = mined.records("floats/*")
    for formula, is_right in [("(a - b) / 10", True), ("a / 10 - b * 0.1", True), ("(a - b) / 10.000001", False)]:
        assert authoring.score(record, f"def solve(a, b): return {formula}", search=0).repaired == is_right


def test_float_noise_is_left_out(mined):
    assert all(result == -(-n * pct // 100) for (n, pct), result in checks(mined, "noise"))
    assert "depend on float rounding" in said(mined, "noise")


def test_the_order_of_a_set_of_integers_is_left_out(mined):
    assert {len(result) for _, result in checks(mined, "set-order")} == {0, 1}
    assert "order of a set" in said(mined, "set-order")


def test_tuples_that_matter_on_a_rare_input_are_an_error(mined):
    assert "for [[731, 412], " in said(mined, "tuples") and "values: python" in said(mined, "tuples")


def test_a_value_that_cannot_be_carried_costs_only_its_input(mined):
    assert {n for (n,), _ in checks(mined, "uncarriable")} == {0, 1, 2, 6, 7, 8, 9}
    assert "`inputs` draws an infinity" in said(mined, "uncarriable")
    assert "3 inputs were not used" in said(mined, "uncarriable")


def test_an_integer_too_large_for_a_float_is_varied_beside_floats(mined):
    assert ([10**400], 9) in checks(mined, "huge")


def test_one_stage_leaves_no_state_for_another(mined):
    saved = json.loads(mined.read("mechanisms/memory/fixtures.json"))
    assert [row["args"] for row in saved["faults"]["slip"]["inputs"] if row.get("minimal")] == [[5]]


def test_a_right_solutions_disagreements_are_shown_and_never_checked(mined):
    assert "right/dissenter.py:1: " in mined.said and "but right/dissenter.py gives 0" in said(mined, "fee")
    assert all(rate < 100 or days <= 14 for (days, rate), _ in checks(mined, "fee"))


def test_every_case_rejects_a_wrong_solution_and_each_siblings_stages(mined):
    records = mined.records("fee/*")
    wrong = [NEEDLE]
    wrong += [record["implementations"][stage]["source"] for record in records[::5] for stage in ("broken", "attempt")]
    assert not any(authoring.score(record, source, search=0).repaired for record in records[::3] for source in wrong)
    assert authoring.score(records[0], DISSENTER, search=0).repaired


def test_a_wrong_solution_that_no_input_rejects_fails_the_command(project):
    project.add(model=FEE_MODEL.replace("400", "20").replace("100", "3"))
    project.write("mechanisms/fee/wrong/fine.py", DISSENTER)
    assert "wrong/fine.py:1: no check rejects this solution" in project.run("mine-fixtures", code=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("eval('valid')(days, rate) and", "once cut out of it"),
        ("hash(str(days)) if days == 77 else", "changes between runs or hash seeds: for [77, "),
        ("{days} or", "draws from `inputs` can be used"),
    ],
)
def test_a_reference_that_is_not_liftable_stable_or_json_is_refused(project, change, message):
    project.add(model=FEE_MODEL.replace("return min(", f"return {change} min("))
    assert message in project.run("mine-fixtures", code=1).stderr


@pytest.mark.parametrize(
    ("about", "doubtful", "is_stale"),
    [
        ("float result", False, False),
        ("set order", False, False),
        ("tuples", False, True),
        ("accident in checks", True, True),
    ],
)
def test_an_earlier_releases_fixtures_go_stale_only_if_they_demand_too_much(mined, about, doubtful, is_stale):
    mechanism = load_mechanism(Workspace(mined.root), "accident")
    saved = json.loads(mined.read("mechanisms/accident/fixtures.json"))
    saved["faults"]["slip"]["notes"] = [{"kind": "warning", "about": about, "message": ""}]
    saved["faults"]["slip"]["inputs"][0]["doubtful"] = doubtful
    assert bool(Fixtures.from_json(saved).staleness(mechanism, drafts=False)) == is_stale


@pytest.mark.parametrize(("args", "expected", "code"), [([5, 1], 0.4, 0), ([3, 3], 3 * 0.1 - 3 / 10, 1)])
def test_floats_that_were_mined_as_exact_go_stale_only_if_they_are_noise(mined, project, args, expected, code):
    shutil.copytree(mined.root / "mechanisms/floats", project.root / "mechanisms/floats")
    saved = json.loads(project.read("mechanisms/floats/fixtures.json"))
    saved |= {"rounding": False, "hidden": [{"args": args, "expected": expected}]}
    project.write("mechanisms/floats/fixtures.json", json.dumps(saved))
    assert ("demand the noise" in project.run("emit", "--frozen", code=code).stderr) == bool(code)


def test_try_keeps_no_example_that_mining_would_refuse(mined):
    assert "depend on the order of a set" in mined.run("try", "set-order", "[[1, 2]]", "--keep", "two", code=2).stderr
