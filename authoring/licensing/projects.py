"""What a folder says about the code in it: its licence files, and the metadata of its project."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import Distribution, PathDistribution, distributions
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError
from authoring.files import read_bytes
from authoring.licensing.expressions import UNKNOWN, expression, license_ids
from authoring.licensing.statements import Statement, in_files, named

_LICENSE_NAME = re.compile(r"(?i)(\w+-)?((un)?licen[cs]e|copying)([._-](?!.*(third|bundled|vendor))[\w.-]*)?")
_NOT_TEXT = (".py", ".pyc", ".pyi", ".json", ".toml", ".yaml", ".yml", ".html")
_LONGEST_NAME = 200  # a longer `license` is the licence's text


@lru_cache(maxsize=256)
def in_folder(folder: Path, top: str) -> Statement:
    """`top` is the outermost package or module of the code, which tells installed projects apart."""
    installed = [each for each, tops in _installed_in(folder) if top in tops]
    files = [Path(str(file.locate())) for each in installed for file in each.files or () if "-info/" in str(file)]
    if folder.name.endswith("-packages"):
        return _resolved(files, installed, [], [])
    if (folder / "PKG-INFO").is_file():
        installed.append(PathDistribution(folder))
    with suppress(OSError):
        files += sorted(folder.iterdir())
    declared, names = _in_pyproject(_text(folder / "pyproject.toml"))
    for script in (_text(folder / "setup.py"), _text(folder / "setup.cfg")):
        names += re.findall(r"""(?m)(?:^license *= *|\blicense *= *["'])([^"'\n]+)""", script)
        names += re.findall(r"""License :: [^"'\n]+""", script)
    return _resolved(files, installed, declared, names)


@lru_cache(maxsize=16)
def _installed_in(folder: Path) -> list[tuple[Distribution, set[str]]]:
    found = distributions(path=[str(folder)])
    return [(each, {file.parts[0].removesuffix(".py") for file in each.files or ()}) for each in found]


def _in_pyproject(text: str) -> tuple[list[str], list[str]]:
    """A declared expression, and the looser names of the older forms."""
    with suppress(tomllib.TOMLDecodeError, LookupError, TypeError, AttributeError):
        tables = tomllib.loads(text)
        project = tables.get("project") or tables["tool"]["poetry"]
        stated, classifiers = project.get("license", {}), _classifiers(project.get("classifiers", ()))
        if isinstance(stated, str):
            return ([stated], []) if expression(stated) else ([], [stated, *classifiers])
        return [], [str(stated.get("text", "")), *classifiers]
    return [], []


def _classifiers(classifiers: Iterable[str]) -> list[str]:
    return [each for each in classifiers if each.startswith("License :: ")]


def _resolved(
    files: Sequence[Path], installed: Sequence[Distribution], declared: list[str], names: list[str]
) -> Statement:
    author = ""
    for fields in (each.metadata.json for each in installed):
        declared += [str(fields["license_expression"])] if "license_expression" in fields else []
        names += [str(fields.get("license", "")), *_classifiers(fields.get("classifier", ()))]
        author = str(fields.get("author") or fields.get("author_email") or "").partition("<")[0].strip('" ')
    texts = [*_texts(files, _LICENSE_NAME)] or [name for name in names if len(name) > _LONGEST_NAME]
    found = in_files(texts) if texts else Statement()
    text = "\n\n".join([*texts, *_texts(files, re.compile(r"NOTICE(\.\w+)?"))])
    found = replace(found, credit=found.credit or (author and f"By {author}"), text=text)
    if declared:
        return replace(found, license=expression(declared[0]) or UNKNOWN, families=named(declared[0]).families)
    return _with_names(found, [named(name.rpartition(":: ")[2]) for name in names if len(name) <= _LONGEST_NAME])


def _with_names(found: Statement, names: Sequence[Statement]) -> Statement:
    """A loose name may fill a gap, or say `OR` or `or later`. It never overrules a licence file, or another name."""
    families = found.families.union(*(each.families for each in names))
    exact = next((each.license for each in names if each.license and each.families == families), "")
    is_same = set(license_ids(exact.replace("-or-later", "-only"))) == set(license_ids(found.license))
    if exact and (is_same or not found.license or (found.license == UNKNOWN and found.families)):
        return replace(found, license=exact, families=families)
    if found.license and families != found.families:
        return replace(found, license=UNKNOWN)
    return replace(found, families=families)


def _texts(files: Sequence[Path], name: re.Pattern[str]) -> Iterator[str]:
    texts = (_text(path) for path in files if name.fullmatch(path.name) and path.suffix not in _NOT_TEXT)
    return filter(None, texts)


def _text(path: Path) -> str:
    """A name in Latin-1 must not hide the licence around it."""
    with suppress(AuthoringError):
        text = read_bytes(path, limits.SOURCE_BYTES).decode("utf-8-sig", "replace")
        return "\n".join(text.splitlines()).strip("\n")
    return ""
