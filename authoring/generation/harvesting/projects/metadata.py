"""What a project says of itself: its name and version, and what it and its tests need."""

import configparser
import os
import runpy
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import MagicMock

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from authoring import limits
from authoring.errors import bad_input
from authoring.files import read_text, shown
from authoring.sandbox.jobs import JobEnded, run_job

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_LISTINGS = ("*requirements*.txt", "requirements/*.txt", "test*/requirements*.txt")


class Metadata(NamedTuple):
    name: str = ""
    version: str = "0"
    dependencies: tuple[str, ...] = ()
    groups: dict[str, list[str]] = {}
    """Its extras, dependency groups and files of requirements."""

    def needed(self) -> list[str]:
        return [str(each) for each in self._applying(self.dependencies)]

    def needed_by_tests(self, imported: Iterable[str]) -> list[str]:
        """Its groups for tests, and from the others, pytest's plugins and what the tests import."""
        wanted = set(map(canonicalize_name, imported))
        found = {
            str(each): None
            for group, lines in self.groups.items()
            for each in self._applying(lines, group)
            if group in ("test", "tests", "testing") or each.name in wanted or each.name.startswith("pytest")
            if each.name != "pytest"
        }
        return list(found)

    def _applying(self, lines: Iterable[str], extra: str = "") -> Iterator[Requirement]:
        """Those for this machine. One with an address could be built, or be a file of the user's, and is left out."""
        for line in lines:
            with suppress(InvalidRequirement):
                requirement = Requirement(line.partition(" #")[0].strip())
                requirement.name = canonicalize_name(requirement.name)
                applies = not requirement.marker or requirement.marker.evaluate({"extra": extra})
                if applies and not requirement.url and requirement.name != canonicalize_name(self.name):
                    requirement.marker = None
                    yield requirement


def read_metadata(folder: Path, top: str = "") -> Metadata:
    """`folder` is a project's, or one of installed packages, of which `top` is one."""
    table = _table(folder / "pyproject.toml")
    groups = {name: _texts(lines) for name, lines in table.get("dependency-groups", {}).items()}
    listings = sorted(path for pattern in _LISTINGS for path in folder.glob(pattern))
    groups |= {path.name: _lines_in(path.parent, path.name) for path in listings}
    project = table.get("project", {})
    if installed := _installed(folder, top):
        found = _of_distribution(installed)
    elif project and "dependencies" not in project.get("dynamic", ()):
        found = _of_project(project, project.get("dependencies", ()))
    elif poetry := table.get("tool", {}).get("poetry"):
        found = _of_poetry(poetry)
    elif listed := table.get("tool", {}).get("setuptools", {}).get("dynamic", {}).get("dependencies"):
        found = _of_project(project, [line for name in _texts(listed["file"]) for line in _lines_in(folder, name)])
    else:
        found = _of_setuptools(folder)
    return found._replace(groups=groups | found.groups)


def _table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, limits.SPEC_BYTES)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise bad_input(f"is not valid TOML: {error}", shown(path)) from None


def _texts(value: Any) -> list[str]:
    """Setuptools takes a list, or one text with a line for each."""
    items = value.splitlines() if isinstance(value, str) else value if isinstance(value, list | tuple) else ()
    return [each for each in items if isinstance(each, str)]


def _lines_in(folder: Path, name: str) -> list[str]:
    return read_text(folder / name, limits.SPEC_BYTES).splitlines() if (folder / name).is_file() else []


def _installed(folder: Path, top: str) -> Distribution | None:
    def holds(each: Distribution) -> bool:
        return any(file.parts[0].removesuffix(".py") == top for file in each.files or ())

    found = (each for each in distributions(path=[str(folder)]) if each.read_text("METADATA"))
    return next((each for each in found if not top or holds(each)), None)


def _of_distribution(found: Distribution) -> Metadata:
    lines = found.requires or []
    extras = found.metadata.get_all("Provides-Extra") or ()
    return Metadata(found.name, found.version, tuple(lines), dict.fromkeys(extras, lines))


def _of_project(project: dict[str, Any], dependencies: Any) -> Metadata:
    extras = {name: _texts(lines) for name, lines in project.get("optional-dependencies", {}).items()}
    return Metadata(str(project.get("name", "")), str(project.get("version", 0)), (*_texts(dependencies),), extras)


def _of_poetry(poetry: dict[str, Any]) -> Metadata:
    def lines(table: dict[str, Any]) -> Iterator[str]:
        for name, wanted in table.items():
            options = wanted if isinstance(wanted, dict) else {"version": wanted}
            if name != "python" and not options.get("optional"):
                yield name + ",".join(_from_poetry(part.strip()) for part in str(options.get("version")).split(","))

    groups = {name: [*lines(group.get("dependencies", {}))] for name, group in poetry.get("group", {}).items()}
    groups.setdefault("dev", [*lines(poetry.get("dev-dependencies", {}))])
    needed = tuple(lines(poetry.get("dependencies", {})))
    return Metadata(str(poetry.get("name", "")), str(poetry.get("version", 0)), needed, groups)


def _from_poetry(constraint: str) -> str:
    """`^1.2` is `>=1.2,==1.*`, and `~1.2` is `>=1.2,==1.2.*`."""
    parts = constraint[1:].split(".")
    if constraint[:1] in ("^", "~") and parts[0].isdigit():
        fixed = 2 if constraint[0] == "~" or parts[0] == "0" else 1
        return f">={constraint[1:]},=={'.'.join(parts[:fixed])}.*"
    return f"=={constraint}" if constraint[:1].isdigit() else constraint if constraint[:1] in "<>=!~" else ""


def _of_setuptools(folder: Path) -> Metadata:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error):
        settings.read_string("\n".join(_lines_in(folder, "setup.cfg")))
    given: dict[str, Any] = {key: value for name in ("metadata", "options") for key, value in _section(settings, name)}
    given["extras_require"] = dict(_section(settings, "options.extras_require"))
    if (folder / "setup.py").is_file():
        with suppress(JobEnded):
            job = f"{__name__}:setup_arguments"
            given |= run_job(job, str(folder), confined=True, readable=[folder], cpu_seconds=limits.IMPORT_SECONDS)
    groups = {name: _texts(lines) for name, lines in given["extras_require"].items()}
    groups["test"] = [*groups.get("test", ()), *_texts(given.get("tests_require"))]
    version = str(given.get("version", ""))
    needed = tuple(_texts(given.get("install_requires")))
    return Metadata(str(given.get("name", "")), version if version[:1].isdigit() else "0", needed, groups)


def _section(settings: configparser.ConfigParser, name: str) -> list[tuple[str, str]]:
    return settings.items(name) if settings.has_section(name) else []


def setup_arguments(folder: str) -> dict[str, Any]:
    """A confined job: run setup.py with a stand-in for setuptools, which builds nothing."""
    tool = MagicMock()
    for name in ("setuptools", "distutils.core", "setuptools.command", "setuptools.command.test"):
        sys.modules[name] = tool
    os.chdir(folder)
    sys.path.insert(0, folder)
    with suppress(BaseException):
        runpy.run_path("setup.py", run_name="__main__")
    given = tool.setup.call_args.kwargs if tool.setup.called else {}
    plain: dict[str, Any] = {key: given[key] for key in ("name", "version") if isinstance(given.get(key), str)}
    plain |= {key: _texts(given[key]) for key in ("install_requires", "tests_require") if key in given}
    if isinstance(given.get("extras_require"), dict):
        plain["extras_require"] = {str(name): _texts(lines) for name, lines in given["extras_require"].items()}
    return plain
