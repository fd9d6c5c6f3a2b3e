import json
import shutil

import pytest
from support import FEE_FAULTS, REPOSITORY

from benchmarks.needles import NEEDLES


def fixtures(project, name="fee"):
    return json.loads(project.read(f"mechanisms/{name}/fixtures.json"))


def published_inputs(project, name):
    saved = fixtures(project, name)
    return [row["args"] for rows in (saved["hidden"], *(f["inputs"] for f in saved["faults"].values())) for row in rows]


def test_the_needles_are_found(project):
    for name in NEEDLES:
        shutil.copytree(REPOSITORY / "benchmarks/mechanisms" / name, project.root / "mechanisms" / name)
    summary = json.loads(project.run("mine-fixtures", "--seed", 4, "--json").stdout)
    assert [len(mechanism["faults"]) for mechanism in summary["mechanisms"]] == [1] * 7


def test_each_class_is_what_it_says_and_the_witness_is_minimal(project):
    project.add(faults={"cap": (("500", "501"), ("days - 14", "days - 15"))})
    assert "only broken" in project.run("mine-fixtures").stdout
    rows = fixtures(project)["faults"]["cap"]["inputs"]
    for row in rows:
        days, rate = row["args"]
        expected = min(500, max(0, days - 14) * rate)
        fails = min(501, max(0, days - 14) * rate) != expected, min(500, max(0, days - 15) * rate) != expected
        assert (row["expected"], row["exposes"]) == (
            expected,
            ["control", "attempt", "broken", "both"][2 * fails[0] + fails[1]],
        )
    [(days, rate)] = [row["args"] for row in rows if row.get("minimal")]
    assert (days - 15) * rate <= 500 < (days - 14) * rate
    assert (days - 14) * (rate - 1) <= 500


def test_without_valid_only_draws_are_published(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 10**6).map(lambda n: n * 7 + 3), st.lists(st.sampled_from("xy"), max_size=3))
    def reference(n, tags):
        return len(tags) + (n >= 86418)
    """
    project.add(model=model, faults={"edge": ((">=", ">"), ("86418", "80000"))})
    assert "has no `valid`" in project.run("mine-fixtures").stderr
    assert all(n % 7 == 3 and set(tags) <= set("xy") and len(tags) <= 3 for n, tags in published_inputs(project, "fee"))
    assert [row["args"] for row in fixtures(project)["faults"]["edge"]["inputs"] if row.get("minimal")] == [[86418, []]]


def test_equal_texts_from_different_alphabets_are_shrunk_together(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.text("01abc", min_size=1, max_size=3), st.text("abc", min_size=1, max_size=3))
    def reference(left, right):
        return left <= right or left.startswith("a")
    """
    project.add(model=model, faults={"tie": (("<=", "<"), ("<=", ">="))})
    project.run("mine-fixtures")
    rows = fixtures(project)["faults"]["tie"]["inputs"]
    assert [row["args"] for row in rows if row.get("minimal")] == [["b", "b"]]


def test_a_witness_that_outlasts_the_shrinking_budget_is_kept(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.lists(st.integers(0, 10**6), min_size=12, max_size=12, unique=True))
    def reference(readings):
        return sum(readings) % 97 // 2
    """
    project.add(model=model, faults={"edge": (("97 // 2", "97 % 96 // 2"), ("97", "98"))})
    project.run("mine-fixtures")
    [[readings]] = [row["args"] for row in fixtures(project)["faults"]["edge"]["inputs"] if row.get("minimal")]
    assert sum(readings) % 97 == 96


def test_hidden_checks_reach_across_valid_while_visible_ones_stay_small(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.lists(st.integers(0, 9), max_size=3), st.integers(0, 9), st.text("ab", max_size=3))
    def valid(prices, year, name):
        return all(price >= 0 for price in prices) and -70 <= year <= 987654321 and len(name) <= 700
    def reference(prices, year, name):
        return sum(prices) + year + len(name)
    """
    project.add(model=model, faults={"skip": (("sum(prices)", "sum(prices[1:])"), ("sum(prices)", "sum(prices[:-1])"))})
    project.run("emit")
    prices, years, names = zip(*(row["args"] for row in fixtures(project)["hidden"]))
    assert (min(years), max(years), max(map(len, names))) == (-70, 987654321, 700)
    assert 100 < max(map(len, prices)) < 300 and max(price for each in prices for price in each) > 10**6
    assert max(len(row["args"]) for record in project.records() for row in record["harness"]["visible"]) <= 80


def test_a_repair_that_computes_with_floats_is_rejected(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 999), st.integers(1, 20), st.integers(1, 20))
    def valid(cents, part, whole):
        return 0 <= cents <= 99999 and 1 <= part <= 99 and 1 <= whole <= 99
    def reference(cents, part, whole):
        return f"{cents * part // whole:03}"
    """
    project.add(model=model, faults={"slip": (("* part", "+ part"), (":03", ":04"))})
    project.run("mine-fixtures")
    saved = fixtures(project)
    assert len(saved["mutants"]) > 10
    for floating in (lambda c, p, w: c / w * p, lambda c, p, w: c * (p / w)):
        assert any(f"{int(floating(*row['args'])):03}" != row["expected"] for row in saved["hidden"])


def test_variation_keeps_the_types_and_keys_of_the_draws_however_loose_valid_is(project):
    model = """
    from hypothesis import strategies as st
    item = st.fixed_dictionaries({"n": st.integers(0, 9), "tag": st.text("ab")}, optional={"gift": st.booleans()})
    inputs = st.tuples(st.lists(item), st.tuples(st.integers(0, 9), st.text("c")))
    def valid(items, pair):
        return 1 // (pair[0] != 5)
    def reference(items, pair):
        return len(items) > 2
    """
    project.add(model=model, faults={"edge": (("> 2", "> 3"), ("> 2", "> 1"))})
    project.run("mine-fixtures")
    for items, (number, text) in published_inputs(project, "fee"):
        assert (type(number), type(text), number != 5) == (int, str, True)
        assert all(
            {key: type(v) for key, v in ({"gift": True} | i).items()} == {"n": int, "tag": str, "gift": bool}
            for i in items
        )


def test_a_fault_that_cannot_be_told_apart_fails_alone_with_advice(project):
    same = {"same": (("days - 14", "-14 + days"), ("500", "499")), "twins": (("500", "499"), ("500", "500 - 1"))}
    project.add(faults=FEE_FAULTS | same)
    result = project.run("mine-fixtures", code=1)
    assert "fee/same: cannot tell `broken` from the reference" in result.stderr
    assert "fee/twins: cannot tell `broken` from the attempt" in result.stderr
    assert "--budget" in result.stderr
    for _ in range(2):  # a run with nothing new to do still fails
        assert "fee/same: cannot tell" in project.run("emit", code=1).stderr
    assert {record["family"] for record in project.records()} == {"fee-free-period"}


def test_only_an_edited_fault_is_mined_again_with_the_same_bytes_as_from_scratch(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.lists(st.integers(0, 99), max_size=5), st.text("ab", max_size=3))
    def reference(prices, code):
        return sum(prices) - 5 * (code == "ab" and len(prices) > 2)
    """
    faults = {"count": (("> 2", "> 3"), ("> 2", "> 1")), "size": (("5 *", "4 *"), ("5 *", "6 *"))}
    project.add(model=model, faults=faults)
    project.run("mine-fixtures")
    project.add(model=model, faults=faults | {"size": (("5 *", "3 *"), ("5 *", "6 *"))})
    log = project.run("mine-fixtures", "--debug").stderr
    assert "fee: count: up to date" in log and "fee: size: separate: " in log and "fee: hunt" not in log
    resumed = project.read("mechanisms/fee/fixtures.json")
    assert "fee: hunt: " in project.run("mine-fixtures", "--debug", "--force").stderr
    assert project.read("mechanisms/fee/fixtures.json") == resumed


def test_survivors_have_their_lines_in_model_py(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 9))
    def reference(n: int):
        # The first of two equal lines matters; the second does not.
        if n > 5:
            n -= 4
        if n > 5:
            n = 7
        return n
    """
    project.add(model=model, faults={"slip": (("n -= 4", "n -= 5"), ("n -= 4", "n -= 6"))})
    [summary] = json.loads(project.run("mine-fixtures", "--json").stdout)["mechanisms"]
    assert {each["line"] for each in summary["undistinguished"] if each["diff"][1] == "+    if False:"} == {8}
    assert "model.py:9: no input told this" in project.run("mine-fixtures", "--survivors").stdout


def test_a_score_over_no_mutants_is_not_full_marks(project):
    model = "from hypothesis import strategies as st\ninputs = st.tuples(st.integers())\nreference = lambda n: n\n"
    project.add(model=model, faults={"slip": ((": n", ": -n"), (": n", ": n + n"))})
    printed = project.run("mine-fixtures").stdout
    assert "no mutants" in printed and "100%" not in printed


@pytest.mark.parametrize(
    ("broken", "advice"),
    [("xs.sort() or xs", "observe: [arguments]"), ("sorted(xs or int('y'))", "observe: [messages]")],
)
def test_stages_that_differ_only_in_what_is_not_observed_are_named_so(project, broken, advice):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.lists(st.integers(0, 2), max_size=2))
    def valid(xs):
        return len(xs) < 3 and set(xs) <= {0, 1, 2}
    def reference(xs):
        return sorted(xs or int('x'))
    """
    broken = broken if "int" in broken else f"({broken}) or int('x')"
    faults = {"slip": (("sorted(xs or int('x'))", broken), ("sorted(", "list("))}
    project.add(model=model, faults=faults, extra="raises: [ValueError]")
    said = project.run("mine-fixtures", code=1).stderr
    assert advice in said and "--budget" not in said


def test_fixtures_depend_on_the_seed_alone(project, tmp_path):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.dictionaries(st.text(max_size=3), st.none() | st.integers(0, 50), max_size=4))
    def valid(scores):
        return len(scores) < 6
    def reference(scores):
        return max((name for name in scores if scores[name] is not None), key=scores.get, default=None)
    """
    faults = {"zero": (("scores[name] is not None", "scores[name]"), ("in scores", "in sorted(scores)"))}
    project.add("a", model, faults)
    project.run("mine-fixtures", "--jobs", 1, env={"PYTHONHASHSEED": "1", "CI": ""})
    first = project.read("mechanisms/a/fixtures.json")
    assert "up to date" in project.run("mine-fixtures").stdout
    project.add("b")
    elsewhere = {"PYTHONHASHSEED": "2", "CI": "true", "LC_ALL": "C", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    project.run("mine-fixtures", "--force", "--jobs", 2, env=elsewhere)
    assert project.read("mechanisms/a/fixtures.json") == first
    assert sorted(path.name for path in project.root.iterdir()) == ["mechanisms"]

    project.add("a", model, {"first": (("max(", "min("), ("default=None", "default=0")), **faults})
    project.run("mine-fixtures", "a")
    assert fixtures(project, "a")["faults"]["zero"] == json.loads(first)["faults"]["zero"]
    project.run("mine-fixtures", "a", "--seed", 2)
    assert fixtures(project, "a")["hidden"] != json.loads(first)["hidden"]


def test_a_mutant_that_crashes_gives_the_same_fixtures_as_one_that_meets_a_limit(project, tmp_path):
    # Timing decides how a real runaway ends. Here a file decides, and only mutants get that far.
    switch = tmp_path / "crash"
    model = f"""
    import os
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 400), st.integers(1, 100))
    def valid(days, rate):
        return 0 <= days <= 400 and 1 <= rate <= 100
    def reference(days, rate):
        if days > 400 or rate < 1:
            raise os.abort() if os.path.exists({str(switch)!r}) else MemoryError()
        return min(500, max(0, days - 14) * rate)
    """
    project.add("fee", model)
    project.run("mine-fixtures")
    at_the_limit = fixtures(project)
    switch.touch()
    project.run("mine-fixtures", "--force")
    assert fixtures(project) == at_the_limit
