"""What a sandboxed interpreter may read, and the bubblewrap command that shows it no more."""

import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

from authoring.resources import PACKAGE

_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/null", "/dev/urandom", "/nix/store")
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def _standard_library() -> list[Path]:
    bases = {"base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    return sorted({Path(sysconfig.get_path(name, vars=bases)) for name in ("stdlib", "platstdlib")})


@cache
def landlock_paths() -> list[list[str]]:
    """The readable and the listable paths. Installed packages stay out: ours holds reference functions."""
    folders = _standard_library()
    paths = [entry for folder in folders for entry in folder.iterdir() if entry.name not in _PACKAGE_FOLDERS]
    # The shared libraries that extension modules load.
    for folder in {Path(name).resolve() for name in (*_SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib")}:
        paths += [*folder.glob("*.so*"), *folder.glob("*-linux-*")]
    paths += map(Path, _SYSTEM_FILES)
    return [sorted(str(path) for path in paths if path.exists()), [str(folder) for folder in folders]]


def bubblewrap_command() -> list[str]:
    interpreter = os.path.realpath(sys.executable)
    guest = [PACKAGE / "runtime.py", PACKAGE / "values", PACKAGE / "running" / "guest"]
    command = ["bwrap", "--unshare-all", "--cap-drop", "ALL", "--dev", "/dev"]
    for path in (
        *_SYSTEM_LIBRARIES,
        *_SYSTEM_FILES,
        f"{sys.base_prefix}/lib",
        *_standard_library(),
        interpreter,
    ):
        if not str(path).startswith("/dev/"):
            command += ["--ro-bind-try", str(path), str(path)]
    for folder in (*_SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib"):
        for packages in (each for name in _PACKAGE_FOLDERS for each in Path(folder).glob(f"python*/{name}")):
            command += ["--tmpfs", str(packages)]
    for path in guest:
        command += ["--ro-bind", str(path), f"/tool/{path.relative_to(PACKAGE.parent)}"]
    read_only = [command[index + 1] for index, word in enumerate(command) if word == "--tmpfs"]
    for folder in ("/", "/dev", *read_only):
        command += ["--remount-ro", folder]
    return [*command, "--chdir", "/", interpreter]
