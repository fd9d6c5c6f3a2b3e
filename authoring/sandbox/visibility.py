"""What a sandboxed interpreter may read, and the bubblewrap command that shows it no more."""

import mimetypes
import os
import sys
import sysconfig
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from authoring.resources import BUNDLED_MECHANISMS, PACKAGE

# Where bubblewrap shows a server of programs the few modules of ours that it needs.
TOOL_FOLDER = "/tool"
_GUEST_MODULES = ("runtime.py", "values", "sandbox/guest")
_SCRATCH_FOLDER = "/scratch"
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
# ensurepip has pip's wheel, and so a copy of `packaging`, `idna` and all else that pip carries. So has Python's suite.
_PACKAGE_FOLDERS = ("site-packages", "dist-packages", "ensurepip", "test")


def _standard_library() -> list[Path]:
    bases = {"base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    return sorted({Path(sysconfig.get_path(name, vars=bases)) for name in ("stdlib", "platstdlib")})


def _system_files() -> list[str]:
    """What the loader and the standard library read."""
    time_zones = (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep)
    return ["/etc/ld.so.cache", "/nix/store", *map(str, mimetypes.knownfiles), *filter(os.path.isabs, time_zones)]


@cache
def _python_files() -> list[str]:
    """Installed packages stay out: ours holds reference functions."""
    paths = [
        entry for folder in _standard_library() for entry in folder.iterdir() if entry.name not in _PACKAGE_FOLDERS
    ]
    # The shared libraries that extension modules load.
    for folder in {Path(name).resolve() for name in (*_SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib")}:
        paths += [*folder.glob("*.so*"), *folder.glob("*-linux-*")]
    return sorted(map(str, paths))


def landlock_paths(readable: Sequence[str]) -> dict[str, Any]:
    """A wheel has the catalogue's references inside the package, which jobs must otherwise read."""
    return {
        "readable": [*_python_files(), *_system_files(), "/dev/urandom", *readable],
        "listable": list(map(str, _standard_library())),
        "hidden": str(BUNDLED_MECHANISMS.resolve()),
    }


def bubblewrap_command(readable: Sequence[str], *, scratch: bool, with_tool: bool = False) -> list[str]:
    """`with_tool` shows all of our code, though never the mechanisms that come with it."""
    interpreter = os.path.realpath(sys.executable)
    libraries = (*_SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib")
    command = ["bwrap", "--unshare-all", "--cap-drop", "ALL", "--dev", "/dev"]
    for path in (*libraries, *_system_files(), *map(str, _standard_library()), interpreter):
        command += ["--ro-bind-try", path, path]
    packages = [
        each for folder in libraries for name in _PACKAGE_FOLDERS for each in Path(folder).glob(f"python*/{name}")
    ]
    hidden = [str(folder) for folder in packages if str(folder) not in readable]
    for folder in hidden:
        command += ["--tmpfs", folder]
    for path in sorted(readable):
        command += ["--ro-bind-try", path, path]
    if any(map(BUNDLED_MECHANISMS.is_relative_to, readable)):
        command += ["--tmpfs", str(BUNDLED_MECHANISMS), "--remount-ro", str(BUNDLED_MECHANISMS)]
    ours = (each.name for each in PACKAGE.iterdir() if not BUNDLED_MECHANISMS.is_relative_to(each))
    for module in sorted(ours) if with_tool else _GUEST_MODULES:
        command += ["--ro-bind-try", str(PACKAGE / module), f"{TOOL_FOLDER}/{PACKAGE.name}/{module}"]
    command += ["--tmpfs", _SCRATCH_FOLDER, "--chdir", _SCRATCH_FOLDER] if scratch else ["--chdir", "/"]
    for folder in ("/", "/dev", *hidden):
        command += ["--remount-ro", folder]
    return [*command, interpreter]
