"""Which files in a project's folder are the project, and which of those are its library."""

import os
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from pathlib import Path

_NEVER_SOURCE = (".*", "__pycache__", "*.py[cod]", "*.egg-info", "*.dist-info", "site-packages", "node_modules")
_BUILD_OUTPUT = ("build", "_build", "dist", "htmlcov")
_TEST_FOLDERS = ("test", "tests")
_NOT_LIBRARY_FILES = ("test_*.py", "*_test.py", "tests.py", "conftest.py", "setup.py", "noxfile.py", "__main__.py")


def project_files(top: Path, without: Collection[Path] = ()) -> Iterator[tuple[str, Path]]:
    """Those of `source_tree` that git doesn't ignore. Python files all count, as git often ignores a `_version.py`."""
    from pathspec import GitIgnoreSpec  # the rest of this module also runs in Harbor tasks, which lack it

    ignore_file = top / ".gitignore"
    ignored = GitIgnoreSpec.from_lines(ignore_file.read_text("latin-1").splitlines() if ignore_file.is_file() else [])
    for path, file in source_tree(top, without):
        if path.endswith(".py") or not ignored.match_file(path):
            yield path, file


def source_tree(top: Path, without: Collection[Path] = ()) -> Iterator[tuple[str, Path]]:
    """Each file with its path from `top`, in order: no history, hidden files, build output or environments.

    A link counts only if it is named as a Python file.
    """
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in sorted(folders) if Path(folder, name) not in without]
        folders[:] = [name for name in folders if _is_source_folder(Path(folder, name))]
        for file in (Path(folder, name) for name in sorted(files) if not _matches(name, _NEVER_SOURCE)):
            if file.name.endswith(".py") or (file.is_file() and not file.is_symlink()):
                yield file.relative_to(top).as_posix(), file


def _is_source_folder(folder: Path) -> bool:
    if _matches(folder.name, _NEVER_SOURCE) or (folder / "pyvenv.cfg").exists():
        return False
    return folder.name not in _BUILD_OUTPUT or (folder / "__init__.py").exists()


def is_library_file(path: str) -> bool:
    """Whether a path from the SOURCE folder is a module, and no test or script of the project's tools."""
    *folders, name = path.split("/")
    return name.endswith(".py") and not _matches(name, _NOT_LIBRARY_FILES) and not {*folders} & {*_TEST_FOLDERS}


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
