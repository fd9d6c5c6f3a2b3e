"""Compare one record with its own hashes, and with what its scripts do now."""

import json
from collections.abc import Iterator
from itertools import zip_longest

from authoring import limits
from authoring.cases.case import Case
from authoring.cases.records import Record
from authoring.json_places import Place
from authoring.sandbox.programs import run_script
from authoring.sandbox.runs import Run, ending
from authoring.sandbox.servers import Sandbox
from authoring.values import brief, sha256

_LONGEST_CPU_SECONDS = 600


def mismatches(case: Case, sandbox: Sandbox) -> Iterator[tuple[Place, str]]:
    """Each field of a record that is not what it should be, and how."""
    if case.is_ours and not case.matches_digest:
        yield ("sha256",), "the digest does not match, so some field was changed after the record was written"
    # Since format 3, a script shows what its code prints, and the record leaves that out.
    seconds, quiet = _cpu_seconds(case), case.is_ours and case.provenance.format >= 3
    for stage, implementation in case.record["implementations"].items():
        script, place = implementation["source"], ("implementations", stage, "source")
        if sha256(script) != implementation["sha256"]:
            yield place, "the script does not have the recorded hash"
            continue
        run = run_script(script, sandbox=sandbox, cpu_seconds=seconds, requirements=case.requirements, quiet=quiet)
        if run.stopped_by or run.exit_code < 0:
            yield place, f"the script {ending(run)}"
            continue
        for within, message in _differences(case.record, stage, run):
            yield ("verification", stage, *within), message


def _cpu_seconds(case: Case) -> int:
    """As much time as emit allows, which grows with a raised step limit, up to a point."""
    harness = case.record.get("harness")
    stated = harness.get("cpu_seconds") if isinstance(harness, dict) else None
    seconds = max(limits.cpu_seconds(case.steps or 0), stated if isinstance(stated, int) else 0)
    return min(4 * seconds, _LONGEST_CPU_SECONDS) if case.is_ours else limits.CPU_SECONDS


def _differences(record: Record, stage: str, run: Run) -> Iterator[tuple[Place, str]]:
    recorded = record["verification"][stage]
    stdout, stderr = (stream.decode(errors="replace") for stream in (run.stdout, run.stderr))
    try:
        printed = json.loads(stdout)
        observations, passed = list(printed["observations"]), printed["passed"]
    except (ValueError, KeyError, TypeError, RecursionError):
        last_words = stderr.strip().rpartition("\n")[2]
        yield ("stdout",), f"the script printed no JSON line; it ended with {brief(last_words)}"
        return
    for index, (old, new) in enumerate(zip_longest(recorded["observations"], observations)):
        # As texts, in which true is not 1.
        if json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True):
            yield ("observations", index), f"recorded {brief(old)}, but the script gives {brief(new)}"
            return
    for key, found in (("exit_code", run.exit_code), ("passed", passed), ("stdout", stdout), ("stderr", stderr)):
        if recorded[key] != found:
            yield (key,), f"recorded {brief(recorded[key], 80)}, but the script gives {brief(found, 80)}"
    if len(observations) != record["checks"]:
        yield ("observations",), f"there are {len(observations)}, but `checks` is {record['checks']}"
    if passed != (stage == "fixed"):
        yield ("passed",), "the repair must pass every check, and broken and the attempt must not"
