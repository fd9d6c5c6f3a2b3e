import pytest
from spec_files import load, problems

from authoring.spec.scaffold import scaffold

RIGHT = "def solve(days, rate):\n    return min(500, rate * max(days - 14, 0))\n"
WRONG = "def solve(days, rate):\n    return 0\n"


def test_solutions_have_a_fingerprint_of_their_own(project):
    bare = load(project)
    project.write("mechanisms/fee/right/a.py", RIGHT)
    project.write("mechanisms/fee/wrong/zero.py", WRONG)
    for ignored in ("right/._a.py", "right/__init__.py", "wrong/notes.txt"):
        project.write(f"mechanisms/fee/{ignored}", "?")
    mechanism = load(project)
    assert [each.code for each in (*mechanism.right, *mechanism.wrong)] == [RIGHT, WRONG]
    assert mechanism.wrong[0].name == "wrong/zero.py"
    assert (bare.solutions_fingerprint, bare.fingerprint) == ("", mechanism.fingerprint)

    project.write(
        "mechanisms/fee/wrong/zero.py", '\ufeff  def solve(days: int, rate):  # no\r\n   "Why."\r\n   return (0)'
    )
    assert load(project).solutions_fingerprint == mechanism.solutions_fingerprint
    project.write("mechanisms/fee/wrong/zero.py", WRONG.replace("0", "1"))
    assert load(project).solutions_fingerprint != mechanism.solutions_fingerprint


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\ndef solve(days, rate)\n", "a.py:2: is not valid Python"),
        (RIGHT.replace("solve", "reference"), "a.py:1: does not define `solve`"),
        (b"\n\n# \xe9\n", "a.py:3: is not UTF-8"),
    ],
)
def test_a_bad_solution_is_named_with_its_line(project, code, message):
    project.write("mechanisms/fee/right/a.py", code)
    [problem] = problems(project)
    assert problem.startswith(message)


def test_a_copy_has_the_solutions(project):
    load(project)
    project.write("mechanisms/fee/right/a.py", RIGHT)
    made = scaffold(project.root, "other", copy_of="fee")
    assert (made.folder / "right/a.py").read_text() == RIGHT
    assert not scaffold(project.root, "other", copy_of="fee").is_new
