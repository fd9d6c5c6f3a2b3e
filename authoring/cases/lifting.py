"""Choose what a fault's scripts hold: short copies of a package's stages, if they do as the package does."""

import ast
import re
import sys
from collections.abc import Sequence
from typing import Any

from authoring.cases.harness import Answer
from authoring.cases.soundness import seconds_for
from authoring.sandbox.programs import call_each
from authoring.source.formatting import formatted
from authoring.source.program import Program
from authoring.source.text import SourceError, parse
from authoring.spec.mechanism import Fault, Mechanism
from authoring.spec.package_model import lifted
from authoring.values import to_json
from authoring.values.wire import NUMPY_TAGS

# Each costs the whole step limit. After this many beyond the visible checks, the comparison ends.
_ENDLESS_CALLS = 3


def script_programs(mechanism: Mechanism, fault: Fault, answers: Sequence[Answer], visible: int) -> dict[str, Program]:
    """`answers` has the fault's checks, and starts with the `visible` ones."""
    programs, entry = mechanism.programs(fault), mechanism.convention.entry
    if not mechanism.program.is_package:
        return {stage: each.patched(formatted(each.code)) for stage, each in programs.items()}
    is_class = bool(mechanism.convention.class_name)
    try:
        code = {
            stage: formatted(lifted(each, mechanism.classes, is_class=is_class)) for stage, each in programs.items()
        }
    except SourceError:
        return programs
    imported = {name for each in (*code.values(), mechanism.accept or "") for name in _imported(each)}
    if imported & {".", mechanism.program.module.partition(".")[0]}:
        return programs
    has_arrays = re.search(rf'"\$({"|".join(NUMPY_TAGS)})\b', to_json(answers))
    requirements = mechanism.requirements if has_arrays or imported - sys.stdlib_module_names else ()
    copies = {stage: Program.single(each, entry, requirements) for stage, each in code.items()}
    for stage in programs:
        results = _results(mechanism, copies[stage], answers, visible)
        if len(results) < visible or to_json(results) != to_json(
            _results(mechanism, programs[stage], answers, visible)
        ):
            return programs
    return copies


def _imported(code: str) -> set[str]:
    """Top-level names, and `.` for a relative import."""
    nodes = list(ast.walk(parse(code)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    sources = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [node.module for node in sources if node.module and not node.level]
    return {name.partition(".")[0] for name in names} | {"." for node in sources if node.level}


def _results(mechanism: Mechanism, program: Program, answers: Sequence[Answer], visible: int) -> list[Any]:
    endless = []

    def is_enough(index: int, result: Any) -> bool:
        if result == "did not return" and index >= visible:
            endless.append(index)
        return len(endless) == _ENDLESS_CALLS

    return call_each(
        program,
        [to_json(args) for args, _ in answers],
        steps=mechanism.steps,
        cpu_seconds=seconds_for(mechanism, len(answers)),
        until=is_enough,
        convention=mechanism.convention,
    ).values
