"""Read commits and files from a git repository, with commands that run no hook or filter and write nothing."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from authoring import limits
from authoring.errors import bad_input

# A partial clone would fetch what it lacks, and a file monitor is a program that the repository's settings name.
_SETTINGS = ("-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "--no-optional-locks", "--no-replace-objects")
_REGULAR_FILE = "100"


class Blobs(NamedTuple):
    """A file's ids before and after a commit. One is empty where there is no such file."""

    before: str
    after: str


class Commit(NamedTuple):
    sha: str
    day: str
    """When it was written or committed, whichever is earlier, as 2024-03-31."""
    message: str
    files: dict[str, Blobs]
    """The Python files that it changes."""


class Repository:
    def __init__(self, source: Path, typed: str) -> None:
        self._typed, self.top = typed, source if source.is_dir() else source.parent
        if not shutil.which("git"):
            raise bad_input("--history needs git, which is not installed or not on the PATH", typed)
        top = self._git("rev-parse", "--show-toplevel", failing="is in no git repository that can be read")
        self.top = Path(os.fsdecode(top.removesuffix(b"\n"))).resolve()
        self.head = self._git("rev-parse", "--verify", "HEAD", failing="has no commit yet").decode().strip()
        self.is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == b"true"

    def commits(self, since: str = "") -> list[Commit]:
        """From the newest, without merges. `since` leaves out a commit and its ancestors, if the repository has it."""
        span = [self.head, f"^{since}"] if since else [self.head]
        shas = self._git("rev-list", "--ignore-missing", "--no-merges", "--topo-order", *span, "--")
        options = ("--stdin", "-r", "--root", "-z", "--no-renames", "--encoding=UTF-8", "--format=%H %as %cs %B")
        return list(_commits_in(self._git("diff-tree", *options, "--", "*.py", given=shas)))

    def blobs(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Those that the repository has, and that are within the limit on a Python file."""
        lines = self._git("cat-file", "--batch-check", given="\n".join(ids).encode()).split(b"\n")
        found = (line.split() for line in lines if b" blob " in line)
        sizes = {blob: int(size) for blob, _, size in found if int(size) <= limits.SOURCE_BYTES}
        output, contents, position = self._git("cat-file", "--batch", given=b"\n".join(sizes)), {}, 0
        for blob, size in sizes.items():
            start = output.index(b"\n", position) + 1
            contents[blob.decode()], position = output[start : start + size], start + size + 1
        return contents

    def _git(self, *args: str, given: bytes = b"", failing: str = "has a history that cannot be read") -> bytes:
        own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or "CONFIG" in name}
        own |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "LC_ALL": "C"}
        done = subprocess.run(["git", *_SETTINGS, *args], cwd=self.top, env=own, input=given, capture_output=True)
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
            raise bad_input(f"{failing}, so --history cannot be used; git says: {said}", self._typed)
        return done.stdout


def _commits_in(output: bytes) -> Iterator[Commit]:
    """A commit's heading is followed by two fields for each file: its modes and ids, and its path."""
    fields = iter(output.split(b"\0")[:-1])
    files: dict[str, Blobs] = {}
    for field in (each.decode(errors="replace").lstrip("\n") for each in fields):
        if field.startswith(":"):
            old_mode, new_mode, old, new, _ = field[1:].split()
            sides = ((old_mode, old), (new_mode, new))
            files[os.fsdecode(next(fields))] = Blobs(*(b if a.startswith(_REGULAR_FILE) else "" for a, b in sides))
        else:
            sha, written, committed, message = field.split(" ", 3)
            files = {}
            yield Commit(sha, min(filter(None, (written, committed)), default=""), message, files)
