"""Classes, keyword-only parameters, Python values and the keys that decide how results are compared."""

import pytest
from spec_files import MODEL, SPEC, changed, line_with, load, problems

HEAD = "title: T\ncategory: C\ncontract: K\nrelevance: R\n"
FAULT = "faults:\n  slip:\n    title: T\n    abstract: A\n    root_cause: C\n    failed_approach: F\n    repair: R\n"
IMPORT = "from hypothesis import strategies as st\n"
TALLY = """\
class Tally:
    def __init__(self, size):
        self.size, self.keys = size, []
    def add(self, key, *, times=1):
        self.keys += [key] * times
    def fresh(self):
        return Tally(self.size)
"""
DRIVEN = IMPORT + 'inputs = st.tuples(st.integers(1, 5))\nmethods = {"add": st.tuples(st.text())}\n'
CLASS_MODEL = DRIVEN + TALLY + "reference = Tally\n"


def edit(old, broken, attempt):
    return FAULT + f"    broken: {{replace: {old}, with: {broken}}}\n    attempt: {{replace: {old}, with: {attempt}}}\n"


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("tolerance: 1.0e-9", "tolerance", 1e-9),
        ("tolerance: 1e-6", "tolerance", 1e-6),
        ("values: python", "values", "python"),
        ("observe: arguments", "observe", ("arguments",)),
        ("observe: [messages, arguments]", "observe", ("arguments", "messages")),
    ],
)
def test_a_key_reaches_the_convention_and_the_fingerprint(project, line, field, value):
    plain, mechanism = load(project), load(project, f"{line}\n{SPEC}")
    assert getattr(mechanism.convention, field) == value
    assert mechanism.fingerprint != plain.fingerprint


def test_defaults_spelled_out_change_nothing(project):
    plain, mechanism = load(project), load(project, "values: json\nobserve: []\nraises: []\ntolerance: 0\n" + SPEC)
    assert mechanism.convention.has_short_script
    assert mechanism.fingerprint == plain.fingerprint


def test_exceptions_are_named_without_their_modules(project):
    mechanism = load(project, "raises: [ValueError, json.JSONDecodeError, KeyError]\n" + SPEC)
    assert mechanism.raises == ("JSONDecodeError", "KeyError", "ValueError")
    assert mechanism.fingerprint != load(project).fingerprint


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tolerance: tiny", "must be a number"),
        ("tolerance: -1e-9", "greater than or equal to 0"),
        ("tolerance: nan", "must be a number"),
        ("values: pickle", "must be 'json' or 'python'"),
        ("observe: [stdout]", "must be 'arguments', 'messages' or 'order'"),
        ("raises: ValueError, KeyError", "must be the name of an exception"),
        ("raises: [KeyEror]", "did you mean `KeyError`?"),
        ("origin: {name: a.py, credits: B}", "did you mean `credit`?"),
    ],
)
def test_a_bad_value_is_refused_on_its_line(project, line, message):
    [problem] = problems(project, f"{line}\n{SPEC}")
    assert problem.startswith("mechanism.yaml:1: ") and message in problem


def test_other_peoples_code_has_no_licence_unless_it_states_one(project):
    mechanism = load(project, changed(SPEC, "license: CC0-1.0", "origin: {name: 'a.py::fee', credit: B}"))
    assert (mechanism.is_foreign, mechanism.origin.name, mechanism.license) == (True, "a.py::fee", "unknown")


@pytest.mark.parametrize(
    ("inputs", "example", "passed"),
    [
        ("st.tuples(n)", "[1]", (0, ())),
        ("st.tuples(n, n).filter(all)", "[1, 2]", (0, ())),
        ("st.tuples(n, n, n)", "[1]", (2, ("scale", "cap"))),
        ("st.tuples(n)", "[1, 2, 3, 4]", (2, ("scale", "cap"))),
        ("n.map(lambda a: (a, a, a))", "[1]", (2, ("scale", "cap"))),
    ],
)
def test_keyword_only_parameters_count_once_an_input_may_cover_them(project, inputs, example, passed):
    model = f"{IMPORT}n = st.integers()\ninputs = {inputs}\ndef reference(a, b=1, *, scale=2, cap=9): return a\n"
    convention = load(project, HEAD + f"examples: [{{label: x, args: {example}}}]", model).convention
    assert (convention.positional, convention.keywords) == passed


def test_an_example_must_cover_a_required_keyword(project):
    model = f"{IMPORT}inputs = st.nothing()\ndef reference(a, *, scale): return a\n"
    [problem] = problems(project, HEAD + "examples: [{label: x, args: [1]}]", model)
    assert "the reference takes (a, *, scale)" in problem


def test_a_class_is_a_stage_under_its_own_name(project):
    mechanism = load(project, HEAD + edit("'* times'", "''", "'* 2'"), CLASS_MODEL)
    assert (mechanism.reference, mechanism.signature, mechanism.convention.entry) == (TALLY, "size", "Tally")
    assert mechanism.faults[0].attempt == TALLY.replace("* times", "* 2")
    assert mechanism.convention.method_keywords == (("add", 1, ("times",)),)
    assert mechanism.model_lines["methods"] == 3


def test_methods_are_part_of_the_fingerprint(project):
    other = changed(CLASS_MODEL, "st.text()", "st.none()")
    assert load(project, HEAD, CLASS_MODEL).fingerprint != load(project, HEAD, other).fingerprint


def test_a_whole_class_takes_the_references_name(project):
    buggy, tried = TALLY.replace("* times", "* 0"), TALLY.replace("* times", "* 2")
    model = CLASS_MODEL + buggy.replace("Tally", "Buggy") + "broken = Buggy\n" + tried.replace("Tally", "attempt")
    [fault] = load(project, HEAD + FAULT, model).faults
    assert (fault.broken, fault.attempt) == (buggy, tried)


def test_a_subclass_of_the_reference_would_publish_it(project):
    model = CLASS_MODEL + "class broken(Tally): pass\ndef attempt(size): pass\n"
    first, second = problems(project, HEAD + FAULT, model)
    assert "`broken` reaches `Tally`" in first and "`attempt` must be a class" in second


def test_a_dataclass_takes_its_fields(project):
    fields = "    size: int\n    keys: list = field(default_factory=list)\n    seen: int = field(init=False)\n"
    model = f"{DRIVEN}from dataclasses import dataclass, field\n@dataclass\nclass reference:\n{fields}"
    assert load(project, HEAD, model).signature == "size, keys=list()"


@pytest.mark.parametrize(
    "model", [MODEL + "methods = ['card', 'cash']\n", f"{IMPORT}inputs = st.tuples()\nclass reference(dict): pass\n"]
)
def test_it_takes_both_a_class_and_methods(project, model):
    assert load(project, HEAD, model).convention.has_short_script


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("[3]", "the constructor's arguments and a list of calls"),
        ("[3, [[add, a]]]", "the constructor's arguments and a list of calls"),
        ("[[3], [add, a]]", 'a call is a list of a method\'s name and its arguments, not "add"'),
        ("[[3], [[ad, a]]]", "`Tally` has no method `ad`; did you mean `add`?"),
        ("[[], []]", "gives the constructor 0 arguments, but it takes (size)"),
    ],
)
def test_an_example_for_a_class_has_its_shape_checked(project, args, message):
    spec = HEAD + f"examples:\n  - label: x\n    args: {args}\n"
    [problem] = problems(project, spec, CLASS_MODEL)
    assert problem.startswith(f"mechanism.yaml:{line_with(spec, 'args')}: ") and message in problem


NODES = f"""\
{IMPORT}class N:
    def __init__(self, value): self.value = value
    def size(self): return self.value + 1
class Maker(st.SearchStrategy): pass
class Unused: pass
inputs = st.tuples(st.builds(N, st.integers()) | Maker())
def reference(node): return node.size()
def accept(args, actual, expected): return actual == expected
def attempt(node): return 0
"""


def test_every_stage_holds_the_classes_that_inputs_draws(project):
    spec = "values: python\n" + HEAD + FAULT + "    broken: {replace: value + 1, with: value}\n"
    mechanism = load(project, spec, NODES)
    assert mechanism.classes == ("N",)
    assert all(code.startswith("class N_:") for code in mechanism.stages(mechanism.faults[0]).values())
    assert "+ 1" not in mechanism.faults[0].broken
    assert mechanism.accept.startswith("class accept_N:")
    assert "class" not in load(project, HEAD, NODES).reference


def test_field_types_count_where_inputs_draws_by_them(project):
    classes = "class Mark:\n    pass\n@dataclass\nclass Cell:\n    mark: Mark\n    count: int\n"
    model = (
        f"{IMPORT}from dataclasses import dataclass\n{classes}inputs = st.tuples(st.builds(Cell))\nreference = repr\n"
    )
    spec = "values: python\n" + HEAD
    mechanism = load(project, spec, model)
    assert mechanism.classes == ("Mark", "Cell")
    assert mechanism.fingerprint != load(project, spec, changed(model, "count: int", "count: str")).fingerprint


def test_a_class_without_methods_is_told_so(project):
    [problem] = problems(project, HEAD, changed(CLASS_MODEL, "methods =", "method ="))
    assert "define `methods` too" in problem
