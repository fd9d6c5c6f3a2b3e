import json

from support import FEE_FAULTS, FEE_MODEL


def findings(project, *args, code):
    problems = json.loads(project.run("check", "--json", *args, code=code).stdout)["problems"]
    return [(each["path"].rpartition("/")[2], each["line"], each["message"]) for each in problems]


def line_of(project, path, text):
    return next(n for n, line in enumerate(project.read(f"mechanisms/{path}").split("\n"), 1) if text in line)


def assert_found(project, found, file, marker, message):
    line = line_of(project, f"fee/{file}", marker)
    assert any(each[:2] == (file, line) and message in each[2] for each in found), found


def test_the_errors_of_a_spec_and_then_those_of_its_examples_come_with_their_lines(project):
    examples = """
    examples:
      - {label: wrong, args: [15, 10], expected: 11}
      - {label: outside, args: [500, 10]}
    """
    project.add(faults={**FEE_FAULTS, "lost": (("no such text", "1"), ("500", "1"))}, extra="chekcs: 9")
    found = findings(project, code=1)
    assert_found(project, found, "mechanism.yaml", "chekcs", "did you mean `checks`")
    assert_found(project, found, "mechanism.yaml", "no such text", "does not occur")
    project.add(extra=examples)
    found = findings(project, code=1)
    assert_found(project, found, "mechanism.yaml", "label: wrong", "the reference gives 10")
    assert_found(project, found, "mechanism.yaml", "label: outside", "`valid` rejects")


def test_warnings_fail_only_under_strict(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 999))
    def valid(n):
        return 700 <= n <= 999
    def buggy_scale(n):
        return n * 2**50
    def reference(n):
        if n < 0:
            return None
        return [n / 3, buggy_scale(n), min(n, 900)]
    """
    faults = {"cap": (("900", "901"), ("900", "899")), "twin": (("min(n, 900)", "min(901, n)"), ("900", "800"))}
    project.add(model=model, faults=faults, extra="scope: 'Starter: fill this in'")
    spec = project.read("mechanisms/fee/mechanism.yaml")
    project.write(
        "mechanisms/fee/mechanism.yaml",
        spec.replace("The abstract of cap.", "So, mend what cap broke, once and for all"),
    )
    found = findings(project, code=0)
    for file, marker, message in [
        ("model.py", "inputs =", "most draws are wasted"),
        ("model.py", "return None", "no input reaches"),
        ("model.py", "def reference", "past 2^53"),
        ("model.py", "def buggy_scale", "telling name"),
        ("mechanism.yaml", "scope:", "starter text"),
        ("mechanism.yaml", "So, mend", "repeats the repair"),
        ("mechanism.yaml", "twin:", "duplicates `cap`"),
    ]:
        assert_found(project, found, file, marker, message)
    assert any(file == "fixtures.json" and "missing" in message for file, _, message in found)
    project.run("check", "--strict", code=1)


def test_an_unstable_result_is_an_error(project):
    project.add(model=FEE_MODEL.replace("return min(", "return hash(str(days)) % 2 + min("))
    assert_found(project, findings(project, code=1), "model.py", "def reference", "changes between runs")


def test_surviving_mutants_and_stale_fixtures_are_reported(project):
    tiers = "[0, 3, 9, 20, 45, 70, 110, 160, 230, 300, 410][min(10, days // 30)] + "
    project.add(model=FEE_MODEL.replace("return min(", f"return {tiers}min("), extra="checks: 3")
    project.run("mine-fixtures")
    assert_found(project, findings(project, "--strict", code=1), "model.py", "return [0, 3", "this mutant survives")
    project.add(extra="checks: 3")
    assert any("is stale" in message for _, _, message in findings(project, "--strict", code=1))
