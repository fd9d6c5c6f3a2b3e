import json
import shutil

import pytest
from publishing_support import emit, export, rows_in
from support import FEE_MODEL

from authoring.cases.case import Case
from authoring.cases.splits import Splits
from authoring.errors import AuthoringError
from authoring.publishing.export.overlap import Benchmark

THIRDS = Splits((1, 1, 1))
HELPERS = {"h": "def h(x):\n    return x % 7\n", "g": "def g(y):\n    return abs(y) // 2\n"}
SHAPES = ["{}", "sum([{}])", "[{} for _ in 'ab'][-1]", "dict(k={}).get('k') or len('')", "(lambda: int({}))()"]


def add(project, name, shape, helpers="", extra=""):
    result = "min(500, max(0, days - 14) * rate)"
    body = SHAPES[shape].format("days - 14") + "".join(f" + {each}(rate)" for each in helpers)
    model = FEE_MODEL.replace(result, body) + "".join(HELPERS[each] for each in helpers)
    project.add(name, model, extra=f"repair_access: open\n{extra}")


def splits(project, *options):
    said = export(project, "out", "--ratios=1,1,1", *options)
    paths = project.root.glob("out/data/*")
    return said, {json.loads(row)["mechanism"]: path.stem for path in paths for row in path.read_bytes().splitlines()}


def name_outside(split):
    return next(f"m{number}" for number in range(99) if THIRDS.of(f"m{number}") != split)


def test_a_newcomer_that_joins_two_groups_moves_one_and_the_export_says_why(project):
    other = name_outside(THIRDS.of("fee"))
    add(project, "fee", 0, "h")
    add(project, other, 1, "g")
    emit(project)
    said, before = splits(project)
    assert "moved" not in said
    add(project, "both", 2, "gh")
    emit(project, "both")
    said, after = splits(project)
    assert set(after.values()) == {before["fee"]}
    assert f"{other} moved from {before[other]} to {before['fee']}: shared code" in said and "since both came" in said


def test_a_rename_that_moves_a_split_is_reported_until_the_group_is_kept(project):
    name = name_outside(THIRDS.of("fee"))
    project.add()
    emit(project)
    shutil.move(project.root / "mechanisms/fee", project.root / "mechanisms" / name)
    spec = f"mechanisms/{name}/mechanism.yaml"
    project.write(spec, project.read(spec) + "    renamed_from: fee/free-period\n")
    emit(project)
    assert f"from {THIRDS.of('fee')} to {THIRDS.of(name)}: it was renamed; `group: fee`" in splits(project)[0]
    project.write(spec, "group: fee\n" + project.read(spec))
    emit(project)
    assert "warning" not in splits(project)[0]


def test_sources_stay_whole_and_a_benchmark_is_excluded(project):
    for shape, (source, helpers) in enumerate([("one", ""), ("one", ""), ("one", "h"), ("two", "h"), ("three", "")]):
        origin = f"license: MIT\norigin: {{name: T/{shape}, credit: {source}. By A}}"
        add(project, f"{source}-{shape}", shape, helpers, origin)
    emit(project)
    assert any(len({splits(project, "--seed", seed)[1][f"one-{n}"] for n in range(3)}) > 1 for seed in range(1, 4))
    seed = next(seed for seed in range(99) if len(set(map(Splits((1, 1, 1), seed).of, ("one", "two", "three")))) == 3)
    said, found = splits(project, "--split-by=source", "--seed", seed)
    assert {name for name, split in found.items() if split != found["one-0"]} == {"three-4"}
    assert "two moved from" in said and "shares a group with one" in said

    task = {"task_id": 1, "text": "A remainder.", "code": "def rem(n):\n  return n % 7", "test_list": ["assert rem(8)"]}
    splits(project, "--exclude", project.write("tasks.jsonl", json.dumps(task)))
    assert {row["mechanism"] for row in rows_in(project.root / "out")} == {"one-0", "one-1", "three-4"}
    assert "leaves out 10 cases that overlap an excluded benchmark" in project.read("out/README.md")


def test_cases_from_before_groups_were_stored_are_not_split_through_a_helper(project):
    add(project, "fee", 0, "h")
    emit(project)
    shutil.move(project.root / "mechanisms/fee", project.root / "fee")
    add(project, other := name_outside(THIRDS.of("fee")), 1, "h")
    emit(project, other)
    shutil.move(project.root / "fee", project.root / "mechanisms/fee")
    with pytest.raises(AuthoringError, match="share `h`, and would be in different splits"):
        splits(project)


def test_a_benchmark_overlaps_by_its_text_too(emitted):
    case = emitted.records()[0]
    words, code = case["contract"].split(), "def f(x):\n    return x\n"
    texts = [" ".join(words[2:9]).upper(), "So " + " ".join(words[:16]) + " and more", " ".join(words[:8]) + " or not"]
    assert [Benchmark([(code, text)]).overlaps(Case(case)) for text in texts] == [True, True, False]
