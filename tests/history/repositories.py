"""Small git repositories, built commit by commit."""

import os
import subprocess
import textwrap

AUTHOR, ADDRESS = "Test Author", "author@example.invalid"


class Clone:
    def __init__(self, root):
        self.root, self.count = root, 0
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q")

    def git(self, *args):
        day = f"2020-01-{self.count + 1:02}T12:00:00Z"
        who = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _fields(day)}
        own = os.environ | who | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(["git", *args], cwd=self.root, env=own, capture_output=True, text=True, check=True).stdout

    def commit(self, message, files):
        """None for a file deletes it. Returns the commit's hash."""
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).unlink() if text is None else (self.root / name).write_text(textwrap.dedent(text))
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        self.count += 1
        return self.git("rev-parse", "HEAD").strip()


def _fields(day):
    return {"NAME": AUTHOR, "EMAIL": ADDRESS, "DATE": day}.items()
