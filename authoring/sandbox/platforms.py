"""Refuse a system that cannot fork. This imports nothing that such a system lacks."""

import os
import sys
from importlib.util import find_spec

from authoring.errors import bad_input


def require_posix() -> None:
    if sys.platform == "win32" or not hasattr(os, "fork") or not find_spec("fcntl"):
        raise bad_input(
            "fm-author needs Linux or macOS, because it runs code in forked processes. "
            "On Windows, run `wsl --install`, then install and use fm-author inside WSL"
        )
