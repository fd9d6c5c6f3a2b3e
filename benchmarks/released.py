"""A release, unpacked from git, so that a benchmark can measure it beside this checkout in one run."""

import subprocess
from pathlib import Path

COMMIT = "69df2cc"
CHECKOUT = Path(__file__).parent.parent


def unpack_release(folder: Path, commit: str = COMMIT) -> Path:
    """Returns a folder to pass as `source` to `measuring.fm_author`, or to put on PYTHONPATH."""
    folder.mkdir(parents=True)
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", commit], capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
