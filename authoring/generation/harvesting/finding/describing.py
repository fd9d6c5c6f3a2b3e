"""What a definition's own text offers: a description, examples and annotations."""

import ast
import doctest
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress

from authoring.generation.harvesting.finding.screening import is_callable_method
from authoring.generation.harvesting.targets import Cause, Test, Unfit
from authoring.generation.inference.clues import prose
from authoring.source.scopes import parameters
from authoring.source.text import Definition, Function, last_name, parse, syntax_error

_FEWEST_WORDS = 2
# The same source must give the same mechanism tomorrow.
_VARIES = re.compile(r"\b(now|utcnow|today|time\.time|urandom|uuid[14])\(")
# A module's docstring describes its functions only if they are few, as in a file for each algorithm.
_FEW_DEFINITIONS, _MODULE_WORDS, _MODULE_CHARACTERS = 3, 12, 1500


def docstring(node: ast.Module | Definition) -> str:
    """It may follow imports, where Python would not take it for one."""
    first = next((each for each in node.body if not isinstance(each, ast.Import | ast.ImportFrom)), None)
    text = getattr(first.value, "value", None) if isinstance(first, ast.Expr) else None
    if not isinstance(text, str):
        return ""
    lines = inspect.cleandoc(text.encode(errors="backslashreplace").decode()).split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()


def public_definitions(tree: ast.Module) -> list[Definition]:
    by_name = {node.name: node for node in tree.body if isinstance(node, Definition) and not node.name.startswith("_")}
    return list(by_name.values())


def methods_of(node: Definition) -> list[Function]:
    """The constructor and the methods that a check may call."""
    return [
        each
        for each in (node.body if isinstance(node, ast.ClassDef) else ())
        if isinstance(each, Function) and (each.name == "__init__" or is_callable_method(each.name))
        if not any(re.search("property|setter", last_name(decorator) or "") for decorator in each.decorator_list)
    ]


def description(node: Definition, tree: ast.Module) -> str:
    parts = [docstring(node), *(f"{each.name}: {docstring(each)}" for each in methods_of(node) if docstring(each))]
    overview, count = docstring(tree), len(public_definitions(tree))
    is_described = word_count("\n\n".join(parts)) >= _FEWEST_WORDS
    is_shared = count <= (_FEW_DEFINITIONS if is_described else 1) and not re.search(r"(?i)copyright", overview)
    if is_shared and word_count(overview) >= _MODULE_WORDS and len(overview) <= _MODULE_CHARACTERS:
        parts.append(f"From its module:\n{overview}" if is_described else overview)
    return "\n\n".join(filter(None, parts))


def word_count(text: str) -> int:
    return len(re.findall(r"[A-Za-z]{2,}|[^\W\x00-\x7f]", prose(text)))


def require_description(text: str) -> str:
    if word_count(text) < _FEWEST_WORDS:
        raise Unfit(Cause.NO_DESCRIPTION, "it has examples but no words" if text else "it has no docstring")
    return text


def _documented_type(name: str, text: str) -> str:
    """As Sphinx, Google's style or NumPy's gives it."""
    layouts = rf":type {name}: *(.+)|:param (.+) {name}:.*|{name} ?\((.+?)\) ?:.*|{name} : (.+)"
    found = re.search(rf"(?m)^\s*(?:{layouts})$", text)
    kind = "".join(filter(None, found.groups())).removesuffix(", optional") if found else ""
    kind = re.sub(r"\b(str|int|bool)(ing|eger|ean)?s?\b", r"\1", kind)
    return re.sub(r"^(list|set|sequence|iterable) of (\w+)$", r"\1[\2]", kind)


def annotations(node: Definition) -> dict[str, dict[str, str]]:
    def of(function: Function) -> dict[str, str]:
        text = docstring(function) or docstring(node)
        return {
            each.arg: kind
            for each in parameters(function.args)
            if (kind := ast.unparse(each.annotation) if each.annotation else _documented_type(each.arg, text))
        }

    if isinstance(node, Function):
        return {"": of(node)}
    fields = {
        ast.unparse(each.target): ast.unparse(each.annotation) for each in node.body if isinstance(each, ast.AnnAssign)
    }
    return {"__init__": fields} | {each.name: of(each) for each in methods_of(node) if docstring(each) or of(each)}


def doctests(node: Definition, tree: ast.Module) -> Iterator[Test]:
    """Its own, and those elsewhere in its module that name it."""
    own = set(ast.walk(node))
    mention = re.compile(rf"(?m)^\s*(>>>|\.\.\.) .*\b{re.escape(node.name)}\b")
    members = (each for top in tree.body if isinstance(top, ast.ClassDef) for each in top.body)
    for owner in (node, tree, *(each for each in (*tree.body, *members) if each is not node)):
        text = docstring(owner) if isinstance(owner, ast.Module | Definition) else ""
        if ">>>" in text and (owner in own or mention.search(text)):
            with suppress(ValueError):  # it is too badly indented for doctest
                for each in doctest.DocTestParser().get_examples(text):
                    is_checked = not each.options.get(doctest.SKIP)
                    if not (syntax_error(each.source) or _VARIES.search(each.source)):
                        yield Test(
                            each.source,
                            each.source.strip(),
                            each.want if is_checked else None,
                            is_checked and owner in own,
                        )


def borrowed_calls(node: Definition, tree: ast.Module) -> Iterator[Test]:
    """For a function with no examples, those of a sibling that calls it, or that it hands its arguments to."""
    if not isinstance(node, Function):
        return
    siblings = [each for each in public_definitions(tree) if isinstance(each, Function) and each is not node]
    needed = _required(node)
    handed_to = {name for name, args in _calls(node) if args[: len(needed)] == needed}
    wrapped = [each for each in siblings if each.name in handed_to and _required(each) == needed]
    callers = [each for each in siblings if node.name in dict(_calls(each))]
    for other in [*callers, *wrapped]:
        for test in doctests(other, tree):
            source = test.source if other in callers else re.sub(rf"\b{other.name}\(", f"{node.name}(", test.source)
            yield Test(source, source, is_binding=False)


def _calls(function: Function) -> Iterator[tuple[str, list[str]]]:
    for each in ast.walk(function):
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Name):
            yield each.func.id, list(map(ast.unparse, each.args))


def _required(function: Function) -> list[str]:
    listed = [*function.args.posonlyargs, *function.args.args]
    return [each.arg for each in listed[: len(listed) - len(function.args.defaults)]]


def written_calls(name: str, text: str) -> Iterator[Test]:
    """Calls with literal arguments in prose, such as `area(2, 3) == 6`. What follows them is too free to read."""
    text = prose(text)
    for start in re.finditer(rf"(?<![\w.]){re.escape(name)}\(", text):
        for end in re.finditer(r"\)", text[start.start() :][:500]):
            source = text[start.start() :][: end.end()]
            if not syntax_error(source):
                if sum(isinstance(each, ast.Name) for each in ast.walk(parse(source))) == 1 and "..." not in source:
                    yield Test(source, source, is_binding=False)
                break
