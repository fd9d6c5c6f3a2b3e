"""A default public build gives nothing away, and no definition is in two splits."""

import ast
import json
import re
from collections import defaultdict
from random import Random

import pytest
from publishing_support import emit, export, files_in, rows_in
from support import FEE_MODEL, Project

from authoring.cases.case import Case
from authoring.publishing.leaks import Exposure, safe_together
from authoring.source.program import Program

HEAD = FEE_MODEL.partition("def reference")[0]
# Each number is in one line of one definition, so a fault is a change of that number.
HELPERS = {name: f"def {name}(x):\n    return x % {n} + x // 3\n" for name, n in (("h", 17), ("g", 19), ("k", 23))}


def drawn_mechanisms(random, count):
    """Each as its code, its faults' numbers and whether it is open. Some are twins, with or without other names."""
    mechanisms = {}
    for index in range(count):
        if mechanisms and random.random() < 0.25:
            code = random.choice(list(mechanisms.values()))[0].replace("rate", random.choice(["rate", "price"]))
        else:
            used = random.sample(sorted(HELPERS), random.choice([0, 1, 1, 2]))
            calls = "".join(f" + {name}(days)" for name in used)
            code = "".join(HELPERS[name] + "\n\n" for name in used)
            code += f"def solve(days, rate):\n    base = max(0, days - {30 + index}) * rate\n"
            code += f"    return min({700 + index}, base){calls}\n"
        numbers = re.findall(r"\b\d{2,}\b", code)
        mechanisms[f"m{index}"] = code, random.sample(numbers, 2), random.random() < 0.3
    return mechanisms


def changed(code, number, step):
    return re.sub(rf"\b{number}\b", str(int(number) * step), code)


def exposure(family, code, number, is_open=False, **files):
    texts = {"broken": changed(code, number, 3), "attempt": changed(code, number, 5), "fixed": code}
    stages = {name: Program({"solve.py": text, **files}, "solve") for name, text in texts.items()}
    return Exposure.of(family, family.partition("/")[0], is_open, stages)


def shows(viewer, held):
    """By the test's own measure: the other's code has the number that the repair brings back."""
    (code, own, is_open), (_, number, is_held_open) = viewer, held
    return not is_held_open and (is_open or own != number) and bool(re.search(rf"\b{number}\b", code))


@pytest.mark.parametrize("seed", range(4))
def test_no_chosen_fault_shows_another_s_repair_and_no_absent_mechanism_could_appear(seed):
    random = Random(seed)
    for _ in range(50):
        faults = {
            f"{name}/{number}": (code, number, is_open)
            for name, (code, numbers, is_open) in drawn_mechanisms(random, 7).items()
            for number in numbers
        }
        chosen = safe_together([exposure(family, *fault) for family, fault in faults.items()])
        assert not [(a, b) for a in chosen for b in chosen - {a} if shows(faults[a], faults[b])]
        present = {family.partition("/")[0] for family in chosen}
        for family, fault in faults.items():
            rivals = [faults[other] for other in chosen]
            is_near = any(fault[1] == rival[1] and not rival[2] for rival in rivals)  # one number, under other names
            is_unsafe = any(shows(fault, rival) or shows(rival, fault) for rival in rivals)
            shares_a_function = any(_is_in_a_shared_function(fault, rival) for rival in rivals)
            assert family.partition("/")[0] in present or is_unsafe or is_near or shares_a_function


def _is_in_a_shared_function(one, other):
    """Where two faults are in one function, a splice of their tokens mends both."""
    return not one[2] and any(one[1] in each and other[1] in each for each in one[0].split("def "))


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("drawn"))
    mechanisms = drawn_mechanisms(Random(5), 8)
    for name, (code, numbers, is_open) in mechanisms.items():
        faults = {f"f{n}": tuple((f"{n}", f"{int(n) * step}") for step in (3, 5)) for n in numbers}
        project.add(name, HEAD + code.replace("def solve", "def reference"), faults, "repair_access: open" * is_open)
    emit(project)
    return project


def test_a_drawn_workspace_keeps_both_promises_through_the_commands(drawn):
    full = {record["id"]: Case(record) for record in drawn.records()}
    export(drawn, "out")
    rows = [row for row in rows_in(drawn.root / "out") if row["variant"] == 1]
    assert {row["repair_access"] for row in rows} == {"open", "members"} and len(rows) < len(full) / 5
    for row in rows:
        case = full[row["id"]]
        held = set(case.fixed.code.split("\n")) - set(case.broken.code.split("\n"))
        shown = [other["id"] for other in rows for line in held if other is not row and line in other["record"]]
        assert case.is_open or not shown
    for seed in range(4):
        export(drawn, "all", "--all-faults", "--ratios=1,1,1", "--seed", seed)
        splits = defaultdict(set)
        for path in drawn.root.glob("all/data/*"):
            for row in map(json.loads, path.read_bytes().splitlines()):
                for node in ast.parse(full[row["id"]].fixed.code).body:
                    splits[ast.dump(node).replace("price", "rate")].add(path.name)
        assert all(len(names) == 1 for names in splits.values())


def test_the_audit_finds_across_mechanisms_what_only_all_faults_gives_away(drawn):
    def borrowed(*options):
        fallen = json.loads(drawn.run("audit", "--json", "--search=0", *options).stdout)["fallen"]
        return [each for each in fallen if "shared-code" in each["baselines"] and each["repair_access"] == "members"]

    assert borrowed("--all-faults", "--one-per-mechanism") and not borrowed()


def test_a_fault_in_a_shared_helper_gives_way_to_one_that_lets_all_appear():
    a, b = (f"{HELPERS['h']}def solve(x):\n    return h(x) * {n} + x\n" for n in (41, 43))
    faults = [exposure("a/helper", a, 17), exposure("a/own", a, 41), exposure("b/helper", b, 17)]
    assert safe_together([*faults, exposure("b/own", b, 43)]) == {"a/own", "b/own"}
    assert safe_together([faults[0], faults[2]]) == {"a/helper", "b/helper"}  # neither has the right line


def test_a_case_that_carries_a_package_gives_way_to_the_functions_in_it():
    carrier = exposure("all/f", "def solve(x):\n    return x - 41\n", 41, **{"pkg.py": "".join(HELPERS.values())})
    others = [exposure(f"{name}/f", HELPERS[name].replace(name, "solve"), n) for name, n in (("h", 17), ("g", 19))]
    assert safe_together([carrier, *others]) == {"h/f", "g/f"}


def test_a_fault_whose_own_package_has_a_copy_of_its_repair_is_left_out():
    code = f"{HELPERS['h']}def solve(x):\n    return h(x) * 41 + x\n"
    faults = [exposure(f"a/{number}", code, number, **{"old.py": HELPERS["h"]}) for number in (17, 41)]
    assert safe_together(faults) == {"a/41"}


def test_a_lifted_copy_and_its_package_give_each_other_away():
    lifted, real = "def solve(x):\n    return h(x) * 41\n", "def f(x):\n    return tools.h(x) * 41\n"

    def stages(code):
        return {name: Program.single(changed(code, 41, n)) for name, n in (("broken", 3), ("attempt", 5), ("fixed", 1))}

    for is_open in (False, True):
        copy = Exposure.of("copy/f", "g", is_open, stages(lifted), in_project=stages(real))
        assert len(safe_together([copy, exposure("carrier/f", real, 41, not is_open)])) == 1


def test_a_line_counts_in_unrelated_code_unless_it_is_an_idiom():
    codes = [f"def solve(x):\n    x = abs(x) % 97 + x\n    return x * {100 + n}\n" for n in range(12)]
    users = [exposure(f"m{n}/f", code, 100 + n, is_open=True) for n, code in enumerate(codes)]
    held = exposure("held/f", codes[0].replace("100", "7"), 97)
    assert safe_together([held, *users[:2]]) == {"held/f"}
    assert len(safe_together([held, *users])) == 13


def test_nothing_public_names_a_held_origin_or_a_path_of_the_machine(project):
    def add(name, origin, extra=""):
        project.add(name, extra=f"license: MIT\norigin: {{name: '{origin}', credit: shop. Copyright 2020 A}}\n{extra}")
        spec = f"mechanisms/{name}/mechanism.yaml"
        prose = project.read(spec).replace("A rule", "Late fee").replace("Rules matter.", "'`late_fee` is old code.'")
        contract = "A fee. >>> shop.late_fee(20, 1) `late_fee` is called `solve` here."
        project.write(spec, prose.replace("Apply the rule.", contract))

    add("tasks-4711", "Tasks/4711", "source: https://example.org/Tasks/4711")
    add("shop-late-fee", "/home/someone/shop.py::late_fee")
    emit(project)
    export(project, "public", "--all-faults")
    project.run("site", "--out", "public/site")
    text = b"".join(files_in(project.root / "public").values()).decode(errors="replace")
    assert not re.findall(r"(?i)late.?fee|tasks.4711|someone", text) and "Copyright 2020 A" in text
    assert {row["contract"] for row in rows_in(project.root / "public")} == {"A fee. >>> solve(20, 1)"}
    export(project, "member", "--edition=member")
    assert {row["origin"] for row in rows_in(project.root / "member")} == {"Tasks/4711", "shop.py::late_fee"}
