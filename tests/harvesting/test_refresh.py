"""A source that changes after it was harvested."""

import json
import shutil

import pytest
from support import Project

from authoring.generation.harvesting.refreshing import Earlier, hashes_of

FEES = '''from . import extras
from .rates import RATES


def fee(days, kind):
    """Charge the kind's daily rate for each day after the first 14, and at most 500.

    >>> fee(20, "book"), fee(2, "film"), fee(15, "film"), fee(300, "book")
    (18, 0, 7, 500)
    """
    if days <= 14:
        return 0
    late = days - 14
    return min(500, late * RATES[kind])
'''
SHOP = {
    "shop/__init__.py": "",
    "shop/extras.py": "",
    "shop/rates.py": 'RATES = {"book": 3, "film": 7}\n',
    "shop/fees.py": FEES,
}
SPEC = "mechanisms/shop-fees-fee/mechanism.yaml"


def harvest(project, *options):
    result = project.run("harvest", "shop", "--faults", 2, "--license", "MIT", "--json", *options)
    return json.loads(result.stdout), result.stderr


def ids(project):
    return {each["id"]: (each["family"], each["variant"]) for each in project.records()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("refresh") / "cases")
    for path, text in SHOP.items():
        project.write(path, text)
    harvest(project)
    project.run("emit")
    return project


@pytest.fixture
def project(first, tmp_path):
    return Project(shutil.copytree(first.root, tmp_path / "cases"))


def test_a_change_elsewhere_is_stale_only_if_a_result_changes(project):
    project.write("shop/extras.py", "VERSION = 2\n")
    assert harvest(project)[0]["stale"] == []
    project.write(
        "shop/extras.py", "import sys\nfrom . import rates\nvars(sys.modules['shop.rates'])['RATES'].clear()\n"
    )
    project.write("shop/fees.py", FEES + "\n\ndef _unused():\n    pass\n")
    result, said = harvest(project)
    assert result["stale"] == ["shop-fees-fee"] and "raised KeyError" in said


def test_refresh_keeps_ids_and_edits(project):
    before, spec = ids(project), project.read(SPEC)
    project.write(SPEC, spec.replace("title: Fee\n", "title: Late fees  # mine\n"))
    project.write("shop/fees.py", FEES.replace("    if days", "    kind = kind.lower()\n    if days"))
    result, said = harvest(project)
    assert (result["stale"], result["refreshed"]) == (["shop-fees-fee"], []) and "--refresh renews it" in said

    result, _ = harvest(project, "--refresh")
    assert (result["stale"], result["refreshed"]) == ([], ["shop-fees-fee"])
    assert "title: Late fees  # mine\n" in project.read(SPEC)
    assert len(list(project.root.glob("mechanisms/*.project.zip"))) == 1
    project.run("emit")
    assert ids(project) == before
    assert all("kind.lower()" in each["implementations"]["fixed"]["source"] for each in project.records())


def test_a_definition_that_is_gone_is_stale_and_stays(project):
    project.write("shop/fees.py", "")
    assert "its definition is gone" in project.run("harvest", "shop", "--refresh", code=None).stderr
    assert (project.root / SPEC).exists()


def test_what_an_author_edited_or_deleted_stays_so_and_a_lost_name_is_not_used_again():
    old = {"mechanism.yaml": "title: A\nscope: B\nfaults:\n  one:\n    title: C\n  two:\n    title: D\n"}
    new = {"mechanism.yaml": "title: E\nscope: F\nfaults:\n  one:\n    title: G\n  two:\n    title: H\n"}
    edited = {"mechanism.yaml:scope": "scope: mine\n", "mechanism.yaml:faults/two": ""}
    earlier = Earlier(edited, {}, frozenset({"one", "two"}), hashes_of(old))
    assert earlier.merged(new) == {"mechanism.yaml": "title: E\nscope: mine\nfaults:\n  one:\n    title: G\n"}
    assert earlier.hashes(new)["mechanism.yaml:scope"] == hashes_of(old)["mechanism.yaml:scope"]
    assert list(earlier.renamed({"two": {}, "three": {}})) == ["two-2", "three"]
