"""From the text of packages and datasets to targets that stand alone."""

import gzip
import json
import textwrap

import pytest
from targets import targets_in

from authoring.errors import Problem
from authoring.generation.harvesting.targets import Cause, Target
from authoring.sandbox.programs import call_each
from authoring.spec.package_model import lifted

TASK = {
    "task_id": "Demo/1",
    "prompt": 'def double(n):\n    """Return twice n."""\n',
    "canonical_solution": "    return n * 2\n",
    "test": "def check(candidate):\n    assert candidate(2) == 4\n",
    "entry_point": "double",
}
ROW = json.dumps(TASK).encode()


def found(folder, files, source="."):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return targets_in(folder / source)


def result(program, *args):
    [value] = call_each(program, [json.dumps(args)]).values
    return value


def function(code, name="reference"):
    namespace = {}
    exec(code, namespace)
    return namespace[name]


SIBLINGS = {
    "pkg/__init__.py": "from .inner import *\nimport missing_package",
    "pkg/inner/__init__.py": "from ._deep import *",
    "pkg/inner/_deep.py": "LIMIT = 100\nTABLE = {}\nTABLE['k'] = LIMIT\n"
    "def _step(n): return n + TABLE['k']\nstep = _step",
}


@pytest.mark.parametrize(
    ("top", "inside", "call"),
    [
        ("from .inner._deep import _step as other", "", "other"),
        ("from pkg import step", "", "step"),
        ("from . import inner", "", "inner.step"),
        ("import pkg.inner._deep", "", "pkg.inner._deep._step"),
        ("import pkg.inner as module", "", "module.step"),
        ("from .inner import *", "", "step"),
        ("", "from .inner import step", "step"),
        ("try:\n    from accelerator import step\nexcept ImportError:\n    from .inner import step", "", "step"),
        ("try:\n    from .inner import step\nexcept ImportError:\n    step = None", "", "step"),
    ],
)
def test_helpers_come_from_sibling_modules_and_keep_their_own_constants(tmp_path, top, inside, call):
    main = f"{top}\nLIMIT = 5\ndef _step(n): return n * LIMIT\ndef f(n):\n    'Add things up.'\n    {inside}\n"
    [target] = found(tmp_path, SIBLINGS | {"pkg/main.py": f"{main}    return _step({call}(n))"}, "pkg/main.py")
    assert result(target.program, 1) == 505
    assert "TABLE['k'] = LIMIT" in target.code
    if "accelerator" not in top:
        assert result(lifted(target.program), 1) == 505


def test_a_sibling_s_own_max_does_not_hide_the_builtin(tmp_path):
    files = {"a.py": "from b import g\ndef f(n):\n    'The larger one.'\n    return max(n, g(n))"}
    [target] = found(tmp_path, files | {"b.py": "def max(n): return n * 3\ndef g(n): return max(n)"}, "a.py")
    assert result(target.program, 2) == result(lifted(target.program), 2) == 6


@pytest.mark.parametrize(
    ("top", "body", "cause", "detail"),
    [
        ("import numpy as np", "return np.sum(n)", Cause.THIRD_PARTY, "numpy"),
        ("from random import randint as pick", "return pick(0, n)", Cause.IMPURE, "random.randint"),
        ("from datetime import date", "return date.today().year - n", Cause.IMPURE, "today"),
        ("from .gone import g", "return g(n)", Cause.NOT_ALONE, ".gone"),
        ("", "return n", Cause.TRIVIAL, ""),
    ],
)
def test_what_cannot_be_a_case_is_skipped_with_its_cause(tmp_path, top, body, cause, detail):
    [passed] = found(tmp_path, {"a.py": f"{top}\ndef f(n):\n    'Does a thing.'\n    {body}"})
    assert (passed.skip.cause, detail in passed.skip.detail) == (cause, True)


def test_only_what_a_function_uses_counts_against_it(tmp_path):
    text = "import numpy\nimport os.path\nprint(input())\ndef f(open):\n 'Its folder.'\n return os.path.dirname(open)"
    [target] = found(tmp_path, {"a.py": text, "tests/test_a.py": "def test_f(): pass"})
    assert result(target.program, "a/b") == "a" and target.program.lenient


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.jsonl", b"\xef\xbb\xbf" + ROW + b"\r\n\r\n"),
        ("t.jsonl.gz", gzip.compress(ROW, mtime=0)),
        ("T.JSONL", ROW.replace(b"\\n", b"\\r\\n")),
        ("t.jsonl", json.dumps(TASK | {"buggy_solution": None, "prompt": TASK["prompt"].strip()}).encode()),
    ],
)
def test_a_dataset_reads_the_same_however_it_was_saved(tmp_path, name, data):
    [target] = found(tmp_path, {name: data}, name)
    assert (target.origin, target.description, function(target.code)(4)) == ("Demo/1", "Return twice n.", 8)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{oops", "not valid JSON"),
        (b"[1]", "must be a JSON object"),
        (ROW.replace(b"twice", b"\xe9"), "not UTF-8"),
        (ROW.replace(b'"test"', b'"tests"'), "has no `test`"),
        (ROW.replace(b"n * 2", b"n *"), "not valid Python"),
        (ROW.replace(b'"double"', b'"triple"'), "does not define `triple`"),
    ],
)
def test_a_malformed_row_is_reported_with_its_line_and_the_rest_go_on(tmp_path, line, message):
    problem, target = found(tmp_path, {"t.jsonl": b"\n" + line + b"\n" + ROW}, "t.jsonl")
    assert isinstance(problem, Problem) and (problem.line, message in problem.message) == (2, True)
    assert isinstance(target, Target)


def test_a_cut_off_archive_is_reported(tmp_path):
    assert (
        "cannot be read" in found(tmp_path, {"t.jsonl.gz": gzip.compress(ROW, mtime=0)[:-9]}, "t.jsonl.gz")[-1].message
    )


def test_a_known_bug_in_a_helper_gets_its_own_helper(tmp_path):
    code = "def half(n): return n // 2\ndef f(n): return half(n) + 1"
    row = {"task_id": 7, "text": "Half of n, plus one.", "code": code, "test_list": ["assert f(4) == 3"]}
    [target] = found(tmp_path, {"t.jsonl": json.dumps(row | {"buggy_code": code.replace("2", "3")})}, "t.jsonl")
    assert [function(target.code + target.bug, name)(6) for name in ("reference", "given")] == [4, 3]
