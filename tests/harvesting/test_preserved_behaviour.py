"""A repair of a library must keep what the broken code did right, far beyond the examples, but not past its text."""

import pytest
from support import Project

import authoring

LIBRARY = '''
def initials(name, joint="."):
    """The first letter of each word, in upper case, with `joint` between.

    >>> initials("ada king", ".")
    'A.K'
    """
    letters = [word[0].upper() for word in name.split()]
    return joint.join(letters)


def evens(iterable):
    """The items at even positions.

    >>> evens([4, 5, 6])
    [4, 6]
    """
    kept = []
    for position, item in enumerate(iterable):
        if position % 2 == 0:
            kept.append(item)
    return kept


def doubled(code, times):
    """The code, `times` over, with a dash after each. `code` must be a word in lower case, and `times` is positive.

    >>> doubled("ab", 2)
    'ab-ab-'
    """
    text = ""
    for _ in range(times):
        text += code + "-"
    return text


def style(text, **options):
    """The text in capitals if `loud` is true, and then with `end` after it.

    >>> style("ab", loud=True), style("cd", end="!"), style("ef")
    ('AB', 'cd!', 'ef')
    """
    if options.get("loud"):
        text = text.upper()
    return text + options.get("end", "")
'''


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("preserved"))
    project.write("lib.py", LIBRARY)
    project.run("harvest", "lib.py", "--faults", 1, "--jobs", 1)
    project.run("emit", "-j1")
    return project


def case_of(library, name):
    [case] = library.root.glob(f"generated/lib-{name}/*/case-01/case.json")
    return case


def edited(folder, old, new):
    assert LIBRARY.count(old) == 1
    (folder / "lib.py").write_text(LIBRARY.replace(old, new))
    return folder


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("initials", "    letters =", "    name = name.replace('\\u00e9', '')\n    letters ="),
        ("initials", "    return joint.join", "    joint = joint[:2]\n    return joint.join"),
        ("evens", "    return kept", "    return [each for each in kept if each is not None]"),
        ("evens", "    kept = []", "    kept = [][: len(iterable)]"),
    ],
    ids=["a letter beyond ASCII", "a long setting", "None as an item", "an iterator"],
)
def test_a_regression_that_no_stored_check_shows_is_found(library, tmp_path, name, old, new):
    score = authoring.score(case_of(library, name), edited(tmp_path, old, new), search=2000)
    assert score.is_caught_by_search


def test_what_the_text_rules_out_is_not_demanded(library, tmp_path):
    guard = "    if times < 1 or code != code.lower() and not code.isascii():\n        raise ValueError\n"
    folder = edited(tmp_path, '    text = ""\n', guard + '    text = ""\n')
    assert authoring.score(case_of(library, "doubled"), folder, search=2000).repaired


def test_further_keywords_are_passed_by_name(library, tmp_path):
    assert authoring.score(case_of(library, "style"), edited(tmp_path, "def style", "def style"), search=100).repaired
    score = authoring.score(
        case_of(library, "style"), edited(tmp_path, 'get("end", "")', 'get("ending", "")'), search=0
    )
    assert not score.repaired
    assert "**" in (case_of(library, "style").parent / "fixed.py").read_text()
    library.run("verify", "-j1")


MODEL = """
from hypothesis import strategies as st

def reference(text):
    return text.strip().lower()

def valid(text):
    return len(text) < 6 and set(text) <= set("aB ")

def must_preserve(text):
    return type(text) is str

inputs = st.tuples(st.text("aB ", max_size=5))
"""
SPEC = """
title: Tidy a word
category: text
contract: The text in lower case, without spaces around it.
relevance: Words are tidied before they are compared.
faults:
  untrimmed:
    title: Spaces stay
    abstract: Some results have spaces around them.
    root_cause: The text is not trimmed.
    failed_approach: Trimming the start leaves the end.
    repair: Trim both ends.
    broken: {replace: ".strip()", with: ""}
    attempt: {replace: ".strip()", with: ".lstrip()"}
"""


@pytest.fixture(scope="module")
def tidy(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tidy"))
    project.write("mechanisms/tidy/model.py", MODEL)
    project.write("mechanisms/tidy/mechanism.yaml", SPEC)
    project.run("emit", "-j1")
    return project


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return text.strip(' ').lower()", "repaired"),  # the broken code could not show that tabs go too
        ("return text.strip(' ').lower().replace('_', '')", "overfit"),
        ("text = text.replace('\\t', '?') if text[:1] == '\\t' else text\n    return text.strip().lower()", "overfit"),
    ],
)
def test_a_further_input_counts_where_the_solver_could_know_its_result(tidy, body, verdict):
    assert authoring.score("FM-00001", f"def solve(text):\n    {body}\n", root=tidy.root).verdict == verdict


def test_a_kept_candidate_is_then_caught_by_a_stored_check(tidy):
    tidy.write("repair.py", "def solve(text):\n    return text.strip().lower().replace('_', '')\n")
    tidy.run("score", "FM-00001", "repair.py", "--keep", code=1)
    tidy.run("emit", "-j1")
    assert authoring.score("FM-00001", tidy.root / "repair.py", root=tidy.root, search=0).verdict == "overfit"
