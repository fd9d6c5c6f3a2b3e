"""Where a stored mutant is in model.py. Lines are not stored, since a comment moves them and stales nothing."""

import ast
import re
from typing import Any

from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of

# Brackets and quotes differ between layouts.
_TOKEN = re.compile(r"\w+|[^\w\s()'\",]")


class MutantLines:
    def __init__(self, mechanism: Mechanism) -> None:
        model = model_of(mechanism)
        # A package's code is not in model.py, so its mutants get the line that imports it.
        nodes = [model.module.nodes[index] for index in model.module.needed_by(model.root)[0]]
        # In a stage the reference comes last, and has another name.
        nodes.sort(key=lambda node: isinstance(node, ast.FunctionDef) and node.name == model.root)
        statements = [each for node in nodes for each in sorted(_statements(node), key=lambda each: each.lineno)]
        self._headers = [
            (each.lineno, _tokens(_header(each)).replace(f" {model.root} ", f" {model.entry} ")) for each in statements
        ]
        self._fallback = mechanism.model_lines["reference"]

    def line_of(self, mutant: dict[str, Any]) -> int | None:
        wanted = _tokens(re.sub(r"^\s*elif\b", "if", mutant["before"].partition("\n")[0]))
        lines = [line for line, header in self._headers if header == wanted]
        return lines[min(mutant.get("repeat", 0), len(lines) - 1)] if lines else self._fallback


def _statements(node: ast.AST) -> list[ast.stmt]:
    return [each for each in ast.walk(node) if isinstance(each, ast.stmt)]


def _header(statement: ast.stmt) -> str:
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return f"{ast.unparse(statement.target)} = {ast.unparse(statement.value)}"
    return next(line for line in ast.unparse(statement).split("\n") if not line.startswith("@"))


def _tokens(line: str) -> str:
    return f" {' '.join(_TOKEN.findall(line))} "
