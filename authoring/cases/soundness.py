"""Run a new case's code, and refuse the case unless it shows what it claims."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from authoring import limits
from authoring.sandbox.programs import call_each, run_scripts
from authoring.sandbox.runs import Run, ending
from authoring.spec.mechanism import Fault, Mechanism
from authoring.values import to_json
from authoring.values.convention import Convention

# A script makes many calls, and the machine may be slower than the one that mined them.
_TIME_FACTOR = 4


class Unsound(Exception):
    pass


def seconds_for(mechanism: Mechanism, calls: int = 0) -> int:
    return _TIME_FACTOR * limits.cpu_seconds(mechanism.steps) * (1 + calls // 100)


def run_variants(mechanism: Mechanism, variants: Sequence[Mapping[str, str]]) -> list[dict[str, Run]]:
    """Run each variant's script for each stage, in a clean process."""
    sources = [source for scripts in variants for source in scripts.values()]
    runs = iter(run_scripts(sources, cpu_seconds=seconds_for(mechanism)))
    return [dict(zip(scripts, runs)) for scripts in variants]


def require_storable(scripts: Mapping[str, str]) -> None:
    """A whole record holds them, and then the project and the checks."""
    if sum(map(len, scripts.values())) > limits.JSON_FILE_BYTES // 2:
        raise Unsound(f"its three scripts pass {limits.JSON_FILE_BYTES // 2 // limits.MB} MB, too much for a record")


def verification(stage: str, run: Run) -> dict[str, Any]:
    """What a script did, as a record holds it."""
    stdout, stderr = (stream.decode(errors="replace") for stream in (run.stdout, run.stderr))
    try:
        printed = json.loads(stdout)
        observations, passed = printed["observations"], printed["passed"]
    except (ValueError, KeyError, TypeError):
        said = (stderr.strip().rpartition("\n")[2] or stdout)[:200]
        raise Unsound(f"{stage}.py {ending(run)} without printing one JSON line: {said}".removesuffix(": ")) from None
    return {
        "exit_code": run.exit_code,
        "passed": passed,
        "elapsed_ms": round(run.seconds * 1000, 3),
        "observations": observations,
        "stdout": stdout,
        "stderr": stderr,
    }


def require_sound(fault: Fault, convention: Convention, runs: dict[str, dict[str, Any]]) -> None:
    remine = "`mine-fixtures --afresh`" if fault.published else "`mine-fixtures --force`"
    for seen in runs["fixed"]["observations"]:
        if not seen["passed"]:
            raise Unsound(
                f"the reference gives {convention.brief(seen['actual'])} for `{seen['check']}`, which expects "
                f"{convention.brief(seen['expected'])}; {remine} replaces the checks"
            )
    advice = remine if fault.published else f"a higher `checks:`, or {remine}"
    for stage in ("broken", "attempt"):
        if runs[stage]["passed"]:
            raise Unsound(f"{stage} passes every check; try {advice}")
    pairs = zip(runs["broken"]["observations"], runs["attempt"]["observations"])
    if all(convention.equal(first["actual"], second["actual"]) for first, second in pairs):
        raise Unsound(f"broken and the attempt give the same results; try {advice}")


def require_true_answers(mechanism: Mechanism, hidden: Sequence[dict[str, str]]) -> None:
    """No script runs the hidden checks, and a wrong one would fail every correct repair."""
    saved = list({(row["args"], row["expected"]): None for row in hidden})
    seconds, convention = seconds_for(mechanism, len(saved)), mechanism.convention
    results = call_each(mechanism.program, [args for args, _ in saved], cpu_seconds=seconds, convention=convention)
    if results.problem:
        raise Unsound(f"the reference fails on the saved inputs: {results.problem}")
    for (args, text), actual in zip(saved, results.values):
        expected = json.loads(text)
        if not convention.equal(actual, expected) and not _is_accepted(mechanism, json.loads(args), actual, expected):
            raise Unsound(
                f"the reference gives {convention.brief(actual)} for {convention.brief(json.loads(args))}, but "
                f"fixtures.json expects {convention.brief(expected)}; `mine-fixtures --force` replaces it"
            )


def _is_accepted(mechanism: Mechanism, args: Any, actual: Any, expected: Any) -> bool:
    if not mechanism.accept:
        return False
    triple = to_json([args, actual, expected])
    return call_each(mechanism.accept, [triple], entry="accept", convention=mechanism.convention).values == [True]
