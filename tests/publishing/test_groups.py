import shutil

import pytest
from support import FEE_MODEL

from authoring.errors import AuthoringError
from authoring.spec.groups.likeness import definitions
from authoring.spec.groups.store import Groups
from authoring.spec.loading import load_each
from authoring.spec.workspace import Workspace

HELPERS = {"h": "def h(x):\n    return x % 7\n", "g": "def g(y):\n    return abs(y) // 2\n"}
LOOP = """
def reference(days, rate):
    total = 0
    for day in range(days - 14):
        if day > rate:
            day = rate
        total += day
    return total
"""


def add(project, name, helpers="", extra=""):
    calls = "".join(f" + {each}(days)" for each in helpers)
    model = FEE_MODEL.replace("* rate)", f"* rate){calls} + {len(name)}")
    project.add(name, model + "".join(HELPERS[each] for each in helpers), extra=extra)


def grouped(project, *names, has_ids=lambda name: False):
    workspace = Workspace(project.root)
    Groups(workspace).assign(load_each(workspace, workspace.select(names))[0], has_ids)
    return {name: member.group for name, member in Groups(workspace).members.items()}


def test_a_newcomer_joins_a_group_without_renaming_it_and_may_merge_two(project):
    add(project, "x", "h")
    add(project, "yy", "g")
    assert grouped(project) == {"x": "x", "yy": "yy"}
    add(project, "aaa", "g")
    assert grouped(project, "aaa") == {"x": "x", "yy": "yy", "aaa": "yy"}
    add(project, "both", "gh")
    assert set(grouped(project, "both").values()) == {"yy"}
    assert "since both came" in Groups(Workspace(project.root)).members["x"].left["x"]
    shutil.rmtree(project.root / "mechanisms/both")
    assert grouped(project) == {"x": "yy", "yy": "yy", "aaa": "yy"}


def test_a_mechanism_that_is_rewritten_or_given_a_group_leaves(project):
    add(project, "a")
    add(project, "b")
    assert grouped(project) == {"a": "a", "b": "a"}
    add(project, "b", "h")
    add(project, "a", extra="group: fees")
    assert grouped(project) == {"a": "fees", "b": "b"}


def test_a_workspace_without_the_file_keeps_the_groups_that_it_published(project):
    add(project, "old", "h", "origin: {name: Task/1}")
    add(project, "a", "h")
    assert grouped(project, "a", has_ids="old".__eq__) == {"old": "old", "a": "old"}


def test_harvested_near_duplicates_and_equal_descriptions_share_a_group_that_names_neither(project):
    head, origin = FEE_MODEL.partition("def reference")[0], "origin: {name: Task/1}"
    project.add("loop", head + LOOP, extra=origin)
    project.add("copy", head + LOOP.replace("total", "bill").replace("= 0", "= 0.0"), extra=origin)
    project.add("short", extra=origin)
    groups = grouped(project)
    assert groups["loop"] == groups["copy"] != groups["short"] and groups["loop"].startswith("group-")
    for name in ("copy", "short"):
        spec = f"mechanisms/{name}/mechanism.yaml"
        project.write(spec, project.read(spec).replace("the rule", "the rule on late fees to a loan"))
    assert len(set(grouped(project).values())) == 1


def test_names_docstrings_and_annotations_do_not_tell_definitions_apart():
    typed = 'def other(n: int) -> int:\n    """Some words."""\n    return n % 7\n'
    assert definitions(typed).keys() == definitions(HELPERS["h"]).keys() != definitions(HELPERS["g"]).keys()
    common = "import re\nLIMIT = 5\nclass Error(Exception):\n    pass\n"
    assert not definitions(common) and list(definitions(common, "shop").values()) == ["LIMIT"]


def test_a_damaged_file_is_reported_with_its_line(project):
    project.write("mechanisms/groups.json", '{"format": 1, "mechanisms": {\n"a": {"group": 1, "own": "a"}}}')
    with pytest.raises(AuthoringError, match="groups.json:2: is damaged at `a`"):
        Groups(Workspace(project.root))
