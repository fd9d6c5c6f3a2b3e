import subprocess
import sys

import pytest
from support import environment

AS_ON_WINDOWS = """
import os, runpy, sys
del os.fork, os.register_at_fork
sys.modules.update(fcntl=None, resource=None)
"""


def said(code, *args):
    command = [sys.executable, "-c", AS_ON_WINDOWS + code, *args]
    return subprocess.run(command, env=environment(), capture_output=True, text=True)


@pytest.mark.parametrize("command", ["emit", "list"])
def test_a_command_gives_advice(command):
    run = said("runpy.run_module('authoring', run_name='__main__')", command)
    assert run.returncode == 2 and "WSL" in run.stderr and "Traceback" not in run.stderr


def test_the_api_gives_advice():
    assert "WSL" in said("import authoring; authoring.score").stderr.splitlines()[-1]
