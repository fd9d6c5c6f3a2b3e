"""Compare one record with its own hashes, and with what its scripts do now."""

import json
from collections.abc import Iterator
from itertools import zip_longest

from authoring import limits
from authoring.cases.records import Record, digest, is_ours
from authoring.cases.script_parts import our_script_parts
from authoring.json_places import Place, spelled
from authoring.sandbox.programs import run_script
from authoring.sandbox.runs import Run, ending
from authoring.sandbox.servers import Sandbox
from authoring.values import brief, sha256

_LONGEST_CPU_SECONDS = 600


def has_wrong_digest(record: Record) -> bool:
    return is_ours(record) and digest(record) != record["sha256"]


def mismatches(record: Record, sandbox: Sandbox) -> Iterator[tuple[str, str]]:
    """Each field of a record that is not what it should be, and how."""
    return ((spelled(place), message) for place, message in placed_mismatches(record, sandbox))


def placed_mismatches(record: Record, sandbox: Sandbox) -> Iterator[tuple[Place, str]]:
    if has_wrong_digest(record):
        yield ("sha256",), "the digest does not match, so some field was changed after the record was written"
    for stage, implementation in record["implementations"].items():
        if sha256(implementation["source"]) != implementation["sha256"]:
            yield ("implementations", stage, "source"), "the script does not have the recorded hash"
            continue
        run = run_script(implementation["source"], sandbox=sandbox, cpu_seconds=_cpu_seconds(record))
        if run.stopped_by or run.exit_code < 0:
            yield ("implementations", stage, "source"), f"the script {ending(run)}"
            continue
        for place, message in _differences(record, stage, run):
            yield ("verification", stage, *place), message


def _cpu_seconds(record: Record) -> int:
    """As much time as emit allows, which grows with a raised step limit, up to a point."""
    parts = our_script_parts(record["implementations"]["broken"]["source"])
    harness = record.get("harness")
    stated = harness.get("cpu_seconds") if isinstance(harness, dict) else None
    seconds = max(limits.cpu_seconds((parts and parts.steps) or 0), stated if isinstance(stated, int) else 0)
    return min(4 * seconds, _LONGEST_CPU_SECONDS) if is_ours(record) else limits.CPU_SECONDS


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
