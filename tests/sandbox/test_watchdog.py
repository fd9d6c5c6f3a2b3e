import subprocess
import sys

import pytest

STUCK_AT_ONCE = """
import itertools, os
from authoring.sandbox.watchdog import BUSY, CALL, Watchdog

def work():
    watchdog.pulse[CALL] += 1
    if watchdog.fatal_calls:
        return "replayed without it"
    watchdog.pulse[BUSY] = 1
    sum(itertools.repeat(0))

watchdog = Watchdog(0.1)
print(watchdog.isolated(work), flush=True)
os._exit(0)  # as a worker does, since the timers still run
"""


def test_a_c_call_that_sticks_before_the_first_tick_is_ended():
    run = subprocess.run([sys.executable, "-c", STUCK_AT_ONCE], capture_output=True, text=True, timeout=60, check=True)
    assert run.stdout == "replayed without it\n"


@pytest.mark.parametrize("work", ["os._exit(3)", "bytes(1 << 60)"])
def test_work_that_ends_outside_a_call_is_put_down_to_the_job(work):
    script = f"""
import os
from authoring.sandbox import jobs, replies
from authoring.sandbox.watchdog import Watchdog

reply = jobs.packed(lambda: Watchdog(1).isolated(lambda: {work}), replies.encoded)
print(type(replies.decoded(reply)).__name__, flush=True)
os._exit(0)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "JobEnded\n"
