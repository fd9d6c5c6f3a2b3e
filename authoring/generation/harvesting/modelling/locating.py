"""Where a project keeps its tests and pytest's configuration. This imports no pytest."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SECTIONS = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}
_TEST_FOLDERS = ("tests", "test", "testing")
_TEST_FILES = ("test_*.py", "*_test.py", "test.py", "tests.py")


def configuration(root: Path) -> Path | None:
    """The file in a folder that pytest would take its settings from."""
    for name, section in _SECTIONS.items():
        with suppress(OSError):
            if section.encode() in (root / name).read_bytes():
                return root / name
    return None


def test_paths(root: Path) -> list[Path]:
    """The usual places: at the top of the project, and inside its packages."""
    packages = sorted(each.parent for pattern in ("*", "src/*") for each in root.glob(f"{pattern}/__init__.py"))
    return [path for folder in (root, *packages) if folder.name not in _TEST_FOLDERS for path in _tests_in(folder)]


def _tests_in(folder: Path) -> Iterator[Path]:
    yield from (folder / name for name in _TEST_FOLDERS if any((folder / name).rglob("*.py")))
    yield from sorted({path for pattern in _TEST_FILES for path in folder.glob(pattern)})
