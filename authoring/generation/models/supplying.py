"""What a model supplies where inference fell short: a contract, example calls and a precondition."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from authoring.generation.models.stated import Sentence, each_valid, json_object
from authoring.models.asking import Dialogue
from authoring.models.messages import Request
from authoring.models.prompts import prompt

_MOST_CALLS = 20


def _statements(text: Any) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(text).body if isinstance(text, str) else []
    return []


def _calls(texts: Any) -> list[str]:
    """An `assert` would count as one of the source's own tests."""
    allowed = ast.Expr | ast.Assign | ast.Delete | ast.Import | ast.ImportFrom
    found = [_statements(text) for text in texts[:_MOST_CALLS]] if isinstance(texts, list) else []
    return ["\n".join(map(ast.unparse, body)) for body in found if body and all(isinstance(s, allowed) for s in body)]


def _precondition(text: Any) -> str:
    match _statements(text):
        case [ast.FunctionDef(name="precondition", decorator_list=[]) as function]:
            return ast.unparse(function)
    return ""


class Supplied(BaseModel):
    contract: Sentence = ""
    calls: Annotated[list[str], BeforeValidator(_calls)] = []
    precondition: Annotated[str, BeforeValidator(_precondition)] = ""
    precondition_text: Sentence = ""


def supplied(
    model: str, code: str, entry: str, description: str, obstacle: str, unreached: Sequence[str]
) -> Dialogue[Supplied]:
    subject = {"code": code, "entry": entry, "description": description}
    asked = prompt("supply", obstacle=obstacle, unreached=unreached, **subject)
    [reply] = yield [Request(model, asked, identity=prompt("supply", obstacle="", unreached=[], **subject))]
    [found] = each_valid(Supplied, [json_object(reply.text)])
    return found
