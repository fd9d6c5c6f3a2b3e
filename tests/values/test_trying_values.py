import json

import pytest
from sample_values import CLASSES, EXPRESSIONS, program

from authoring.commands.trying import try_input
from authoring.errors import AuthoringError
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace
from authoring.spec.yaml_writing import add_to_spec, example_entry
from authoring.values.convention import Convention

PYTHON = Convention(values="python")
STRATEGIES = "from hypothesis import strategies as st\n"
MODEL = f"""{CLASSES}{STRATEGIES}
inputs = st.tuples(st.builds(Node, st.decimals()), st.sets(st.integers()))
def valid(node, *, seen):
    return node.value > 0
def reference(node, *, seen):
    return node.value, seen | {{0}}
"""
FAULTS = {"slip": (("seen | {0}", "seen.add(0) or seen"), ("node.value, seen", "float(node.value), seen"))}
TALLY = f"""{STRATEGIES}
class Tally:
    def __init__(self, start):
        self.total = start
    def add(self, amount):
        self.total += amount
        return (self.total,)
inputs = st.tuples(st.integers())
reference = Tally
methods = {{"add": st.tuples(st.integers())}}
"""


def test_try_reads_and_shows_python_and_keeps_it_as_an_example(project):
    project.add("m", MODEL, FAULTS, "values: python\nobserve: [arguments]")
    lines = project.run("try", "m", "Node(Decimal('0.10')), {1}", "--keep", "a tenth").stdout.splitlines()
    assert lines[1].split(None, 1) == ["fixed", "(Decimal('0.10'), {0, 1})"]
    assert lines[2].split()[2] == lines[3].split()[2] == "FAIL"
    assert lines[2].endswith("leaving the arguments as [Node(value=Decimal('0.10'), left=None), {0, 1}]")
    assert "expected: (Decimal('0.10'), {0, 1})\n" in project.read("mechanisms/m/mechanism.yaml")
    assert try_input(Workspace(project.root), "m", "[Node(0), set()]", None)["valid"] is False


@pytest.mark.parametrize("examples", ["", "examples: [{label: a, args: [1, 2]}]"])
def test_every_kind_of_value_is_kept_in_a_spec_as_it_was(project, examples):
    project.add("m", MODEL, FAULTS, f"values: python\n{examples}")
    workspace, names = Workspace(project.root), program()
    wires = [PYTHON.encode(eval(each, names)) for each in [*EXPRESSIONS, "'set()'", "('a: b # c', '(')", "'(1, 2)'"]]
    entries = [example_entry(PYTHON, str(index), [wire, None], wire) for index, wire in enumerate(wires)]
    add_to_spec(workspace, "m", ["examples"], entries)
    kept = load_mechanism(workspace, "m").examples[bool(examples) :]
    assert [json.dumps([each.args[0], each.expected]) for each in kept] == [json.dumps([wire, wire]) for wire in wires]


def test_try_drives_a_class_and_refuses_what_is_no_list_of_calls(project):
    project.add("m", TALLY, {"slip": (("+=", "="), ("+=", "-="))}, "values: python")
    workspace = Workspace(project.root)
    tried = try_input(workspace, "m", "(1,), [('add', 2), ['add', 'x']]", None)
    assert tried["fixed"] == [{"$tuple": [3]}, "raised TypeError"]
    for text, cause in (("[1, 2]", "a list of calls"), ("[[1], ['add']]", "a list of calls"), ("[open()]", "`open`")):
        with pytest.raises(AuthoringError, match=cause):
            try_input(workspace, "m", text, None)


def test_an_accept_that_raises_is_the_authors_error(project):
    accept = "\ndef accept(args, actual, expected):\n    return args[actual]\n"
    project.add()
    project.write("mechanisms/fee/model.py", project.read("mechanisms/fee/model.py") + accept)
    with pytest.raises(AuthoringError, match="`accept` gave no decision on 14: raised IndexError"):
        try_input(Workspace(project.root), "fee", "[15, 7]", None)
