"""The member site's disk and time, beside those of aba796f. Each version builds from the cases that it emitted.

Names of the catalogue's mechanisms may follow; the default is all of them. This version uses every
core and that one doesn't, so run it on an idle machine, and give the number of cores with the result.
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from uv import find_uv_bin

from benchmarks.measuring import fm_author
from benchmarks.released import CHECKOUT, unpack_release
from benchmarks.tables import Target, conclude, show_table

_RELEASE = "aba796f"
_PDOC = "pdoc==16.0.0"
_KINDS = {".json": "records", ".py": "scripts", ".zip": "zips", ".html": "pages"}


def _measure(source: Path, root: Path, names: list[str]) -> dict[str, float]:
    for name in names:
        shutil.copytree(source / "mechanisms" / name, root / "mechanisms" / name)
    fm_author(root, "emit", source=source)
    run = fm_author(root, "site", "--edition", "member", "--out", "site", source=source)
    disk = Counter[str]()
    for path in (root / "site").rglob("*"):
        disk[_KINDS.get(path.suffix, "other")] += 512 * path.stat().st_blocks
    return {
        "cases": len(list(root.glob("site/cases/*.html"))),
        **{f"{kind}, MB": disk[kind] / 1e6 for kind in (*_KINDS.values(), "other")},
        "disk, MB": disk.total() / 1e6,
        "seconds": run.seconds,
        "CPU seconds": run.cpu_seconds,
    }


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        release = unpack_release(Path(folder, "release"), _RELEASE)
        # That release takes a script from pdoc, which this one doesn't install.
        install = ["pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", release, _PDOC]
        subprocess.run([find_uv_bin(), *map(str, install)], check=True)
        names = sys.argv[1:] or sorted(path.parent.name for path in release.glob("mechanisms/*/mechanism.yaml"))
        then, now = _measure(release, Path(folder, "then"), names), _measure(CHECKOUT, Path(folder, "now"), names)
    show_table(("", _RELEASE, "now"), [(key, round(then[key], 1), round(now[key], 1)) for key in then])
    shares = {key: (now[key] / then[key], goal) for key, goal in (("disk, MB", 0.25), ("seconds", 0.5))}
    return conclude(
        [Target(key, f"at most {goal}x", f"{share:.2f}x", share <= goal) for key, (share, goal) in shares.items()]
    )


if __name__ == "__main__":
    sys.exit(main())
