"""Whether harvest keeps each known bug of QuixBugs that has JSON tests. Give the path of a clone of that repository."""

import ast
import json
import sys
from contextlib import nullcontext
from pathlib import Path

from benchmarks import harvest_sources as sources
from benchmarks import suite
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, show_table


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("quixbugs", type=Path)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and leave the mechanisms")
    options = parser.parse_args()
    tasks = [_task(options.quixbugs, path) for path in sorted(options.quixbugs.glob("json_testcases/*.json"))]
    with nullcontext(options.keep) if options.keep else suite.scratch() as root:
        root.mkdir(parents=True, exist_ok=True)
        file = sources.write_tasks(root.absolute() / "quix.jsonl", tasks)
        run = fm_author(root, "harvest", file, "--faults", 0, "--jobs", options.jobs, "--json", may_fail=True)
    report = json.loads(run.stdout)
    show_table(["lost", "because it"], [[each["origin"], each["reason"][:150]] for each in report["skipped"]])
    kept = sum("given" in each["faults"] for each in report["harvested"])
    return conclude([Target(f"of {len(tasks)} known bugs, kept", str(len(tasks)), str(kept), kept == len(tasks))])


def _task(repository: Path, tests: Path) -> dict:
    """In MBPP's layout. Results are compared as the repository's own test suite does."""
    name = tests.stem
    buggy, correct = (
        ast.parse((repository / folder / f"{name}.py").read_bytes()).body
        for folder in ("python_programs", "correct_python_programs")
    )
    code, buggy_code = (
        "\n".join(ast.unparse(n) for n in body if not isinstance(n, ast.Expr)) for body in (correct, buggy)
    )
    assertions = []
    for args, expected in map(json.loads, tests.read_text("utf-8").splitlines()):
        call = f"{name}({', '.join(map(repr, args))})"
        if name == "sqrt":
            assertions.append(f"assert abs({call} - {expected}) <= {args[-1]}")
        else:
            expected = list(map(tuple, expected)) if name == "hanoi" else expected
            assertions.append(f"assert {f'list({call})' if 'yield' in code else call} == {expected!r}")
    text = next(node.value.value for node in buggy if isinstance(node, ast.Expr)).strip()
    return {"task_id": name, "text": text, "code": code, "buggy_code": buggy_code, "test_list": assertions}


if __name__ == "__main__":
    sys.exit(main())
