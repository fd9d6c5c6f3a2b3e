"""A project's own tests, found and run as the project runs them."""

import pytest
from targets import targets_in

from authoring.generation.harvesting.converting import modelled
from authoring.generation.harvesting.modelling import leniency
from authoring.generation.harvesting.targets import Cause, Unfit

NAMES = ("by_fixture", "skipped", "mocked", "known_wrong", "broken", "unordered", "by_zone", "by_setting", "by_doctest")
FILES = {
    "pyproject.toml": '[project]\nname = "kit"\nversion = "1"\n[tool.pytest.ini_options]\n'
    'addopts = "--cov kit --doctest-glob=*.rst"\ntestpaths = ["tests", "docs"]\n',
    "conftest.py": "import pytest\n@pytest.fixture\ndef seven():\n    return 7\n",
    "docs/use.rst": ">>> from kit import by_doctest\n>>> by_doctest(4)\n[4, 1]\n\n"
    ".. function:: bare(n)\n\n   Gives one more.\n",
    "src/kit/__init__.py": "from ._version import version\nSTEP = [1]\n"
    "def worded(n, fallback=STEP.append):\n    'Gives one more.'\n    if n < 0: raise ValueError('too low')\n"
    "    return n + 1 if n else fallback\n"
    "def bare(n):\n    return n + 1\n"
    + "".join(f"def {name}(n):\n    'Gives a pair.'\n    return [n, STEP[0]]\n" for name in NAMES),
    "tests/test_kit.py": """
from datetime import datetime, timedelta, tzinfo
from unittest import mock
import pytest
import kit

class Island(tzinfo):
    def utcoffset(self, moment): return timedelta(hours=2)

def test_fixture(seven): assert kit.by_fixture(seven) == [7, 1]
def test_skipped(): kit.skipped(1); pytest.skip()
def test_mocked(): assert kit.mocked(mock.MagicMock())
@pytest.mark.xfail
def test_known_wrong(): assert kit.known_wrong(2) == [2, 2]
def test_broken(): assert kit.broken(2) == [2, 2]
def test_unordered(): assert sorted(kit.unordered(5)) == [1, 5]
def test_zone(): assert kit.by_zone(datetime(2020, 1, 1, tzinfo=Island()))
def test_worded():
    assert [kit.worded(1), kit.worded(2), kit.worded(0, 'none')] == [2, 3, 'none']
    with pytest.raises(ValueError, match="low"): kit.worded(-1)
def test_setting():
    kit.STEP[0] = 9
    assert kit.by_setting(2) == [2, 9]
    kit.STEP[0] = 1
""",
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("kit")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return {each.origin.rpartition("::")[2]: each for each in targets_in(root)}


@pytest.mark.parametrize(
    ("name", "calls"), [("by_fixture", [[7]]), ("by_doctest", [[4]]), ("skipped", []), ("mocked", [])]
)
def test_only_real_calls_of_passing_tests_are_evidence(found, name, calls):
    assert [call.args for [call] in found[name].evidence.sessions] == calls


@pytest.mark.parametrize(("name", "detail"), [("known_wrong", "known failure"), ("broken", "test_broken")])
def test_a_function_that_a_test_shows_to_be_wrong_is_skipped(found, name, detail):
    assert (found[name].skip.cause, detail in found[name].skip.detail) == (Cause.FAILS_TESTS, True)


def test_the_suite_decides_how_results_are_compared(found):
    assert [modelled(found[name]).accept for name in ("unordered", "by_fixture")] == [leniency.ANY_ORDER.source, ""]


@pytest.mark.parametrize(
    ("name", "cause", "detail"),
    [
        ("by_zone", Cause.UNCARRIABLE, "Island"),
        ("by_setting", Cause.UNREPEATABLE, "gives [2, 9], but by itself [2, 1]"),
    ],
)
def test_evidence_that_cannot_be_repeated_is_not_dropped_in_silence(found, name, cause, detail):
    with pytest.raises(Unfit) as caught:
        modelled(found[name])
    assert caught.value.skip.cause is cause and detail in caught.value.skip.detail


def test_the_project_s_docs_give_a_missing_contract(found):
    assert found["bare"].description == "Gives one more."


def test_what_a_test_would_refuse_is_checked_though_it_cannot_be_drawn(found):
    model = modelled(found["worded"])
    assert model.convention.observe == ("messages",) and "(0, 'none')," in model.inputs


def test_a_missing_package_costs_only_the_tests_that_use_it(tmp_path):
    files = {
        "pyproject.toml": '[project]\nname = "kit"\nversion = "1"\n',
        "README.md": "Write `kit.shout('ab')` for capitals.\n",
        "kit/__init__.py": "def twice(n):\n    'Gives the double.'\n    return 2 * n\n"
        "def shout(what):\n    'Gives capitals.'\n    return str(what).upper()\n",
        "tests/test_kit.py": "import kit\nfrom nowhere_to_be_had import four\n"
        "def test_plain(): assert kit.twice(3) == 6\ndef test_other(): assert kit.twice(2) == four\n",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    twice, shout = targets_in(tmp_path)
    assert [call.args for [call] in twice.evidence.sessions] == [[3]]
    assert modelled(shout).examples[0] == (["ab"], "AB")
