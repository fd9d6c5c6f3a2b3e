"""Judge the work by the checks.json beside this program. It runs inside a task, with only the standard library."""

import argparse
import json
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from authoring.errors import AuthoringError
from authoring.files import read_python
from authoring.sandbox.choosing import available_sandbox
from authoring.sandbox.environments import adopt
from authoring.scoring.feedback import failure_lines
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Trial
from authoring.source.program import SINGLE_FILE, Program
from authoring.spec.checkouts import program_in
from authoring.spec.projects import Layout

CHECKS_FILE = "checks.json"
PROJECT_FOLDER = "project"
REQUIREMENTS_FOLDER = "/opt/requirements"
NOT_SEARCHED = "a Harbor task has neither the reference nor Hypothesis; `fm-author score` searches"
_REPAIRED, _NOT_REPAIRED, _OUR_FAILURE = 0, 1, 2
_NOBODY = 65534


def main() -> int:
    home = Path(sys.argv[0]).absolute().parent
    parser = argparse.ArgumentParser(description="Run the checks on a program.")
    parser.add_argument("program", nargs="?", type=Path, help="a file, or the folder of a project")
    parser.add_argument("--reward", type=Path, metavar="FILE", help="write 1 or 0 here")
    options = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    if options.reward:
        return _write_reward(options.program, home, options.reward)
    return _judged(options.program, home)


def _write_reward(program: Path | None, home: Path, reward: Path) -> int:
    """A failure of ours leaves no reward, so that Harbor reports an error and not a wrong repair."""
    reward.parent.mkdir(parents=True, exist_ok=True)
    reward.unlink(missing_ok=True)
    if (pid := os.fork()) == 0:  # only the child may give up root
        try:
            os._exit(_judged(program, home, reward.parent))
        except BaseException:
            traceback.print_exc()
            os._exit(_OUR_FAILURE)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    reward.unlink(missing_ok=True)
    if status not in (_REPAIRED, _NOT_REPAIRED):
        return _OUR_FAILURE
    reward.write_text("1\n" if status == _REPAIRED else "0\n")
    return 0


def _judged(program: Path | None, home: Path, logs: Path | None = None) -> int:
    task = json.loads((home / CHECKS_FILE).read_bytes())
    broken = Program.from_json(task["broken"])
    harness = Harness.of(task["stored"], broken)
    if broken.requirements:
        adopt(broken.requirements, Path(REQUIREMENTS_FOLDER).resolve(strict=True))
    candidate: str | Program
    try:
        if task["layout"]:
            candidate = program_in(program or home / PROJECT_FOLDER, Layout(*task["layout"]), broken)
        else:
            candidate = read_python(program or home / SINGLE_FILE)
    except AuthoringError as error:
        print(f"error: {error}")
        return _NOT_REPAIRED
    has_sandbox = available_sandbox() != "none"
    if logs and not has_sandbox and not _give_up_root(home, logs):
        print("warning: with no sandbox and no other user, the program could read the hidden checks from disk")
    trial = Trial(harness, candidate, sandbox=has_sandbox)
    _explain(trial, harness)
    return _REPAIRED if trial.verdict == "repaired" else _NOT_REPAIRED


def _explain(trial: Trial, harness: Harness) -> None:
    name = harness.broken.entry
    for label, failure in zip(harness.labels, trial.visible_outcomes()):
        print(f"{'FAIL' if failure else 'ok':5} {label}")
        if failure:
            for line in failure_lines(harness.convention, failure.args, failure.actual, failure.expected, name):
                print(f"      {line}")
    score = trial.score()
    if score.hidden_total or score.reason:
        print(score)
        if score.repaired:
            print(f"not searched: {NOT_SEARCHED}")
    else:
        print(f"Passed {score.visible_passed} of {score.visible_total} visible checks.")


def _give_up_root(home: Path, logs: Path) -> bool:
    """Go on as a user who can neither read the checks nor write the reward, nor look into this process."""
    with suppress(OSError):
        os.setgroups([])
        for path, mode in ((home / CHECKS_FILE, 0o600), (Path(sys.argv[0]), 0o644), (home, 0o755), (logs, 0o755)):
            path.chmod(mode)
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
        return True
    return False
