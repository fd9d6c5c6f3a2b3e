"""The candidate's process. It sees arguments, and answers with results and traces, which nobody trusts."""

import json
import marshal
import os
import resource
import signal
from typing import Any

from authoring.mining.search.branch_distance import Probes, Trace
from authoring.mining.search.features import Features
from authoring.oracle.outcome import Stop
from authoring.oracle.runner import Runner
from authoring.oracle.units import units_of
from authoring.sandbox.guest.loading import load_program
from authoring.sandbox.guest.scripts import new_module
from authoring.sandbox.programs import as_sent
from authoring.source.program import Program
from authoring.values.convention import Convention

_SLEEP_SECONDS = 2
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def handle(request: dict[str, Any]) -> int:
    """Write a line of JSON with the probes' sites, and then one for each question. Questions come in batches."""
    channel = os.dup(1)
    os.dup2(2, 1)
    program, convention = Program.from_json(request["program"]), Convention.from_json(request["convention"])
    runner, probes = Runner(request["steps"], convention, reference=program), Probes(Features(), is_thorough=True)
    sites, probed = [], None
    if request["has_probes"]:
        units = units_of(program.code)
        codes = [probes.probed(unit)[0] for unit in units]
        probed = runner.load(units, codes, helpers=probes.functions, is_candidate=True)
        sites = [[probes.boundaries(site)[0], *site] for unit in units for site, _ in probes.probed(unit)[1]]
        plain = runner.load(units, is_candidate=True)
    else:
        load_program(as_sent(program), convention.entry, namespace := new_module("candidate"))
        plain = runner.stage(namespace)

    def end_if_asleep(*_: object) -> None:
        """On a busy machine, the time may have gone in waiting for a core."""
        if _sleeps() > sleeps[0]:
            os._exit(1)
        signal.alarm(_SLEEP_SECONDS)

    sleeps = [0]
    signal.signal(signal.SIGALRM, end_if_asleep)

    def answer(args: bytes, steps: int, is_traced: bool) -> list[Any]:
        probes.trace = trace = Trace()
        # Out of CPU time or asleep, this process ends, and the job starts another.
        signal.setitimer(signal.ITIMER_PROF, runner.call_seconds)
        signal.alarm(_SLEEP_SECONDS)
        sleeps[0] = _sleeps()
        outcome = runner.run(probed if is_traced and probed else plain, args, steps)
        signal.alarm(0)
        stop = outcome.name if isinstance(outcome, Stop) else ""
        seen = f"{trace.features:x}", [*trace.gaps], [*trace.gaps.values()], trace.mismatches, trace.looked_up
        return [stop, runner.codec.result(outcome), runner.steps_used, *seen]

    def send(lines: list[Any]) -> None:
        data = "".join(_encode(each) + "\n" for each in lines).encode()
        while data:
            data = data[os.write(channel, data) :]

    send([sites])
    with open(channel, "rb", closefd=False) as questions:
        while size := questions.read(4):
            send([answer(*each) for each in marshal.loads(questions.read(int.from_bytes(size)))])
    return 0


def _sleeps() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
