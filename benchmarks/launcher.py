"""Run a command and write its cost to a file: `launcher.py FILE COMMAND...`.

A child's peak memory starts at its parent's size, so the parent has to be this small.
"""

import ctypes
import os
import resource
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    _, report, *command = sys.argv
    if sys.platform == "linux":
        # A worker that the command does not wait for becomes ours, so its CPU time is not lost.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    began = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - began
    orphans = _reap_orphans()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with open(report, "w") as file:
        print(seconds, usage.ru_utime + usage.ru_stime, megabytes, orphans, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))


def _reap_orphans() -> int:
    count = 0
    while True:
        try:
            os.wait()
        except ChildProcessError:
            return count
        count += 1


if __name__ == "__main__":
    main()
