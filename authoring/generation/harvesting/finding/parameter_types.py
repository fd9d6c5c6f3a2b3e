"""Each parameter's type: its annotation, or else what its docstring says, its uses show, or its name suggests."""

import ast
import re

from authoring.generation.harvesting.finding.describing import docstring, methods_of
from authoring.source.scopes import parameters
from authoring.source.text import Definition, Function

_TYPES_BY_NAME = {
    r"(\w+_)?(text|string|str|word|name|sentence)|[a-z]+string": "str",
    r"dt|datetime": "datetime",
    r"year|month|n|count|size|width|length|index": "int",
    r"item|element|task": "object",
    r"seq|sequence|iterable|items|lst": "list[object]",
}
_TEXT_METHODS = r"[lr]?strip|r?split\w*|lower|upper|title|(starts|ends)with|encode|r?partition|is(alpha|digit|upper)"
_TYPES_BY_USE = {
    rf"(?<![\w.]){{0}}\.({_TEXT_METHODS})\(|(?<![\w.]){{0}}\.replace\(['\"]"
    r"|\.(search|match|fullmatch|findall|finditer|sub)\([^\n]*(?<![\w.]){0}\)": "str",
    r"(?<![\w.]){0}\.(items|keys|values)\(\)": "dict[str, object]",
    r"\b(range|divmod)\({0}[,)]|(?<![\w.]){0} (//|%|>>|<<|&) \d": "int",
    r"\b(sum|sorted)\({0}\)": "list[int]",
}


def annotations(node: Definition) -> dict[str, dict[str, str]]:
    def of(function: Function) -> dict[str, str]:
        text, code = docstring(function) or docstring(node), ast.unparse(function)
        found = {
            each.arg: ast.unparse(each.annotation) if each.annotation else _guessed(each.arg, text, code)
            for each in parameters(function.args)
        }
        return {name: kind for name, kind in found.items() if kind}

    if isinstance(node, Function):
        return {"": of(node)}
    fields = {
        ast.unparse(each.target): ast.unparse(each.annotation) for each in node.body if isinstance(each, ast.AnnAssign)
    }
    return {"__init__": fields} | {each.name: of(each) for each in methods_of(node)}


def _guessed(name: str, text: str, code: str) -> str:
    by_use = (kind for pattern, kind in _TYPES_BY_USE.items() if re.search(pattern.format(name), code))
    by_name = (kind for pattern, kind in _TYPES_BY_NAME.items() if re.fullmatch(pattern, name))
    return _documented_type(name, text) or next(by_use, "") or next(by_name, "")


def _documented_type(name: str, text: str) -> str:
    """As Sphinx, Google's style or NumPy's gives it."""
    layouts = rf":type {name}: *(.+)|:param (.+) {name}:.*|{name} ?\((.+?)\) ?:.*|{name} : (.+)"
    found = re.search(rf"(?m)^\s*(?:{layouts})$", text)
    kind = "".join(filter(None, found.groups())).removesuffix(", optional") if found else ""
    kind = re.sub(r"\b(scalar|number)\b", "float", re.sub(r" of shape.*", "", kind.replace("array-like", "array_like")))
    kind = re.sub(r"^\{(.*)\}$", r"Literal[\1]", kind)
    kind = re.sub(r"\b(str|int|bool)(ing|eger|ean)?s?\b", r"\1", kind)
    return re.sub(r"^(list|set|sequence|iterable) of (\w+)$", r"\1[\2]", kind)
