"""A Harbor task's containers, as roots that have nothing but Python, its libraries and a shell."""

import os
import shutil
import subprocess
import sys
import tomllib

from publishing_support import program

PYTHON = os.path.realpath(sys.executable)


class Containers:
    """As under Harbor, the verifier starts from the task's image, and gets only the artifacts from the agent."""

    def __init__(self, task, folder, requirements=None):
        self.task, self.folder, self.requirements = task, folder, requirements
        self.app = shutil.copytree(task / "environment", folder / "agent/app")
        (folder / "logs").mkdir()

    def run(self, *command):
        return self._run(command, "--bind", self.app, "/app", "--ro-bind", self.task / "solution", "/solution")

    def verify(self, *command):
        root = self.folder / "verifier"
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(self.task / "environment", root / "app")
        for artifact in tomllib.loads((self.task / "task.toml").read_text("utf-8"))["artifacts"]:
            source, target = self.app.parent / artifact[1:], root / artifact[1:]
            if source.is_dir():
                shutil.rmtree(target)
                shutil.copytree(source, target)
            elif source.exists():
                shutil.copy(source, target)
        mounts = "--bind", root / "app", "/app", "--ro-bind", self.task / "tests", "/tests"
        return self._run(command or ["/tests/test.sh"], *mounts)

    def reward(self, code=None):
        if code is not None:
            (self.app / "solve.py").write_text(code)
        ran = self.verify()
        assert (ran.returncode, ran.stderr) == (0, "")
        return (self.folder / "logs/verifier/reward.txt").read_text().strip()

    def _run(self, command, *mounts):
        words = [program("bwrap"), "--unshare-all", "--clearenv", "--setenv", "PATH", "/bin", "--dev", "/dev"]
        for path in ("/lib", "/lib64", "/usr/lib", "/usr/lib64", f"{sys.base_prefix}/lib", PYTHON):
            words += ["--ro-bind-try", path, path]
        words += ["--ro-bind", os.path.realpath("/bin/sh"), "/bin/sh", "--symlink", PYTHON, "/bin/python3"]
        words += ["--ro-bind", self.requirements, "/opt/requirements"] if self.requirements else []
        words += [*mounts, "--bind", self.folder / "logs", "/logs", "--chdir", "/app"]
        return subprocess.run([*words, *command], capture_output=True, text=True, timeout=120)
