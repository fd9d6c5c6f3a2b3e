"""Third-party packages, resolved and installed by uv. Only wheels are taken, so no package's own code runs here."""

import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from authoring.errors import Problem, WorkerError, bad_input
from authoring.limits import PIN_PATTERN

_WHEELS_ONLY = ("--only-binary", ":all:")
_adopted: dict[frozenset[str], Path] = {}


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "fm-author")


def resolve(requirements: Sequence[str], *, beside: Sequence[str] = ()) -> tuple[str, ...]:
    """Pins for some requirements and all that they need, in order. `beside` are pins to keep."""
    if not requirements:
        return tuple(beside)
    options = ("--no-header", "--no-annotate", *_WHEELS_ONLY)
    pins = uv_pip(f"find {', '.join(requirements)}", "compile", "-", *options, given=[*requirements, *beside])
    return tuple(re.findall(rf"(?m)^{PIN_PATTERN}", pins))


def adopt(pins: Sequence[str], folder: Path) -> None:
    """Use packages that are installed already, as in a container without uv."""
    _adopted[frozenset(pins)] = folder


def environment(pins: Sequence[str]) -> Path:
    """A folder with these packages, to put on `sys.path`. It is built once for each machine and Python."""
    if frozenset(pins) in _adopted:
        return _adopted[frozenset(pins)]
    for pin in pins:
        if not re.fullmatch(PIN_PATTERN, pin):
            raise bad_input(f"the requirement {pin!r} is not pinned as NAME==VERSION")
    key = "\n".join([sys.implementation.cache_tag, sysconfig.get_platform(), *sorted(pins)])
    folder = cache_folder() / "environments" / hashlib.sha256(key.encode()).hexdigest()[:16]
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as spare:
            draft = Path(spare, "packages")
            options = ("--target", str(draft), "--compile-bytecode", *_WHEELS_ONLY)
            uv_pip(f"install {', '.join(pins)}", "install", "-r", "-", *options, given=pins)
            with suppress(OSError):  # another command has built it meanwhile
                draft.rename(folder)
    return folder


def uv_pip(doing: str, *args: str, given: Sequence[str]) -> str:
    """Run `uv pip`, which takes its index from the user's own uv settings, and never from a project's."""
    from uv import find_uv_bin

    command = [find_uv_bin(), "pip", *args, "--python", sys.executable, "--quiet", "--color", "never"]
    done = subprocess.run(command, input="\n".join(given), capture_output=True, encoding="utf-8", cwd="/")
    if done.returncode:
        said = " ".join(done.stderr.split()).removeprefix("error: ")
        raise WorkerError(Problem(f"could not {doing}; uv says: {said}"))
    return done.stdout
