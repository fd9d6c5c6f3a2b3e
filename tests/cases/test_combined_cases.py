from fee_cases import emit

MODEL = """
from hypothesis import strategies as st
inputs = st.tuples(st.integers(0, 60), st.integers(0, 60), st.integers(0, 60))
def reference(a, b, c):
    return [a + 1, b >= 20, c * 2 if c < 50 else 0]
"""
FAULTS = {
    "first": (("a + 1", "a + 2"), ("a + 1", "a + 3")),
    "second": (("b >= 20", "b >= 30"), ("b >= 20", "b > 20")),
    "third": (("c * 2", "c * 3"), ("c * 2", "c * 4")),
}


def test_every_variant_shows_why_the_attempt_at_one_part_fails(project):
    """The attempt's `b > 20` is wrong only at 20, and the third fault changes the result unless c is 0 or large."""
    project.add(model=MODEL, faults=FAULTS)
    spec = "mechanisms/fee/mechanism.yaml"
    project.write(spec, project.read(spec).rstrip() + "\n  all:\n    combine: [first, second, third]\n")
    assert emit(project).ok
    records = [record for record in project.records() if record["provenance"]["fault"] == "all"]
    assert [record["checks"] for record in records] == [8] * 5
    for record in records:
        assert "second" in record["failed_approach"]
        failures = [each for each in record["verification"]["attempt"]["observations"] if not each["passed"]]
        assert any(each["actual"][::2] == each["expected"][::2] for each in failures)
