"""A top-level statement stays in a stage if it alters what the stage uses, however it reaches it."""

import pytest

from authoring.spec.stages import Model

ROWS = "ROWS = [[1, 2], [3, 4]]\n"
REFERENCE = "\ndef reference(): return repr(ROWS)\ninputs = None\n"
BOX = "class Box:\n    def __init__(self, rows): self.rows = rows\n    def grow(self): self.rows.append(5)\n"


def result(code, entry):
    namespace = {"__name__": "__main__"}
    exec(code, namespace)
    return namespace[entry]()


@pytest.mark.parametrize(
    "setup",
    [
        "for row in ROWS:\n    row += [100]",
        "for index, row in enumerate(ROWS):\n    row *= 2",
        "row = ROWS[0]\nrow += [5]",
        "def grow(row):\n    row += [5]\ngrow(ROWS[1])",
        "def grow(*rows):\n    for row in rows:\n        row.append(5)\ngrow(*ROWS)",
        "def grow(a, b):\n    b.append(5)\ngrow(*ROWS)",
        "def grow(rows=ROWS):\n    rows.append(5)\ngrow()",
        "first, second = ROWS\nsecond.append(5)",
        "first, *rest = ROWS\nrest[0].append(5)",
        "other = ROWS = []\nother.append(5)",
        "row = ROWS[0] if ROWS else []\nrow.append(5)",
        "(ROWS[0] or []).append(5)",
        "if row := ROWS[0]:\n    row.append(5)",
        "if True:\n    row = ROWS[0]\nrow.append(5)",
        "for row in ROWS:\n    pass\nrow.append(5)",
        "both = [ROWS, []]\nboth[0].append(5)",
        "both = {}\nboth['a'] = ROWS\nboth['a'].append(5)",
        "both = []\nboth.append(ROWS)\nfor each in both:\n    each.clear()",
        "copy = list(ROWS)\ncopy[0].append(5)",
        "evens = [row for row in ROWS if row[0] > 1]\nevens[0].append(5)",
        "max(ROWS).append(5)",
        "def last(rows): return rows[-1]\nlast(ROWS).append(5)",
        "def table(): return ROWS\ntable()[0] = 5",
        "grow = lambda row: row.append(5)\ngrow(ROWS)",
        "def grow(row): row.append(5)\nlist(map(grow, ROWS))",
        "done = list(map(lambda row: row.append(5), ROWS))",
        "from functools import partial\ndef grow(row, n): row.append(n)\npartial(grow, ROWS)(5)",
        "def a(rows): rows.append(5)\ndef b(): ROWS.reverse()\nfor step in (b,):\n    step()",
        "done = ROWS.reverse()",
        BOX + "box = Box(ROWS)\nbox.grow()",
        "class Setup:\n    ROWS.append(5)",
        "from contextlib import nullcontext\nwith nullcontext(ROWS) as rows:\n    rows.append(5)",
    ],
)
def test_a_statement_that_alters_a_used_value_is_kept(setup):
    text = ROWS + setup + REFERENCE
    assert result(text, "reference") != result(ROWS + REFERENCE, "reference")
    assert result(Model(text).reference(), "solve") == result(text, "reference")


@pytest.mark.parametrize(
    "setup",
    [
        "other = list(ROWS)\nother.append(5)",
        "other = ROWS + [[5]]\nother += [6]",
        "other = [ROWS]\nother.append(5)",
        "other = 0\nfor row in ROWS:\n    other += row[0]",
        "other = ROWS[0][0]\nother += 1",
        "def scaled(n, k):\n    n *= k\n    return n\nother = scaled(ROWS[0][0], 3)",
        "for row in ROWS:\n    for other in row:\n        other += len(row)",
        "for row in ROWS:\n    other = len(row)\nfor row in [[]]:\n    row.append(5)",
        "def doubled(rows): return [*rows, *rows]\nother = doubled(ROWS)\nother.pop()",
    ],
)
def test_a_statement_that_only_reads_it_is_left_behind(setup):
    assert Model(ROWS + setup + REFERENCE).reference() == Model(ROWS + REFERENCE).reference()


ROW = "@dataclasses.dataclass\nclass Row:\n    count: Count\n    name: 'Name'\nCount, Name = int, str\n"


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
@pytest.mark.parametrize(
    "reading",
    [
        "[field.type for field in dataclasses.fields(Row)]",
        "Row.__annotations__",
        "typing.get_type_hints(Row, {'Count': Count, 'Name': Name})",
        "inspect.signature(scale).parameters['n'].annotation",
    ],
)
def test_annotations_stay_where_the_code_reads_them(future, reading):
    text = f"{future}import dataclasses, inspect, typing\nCount = int\n{ROW}def scale(n: Count): pass\n"
    text += f"def reference(): return repr({reading})\ninputs = None\n"
    assert result(Model(text).reference(), "solve") == result(text, "reference")


def test_they_go_where_it_reads_only_the_fields_names():
    text = f"import dataclasses\n{ROW}def reference(): return [field.name for field in dataclasses.fields(Row)]\n"
    assert "count: object" in Model(text).reference()
