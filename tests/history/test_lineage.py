"""Reading a history, and carrying an old change over to today's code."""

import pytest
from repositories import Clone

from authoring.errors import AuthoringError
from authoring.generation.harvesting.history.lineage import Lineage, Place
from authoring.generation.harvesting.history.merging import undone, with_names_of
from authoring.generation.harvesting.history.repository import Repository
from authoring.generation.harvesting.history.snapshots import Snapshot

FEE = "def {name}(days, rate):\n    late = max(0, days - {free})\n    return min(500, late * rate)\n"


def fee(free, name="fee"):
    return FEE.format(name=name, free=free)


def changes(clone, path, name, since=""):
    repository = Repository(clone.root, "shop")
    return [each.sha for each in Lineage(repository, repository.commits(since)).revisions([Place(path, name)])]


def test_a_definition_is_followed_across_renames_and_moves(tmp_path):
    clone = Clone(tmp_path / "shop")
    clone.commit("start", {"old.py": fee(12, "charge") + "def other(x):\n    return x\n"})
    first = clone.commit("one", {"old.py": fee(13, "charge") + "def other(x):\n    return x\n"})
    clone.commit("another's", {"old.py": fee(13, "charge") + "def other(x):\n    return -x\n"})
    clone.commit("move the file", {"old.py": None, "lib/é x.py": fee(13, "charge")})
    renaming = clone.commit("rename and move", {"lib/é x.py": "", "shop/fees.py": fee(13)})
    clone.commit("prose", {"shop/fees.py": fee(13).replace(":\n", ':  # why\n    """Late."""\n', 1)})
    second = clone.commit("two", {"shop/fees.py": fee(14)})
    assert changes(clone, "shop/fees.py", "fee") == [first, renaming, second]
    assert changes(clone, "shop/fees.py", "fee", since=renaming) == [second]
    assert changes(clone, "shop/fees.py", "fee", since="0" * 40) == [first, renaming, second]


def test_a_fix_on_a_branch_is_its_own_commit_and_not_the_merge(tmp_path):
    clone = Clone(tmp_path / "shop")
    clone.commit("start", {"fees.py": fee(13)})
    clone.git("checkout", "-qb", "side")
    fix = clone.commit("fix", {"fees.py": fee(14)})
    clone.git("checkout", "-q", "-")
    clone.commit("meanwhile", {"notes.py": ""})
    clone.git("merge", "--no-edit", "side")
    assert changes(clone, "fees.py", "fee") == [fix]


def test_a_fix_is_seen_across_a_version_that_does_not_parse(tmp_path):
    clone = Clone(tmp_path / "shop")
    clone.commit("start", {"fees.py": fee(13)})
    clone.commit("half done", {"fees.py": fee("(")})
    fix = clone.commit("done", {"fees.py": fee(14)})
    assert changes(clone, "fees.py", "fee") == [fix]


def test_a_statement_that_does_not_parse_costs_only_itself():
    text = 'print "old"\n@cache\ndef f():\n    """Text.\n\nIn the first column.\n"""\nA = [\n1,\n]\ndef g(:\nB = 2\n'
    found = Snapshot(text).statements
    assert list(found) == ["f", "A", "B"]
    assert found["f"].startswith("@cache") and found["A"] == "A = [\n1,\n]"


def test_reading_runs_nothing_that_the_repository_names_and_changes_no_file(tmp_path):
    clone = Clone(tmp_path / "shop")
    clone.commit("start", {"fees.py": fee(13), ".gitattributes": "*.py filter=x diff=x\n"})
    fix = clone.commit("fix", {"fees.py": fee(14)})
    for key in (
        "core.fsmonitor",
        "filter.x.smudge",
        "filter.x.clean",
        "diff.x.textconv",
        "diff.external",
        "core.pager",
    ):
        clone.git("config", key, f"touch {tmp_path / 'ran'}")
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert changes(clone, "fees.py", "fee") == [fix]
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


def test_no_repository_no_commit_and_no_git_are_each_named(tmp_path, monkeypatch):
    with pytest.raises(AuthoringError, match="shop: is in no git repository"):
        Repository(tmp_path, "shop")
    with pytest.raises(AuthoringError, match="has no commit yet"):
        Repository(Clone(tmp_path / "shop").root, "shop")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(AuthoringError, match="needs git"):
        Repository(tmp_path, "shop")


@pytest.mark.parametrize(
    ("before", "after", "today", "expected"),
    [
        ("a = 1;b = x < 2", "a = 1;b = x <= 2", "a = 5;c = 0;b = x <= 2", "a = 5;c = 0;b = x < 2"),
        ("b = f(x) < 2", "b = f(x) <= 2", "b = g(x) <= 2", "b = g(x) < 2"),
        ("b = x < 2", "b = x <= 2", "b = x == 2", "b = x < 2"),
        ("a = 1;b = 2", "a = 1;check();b = 2", "a = 3;check();b = 4", "a = 3;b = 4"),
        ("a = 1;extra();b = 2", "a = 1;b = 2", "a = 1;b = 2;c = 3", "a = 1;extra();b = 2;c = 3"),
    ],
    ids=["other-lines", "same-line", "same-token", "added-line", "removed-line"],
)
def test_undoing_a_commit_keeps_what_later_ones_did_elsewhere(before, after, today, expected):
    before, after, today, expected = (each.replace(";", "\n") + "\n" for each in (before, after, today, expected))
    assert undone(today, after, before) == expected


def test_old_code_takes_todays_names():
    old = "def f(d, r):\n    n = d - 13\n    return n * r + d.n\n"
    today = "def f(days, rate):\n    late = days - 14\n    return late * rate + days.n\n"
    assert with_names_of(today, old) == today.replace("14", "13")
