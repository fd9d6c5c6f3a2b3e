from types import SimpleNamespace

from authoring.cases.describing import difficulty, limitations

SINGLE = SimpleNamespace(parts=(), machine_made=False)
COMBINED = SimpleNamespace(parts=("a", "b", "c"), machine_made=True)


def test_the_limitations_say_how_many_faults_there_are_and_who_drafted_them():
    plain = limitations(SimpleNamespace(scope="Only whole days."), SINGLE)
    assert plain.startswith("Only whole days. The case models a single fault, and its results")
    assert "program" not in plain
    combined = limitations(SimpleNamespace(scope=None), COMBINED)
    assert combined.startswith("The case models three faults together")
    assert "A program drafted it" in combined


def test_difficulty_counts_replaced_added_and_removed_lines_but_no_blank_ones():
    broken, fixed = "a\nb\n\n\nc\nextra\nd\n", "a\nB\nc\nd\n\ne\n"
    assert difficulty(COMBINED, broken, fixed) == {"program_lines": 5, "faults": 3, "repair_lines": 3}
