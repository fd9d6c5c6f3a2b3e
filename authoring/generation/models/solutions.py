"""Have a model write a mechanism's program from its contract alone."""

import ast
import copy

from authoring.models.messages import Reply, Request
from authoring.models.prompts import prompt
from authoring.scoring.replies import NoCode, candidate_source
from authoring.source.text import Definition, Function, parse, syntax_error
from authoring.spec.mechanism import Mechanism


def solution_request(mechanism: Mechanism, model: str, sample: int = 1) -> Request:
    values = {"entry": mechanism.program.entry, "interface": _interface(mechanism), "contract": mechanism.contract}
    return Request(model, prompt("write", requirements=mechanism.requirements, **values), sample)


def program_in(reply: Reply, entry: str, base: str = "") -> str:
    """Empty if the reply holds none. Anything less than a program is laid over `base`."""
    try:
        code = candidate_source(reply.text, base, entry)
    except NoCode:
        return ""
    return "" if syntax_error(code) else code


def solution_text(code: str, model: str, *remarks: str) -> str:
    """A file for right/ or wrong/. Its first line keeps the mechanism in the sandbox."""
    return "".join(f"# {line}\n" for line in (f"written_by: {model}", *remarks)) + code.strip("\n") + "\n"


def _interface(mechanism: Mechanism) -> str:
    entry = mechanism.program.entry
    nodes = [node for node in parse(mechanism.reference).body if isinstance(node, Definition) and node.name == entry]
    return ast.unparse(_emptied(nodes[-1])) if nodes else f"def {entry}({mechanism.signature}):\n    ..."


def _emptied(node: Definition) -> ast.stmt:
    """A function without its body, or a class with just the headers of its public methods."""
    members = node.body if isinstance(node, ast.ClassDef) else []
    public = [each for each in members if isinstance(each, Function) and (each.name[0] != "_" or each.name[:2] == "__")]
    header = copy.copy(node)
    header.body = [*map(_emptied, public)] or [ast.Expr(ast.Constant(...))]
    return header
