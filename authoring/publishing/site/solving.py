"""What a page needs to run a learner's code: a fault's exercise, the judge's modules, and perhaps Pyodide."""

import json
from collections.abc import Sequence
from modulefinder import ModuleFinder
from pathlib import Path

from packaging.utils import canonicalize_name

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.files import parse_json, read_text, shown
from authoring.limits import JSON_FILE_BYTES
from authoring.publishing.signatures import argument_names
from authoring.publishing.site import judging
from authoring.publishing.site.bundles import zipped
from authoring.publishing.site.settings import PYODIDE_VERSION
from authoring.publishing.templating import as_text
from authoring.resources import PACKAGE

_LOCK_FILE = "pyodide-lock.json"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", _LOCK_FILE)


def exercise_archive(variants: Sequence[Case]) -> bytes:
    """What `judging.Exercise` reads. It has only what the edition's scripts and records have."""
    case = variants[0]
    stages = {
        name: {
            "code": stage.code,
            "outcomes": [
                [variant.variant - 1, at, seen.passed]
                for variant in variants
                for at, seen in enumerate(variant.stages[name].verification.observations)
                if seen.actual != "did not return"
            ],
        }
        for name, stage in case.stages.items()
    }
    exercise = {
        "convention": case.convention.to_json(),
        "names": argument_names(case.prose.contract_signature),
        "program": case.broken.program.to_json(),
        "accept": case.accept,
        "stages": stages,
        "table": [[check._replace(label=as_text(check.label)) for check in checks] for checks in case.table],
    }
    return zipped({judging.EXERCISE_FILE: json.dumps(exercise, separators=(",", ":"))})


def needed_packages(case: Case) -> list[str]:
    """By the names that Pyodide has for them. Its standard library comes without time zones."""
    names = [str(canonicalize_name(each.partition("==")[0])) for each in case.requirements]
    return [*names, "tzdata"] if "zoneinfo" in case.broken.script else names


def judge_archive() -> bytes:
    finder = ModuleFinder([str(PACKAGE.parent)], excludes=["authoring.api", "authoring.sandbox.platforms"])
    finder.import_hook(judging.__name__)
    paths = [name.replace(".", "/") for name in finder.modules if name.partition(".")[0] == "authoring"]
    names = [f"{path}/__init__.py" if (PACKAGE.parent / path).is_dir() else f"{path}.py" for path in paths]
    return zipped({name: (PACKAGE.parent / name).read_text(encoding="utf-8") for name in names})


def pyodide_files(folder: Path) -> list[Path]:
    """Python itself, the note of its version and licence, and those of its packages that the folder has."""
    if missing := [name for name in _PYODIDE_FILES if not (folder / name).is_file()]:
        message = f"has no {missing[0]}; give --pyodide an address, or a folder with Pyodide {PYODIDE_VERSION}"
        raise bad_input(f"{message}, such as node_modules/pyodide", shown(folder))
    lock = folder / _LOCK_FILE
    match parse_json(read_text(lock, JSON_FILE_BYTES), shown(lock)):
        case {"packages": dict(packages)}:
            names = {*_PYODIDE_FILES, "package.json", *(package.get("file_name") for package in packages.values())}
            return sorted(path for path in folder.iterdir() if path.name in names)
    raise bad_input("lists no packages, so it is not Pyodide's", shown(lock))
