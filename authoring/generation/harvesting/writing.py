"""A target and its model as the files of a mechanism."""

import ast
import re
from collections.abc import Mapping
from keyword import iskeyword
from typing import Any

from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.targets import Target
from authoring.licensing.texts import LICENSE_FILE
from authoring.source.formatting import formatted
from authoring.source.lifting import lift
from authoring.source.module import Module
from authoring.source.text import Import
from authoring.spec.scaffold import SCHEMA_LINE
from authoring.spec.workspace import MODEL_FILE
from authoring.spec.yaml_writing import block, example_entry

_RIGHT_COMMENT = "# The reference, choosing another answer. The contract allows both, so no check depends on one.\n"
_TITLE_LENGTH, _LONGEST_DOMAIN = 80, 240


def import_line(module: str, name: str, called: str) -> str:
    if all(part.isidentifier() and not iskeyword(part) for part in module.split(".")):
        return f"from {module} import {name}\n" if name == called else f"from {module} import {name} as {called}\n"
    return f'{called} = __import__("{module}", fromlist=["{name}"]).{name}\n'


def _reference_code(target: Target, model: Model) -> str:
    if target.program.is_package:
        imports = "".join(import_line(module, name, name) for name, module in model.classes.items())
        return imports + import_line(target.program.module, target.entry, "reference")
    source = Module(target.code + "".join(f"{statement}\n" for statement in target.setup))
    classes = [each.node.name for each in source.statements if isinstance(each.node, ast.ClassDef)]
    drawn = [name for name in classes if re.search(rf"\b{name}\b", model.inputs) and name != target.entry]
    statements = sorted(
        Module(lift(source, *drawn, target.entry)).statements, key=lambda each: not isinstance(each.node, Import)
    )
    code = "".join(f"{each.text}\n" for each in statements)
    return f"{code}reference = {target.entry}\n" if target.is_class else code


def code_files(target: Target, model: Model) -> dict[str, str]:
    code = _reference_code(target, model)
    imports, _, inferred = model.inputs.partition("\n\n")
    header = "".join(f"{line}\n" for line in imports.split("\n") if line not in code.split("\n"))
    parts = [
        formatted(header + code),
        target.bug and formatted(target.bug),
        "# Inferred from examples. Fit it to the contract if you know better.\n" + inferred.lstrip("\n"),
        model.accept,
    ]
    files = {MODEL_FILE: "\n\n".join(filter(None, parts))}
    if target.attribution.notice:
        files[LICENSE_FILE] = target.attribution.notice
    return files | {f"right/{name}.py": _RIGHT_COMMENT + formatted(code) for name, code in model.right.items()}


def spec_text(target: Target, model: Model, faults: Mapping[str, Any]) -> str:
    convention, others = model.convention, target.attribution.imports_license
    origin = {"name": target.stored_origin, "credit": target.attribution.credit}
    spec = {
        "title": _title(target),
        "category": target.category,
        "contract": _contract(target, model),
        "relevance": f"`{target.name}` is existing code, from {target.category}.",
        "scope": "The inputs were inferred from examples, and may be narrower than what the code can take."
        + (f" Some of its tests pass {model.obstacle}, so they are not among the checks." if model.obstacle else ""),
        "license": target.attribution.license,
        "repair_access": target.attribution.is_open and "open",
        "origin": origin | ({"imports_license": others} if others else {}),
        "written_by": dict(target.written_by),
        "standard_library": target.standard_origin,
        "requires": target.requirements,
        "values": convention.values == "python" and "python",
        "observe": convention.observe,
        "tolerance": convention.tolerance,
        "raises": tuple(model.raises),
        "examples": [
            example_entry(convention, f"example {number}", args, result)
            for number, (args, result) in enumerate(model.examples, 1)
        ],
        "faults": faults,
    }
    return SCHEMA_LINE + "\n".join(block({key: value for key, value in spec.items() if value})) + "\n"


def _title(target: Target) -> str:
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", target.name).split("_")).strip().lower() or target.name
    return (target.name if target.is_class else words.capitalize())[:_TITLE_LENGTH]


def _contract(target: Target, model: Model) -> str:
    keeps_its_name = target.is_class or target.program.is_package or target.name == "solve"
    notes = [] if keeps_its_name else [f"`{target.name}` is called `solve` here."]
    notes += model.notes
    domain = "; ".join(model.domain)
    if domain and (not target.is_library or len(domain) <= _LONGEST_DOMAIN):
        notes.append(f"In {'most' if target.is_library else 'the'} checks, {domain}.")
    if "arguments" in model.convention.observe:
        notes.append("The arguments are also compared after the call.")
    if "messages" in model.convention.observe:
        notes.append("An exception's message counts.")
    if "order" in model.convention.observe:
        notes.append("The order of a dictionary's keys counts.")
    if model.convention.tolerance:
        notes.append(f"Floats may be off by {model.convention.tolerance:g}.")
    if target.is_library:
        notes.append("Behaviour that this description doesn't cover must stay as it is.")
    return "\n\n".join([target.description, " ".join(notes)]).strip()
