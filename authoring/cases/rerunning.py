"""Compare one record with its own hashes, and with what its scripts do now."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest

from authoring import limits
from authoring.cases.records import Record, digest, is_ours
from authoring.running.programs import ending, run_script
from authoring.running.workers import Sandbox
from authoring.values import brief, sha256


def mismatches(record: Record, sandbox: Sandbox) -> Iterator[tuple[str, str]]:
    """Each field of a record that is not what it should be, and how."""
    if is_ours(record) and digest(record) != record["sha256"]:
        yield "sha256", "the digest does not match, so some field was changed after the record was written"
    for stage, implementation in record["implementations"].items():
        if sha256(implementation["source"]) != implementation["sha256"]:
            yield f"implementations.{stage}.source", "the script does not have the recorded hash"
            continue
        run = run_script(implementation["source"], sandbox=sandbox, cpu_seconds=_cpu_seconds(record))
        if run.stopped_by or run.exit_code < 0:
            yield f"implementations.{stage}.source", f"the script {ending(run)}"
            continue
        stdout, stderr = (stream.decode(errors="replace") for stream in (run.stdout, run.stderr))
        for key, message in _differences(record, stage, run.exit_code, stdout, stderr):
            yield f"verification.{stage}.{key}", message


def _cpu_seconds(record: Record) -> int:
    """A record with a raised step limit gets more time, up to a point."""
    guard = re.search(r"outcome_within\((\d{1,10}), solve", record["implementations"]["broken"]["source"])
    return min(4 * limits.cpu_seconds(int(guard[1])), 600) if guard else limits.CPU_SECONDS


def _differences(record: Record, stage: str, exit_code: int, stdout: str, stderr: str) -> Iterator[tuple[str, str]]:
    recorded = record["verification"][stage]
    try:
        printed = json.loads(stdout)
        observations, passed = list(printed["observations"]), printed["passed"]
    except (ValueError, KeyError, TypeError, RecursionError):
        yield (
            "stdout",
            f"the script printed no JSON line; it ended with {brief(stderr.strip().rpartition(chr(10))[2])}",
        )
        return
    for index, pair in enumerate(zip_longest(recorded["observations"], observations)):
        if len({json.dumps(each, sort_keys=True) for each in pair}) > 1:
            yield (
                f"observations[{index}]",
                f"recorded {brief(pair[0])}, but the script gives {brief(pair[1])}",
            )
            return
    for key, found in (("exit_code", exit_code), ("passed", passed), ("stdout", stdout), ("stderr", stderr)):
        if recorded[key] != found:
            yield key, f"recorded {brief(recorded[key], 80)}, but the script gives {brief(found, 80)}"
    if len(observations) != record["checks"]:
        yield "observations", f"there are {len(observations)}, but `checks` is {record['checks']}"
    if passed != (stage == "fixed"):
        yield "passed", "the repair must pass every check, and broken and the attempt must not"
