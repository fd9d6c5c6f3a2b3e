"""What a definition's own text offers: a description and examples."""

import ast
import doctest
import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from authoring.generation.harvesting.finding.markup import plain
from authoring.generation.harvesting.finding.screening import is_callable_method
from authoring.generation.harvesting.targets import Cause, Test, Unfit
from authoring.generation.inference.clues import prose
from authoring.source.scopes import bound_name
from authoring.source.text import Definition, Function, Import, last_name, parse, syntax_error

_FEWEST_WORDS, _MOST_MENTIONS = 2, 20
_DIRECTIVE = re.compile(r"#\s*x?doctest:[^\n'\"]*$", re.MULTILINE)
_RESULT_IN_COMMENT = re.compile(r"\) *# *(?:[Rr]eturns:?|-+>|=+>) *(.*\S)")
_MAY_VARY = re.compile(r"# *(may vary|random|uninitialized)")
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
    """The constructor, and the methods and properties that a check may use."""
    return [
        each
        for each in (node.body if isinstance(node, ast.ClassDef) else ())
        if isinstance(each, Function) and (each.name == "__init__" or is_callable_method(each.name))
        if not any(last_name(decorator) in ("setter", "deleter", "overload") for decorator in each.decorator_list)
    ]


def description(node: Definition, index: "Index", manual: str = "") -> str:
    """`manual` is what the project's documentation says of it."""
    own = plain(docstring(node))
    is_brief = word_count(own) < _MODULE_WORDS
    parts = [own, plain(manual) if is_brief else ""]
    parts += [f"{each.name}: {plain(docstring(each))}" for each in methods_of(node) if plain(docstring(each))]
    is_described = word_count("\n\n".join(parts)) >= _FEWEST_WORDS
    if len(index.definitions) <= (_FEW_DEFINITIONS if is_described else 1):
        overview = plain(docstring(index.tree))
        is_about_it = not re.search(r"(?i)copyright", overview) and len(overview) <= _MODULE_CHARACTERS
        if is_about_it and word_count(overview) >= _MODULE_WORDS:
            parts.append(f"From its module:\n{overview}" if is_described else overview)
    return "\n\n".join(dict.fromkeys(filter(None, parts)))


def word_count(text: str) -> int:
    return len(re.findall(r"[A-Za-z]{2,}|[^\W\x00-\x7f]", prose(text)))


def require_description(text: str) -> str:
    if word_count(text) < _FEWEST_WORDS:
        raise Unfit(Cause.NO_DESCRIPTION, "it has examples but no words" if text else "it has no docstring")
    return text


def examples_in(text: str, *, is_checked: bool = True, is_binding: bool = False) -> Iterator[Test]:
    """Each is parsed by itself, so that one which doctest refuses costs only its own output."""
    for block in re.split(r"(?m)^(?= *>>>)", re.sub(r"(?m)^ *(```|~~~).*", "", text.expandtabs()))[1:]:
        flags = tuple(re.findall(r"\+(\w+)", "".join(_DIRECTIVE.findall(block))))
        block, has_output = _DIRECTIVE.sub("", block), is_checked and not _MAY_VARY.search(block.split("\n\n")[0])
        try:
            examples = doctest.DocTestParser().get_examples(block)
        except ValueError:
            examples, has_output = (
                [doctest.Example(block.strip().split("\n")[0].removeprefix(">>>").strip(), "")],
                False,
            )
        for each in examples if "SKIP" not in flags else ():
            if not (syntax_error(each.source) or _VARIES.search(each.source)):
                output = (each.want or _result_in_comment(each.source)) if has_output else None
                yield Test(each.source, each.source.strip(), output, has_output and is_binding, flags)


def _result_in_comment(source: str) -> str:
    """As in `>>> is_even(2)  # returns true`."""
    if found := _RESULT_IN_COMMENT.search(source):
        with suppress(SyntaxError, ValueError, TypeError):
            return f"{ast.literal_eval(found[1].title() if found[1].isalpha() else found[1])!r}\n"
    return ""


class Index:
    """A module's definitions and docstrings by the names that they mention, so that a large one is read once."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree, self.definitions = tree, public_definitions(tree)
        self._functions = {each.name: each for each in self.definitions if isinstance(each, Function)}

    @cached_property
    def imported(self) -> dict[str, str]:
        """The full name of what each top-level name is imported as, or nothing if the module defines it."""
        names = {each.name: "" for each in self.tree.body if isinstance(each, Definition)}
        for node in (each for each in self.tree.body if isinstance(each, Import)):
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                is_from = isinstance(node, ast.ImportFrom)  # `from .time import span` is none of the standard library's
                names[str(bound_name(alias))] = f"{'.' * node.level}{node.module}.{name}" if is_from else name  # type: ignore[union-attr]
        return names

    @cached_property
    def _mentions(self) -> dict[str, list[ast.Module | Definition]]:
        found = defaultdict(list)
        members = (each for top in self.tree.body if isinstance(top, ast.ClassDef) for each in top.body)
        for owner in (self.tree, *self.tree.body, *members):
            if isinstance(owner, ast.Module | Definition):
                code = " ".join(re.findall(r"(?m)^\s*(?:>>>|\.\.\.) (.*)", docstring(owner)))
                for word in set(re.findall(r"\w+", code)):
                    found[word].append(owner)
        return found

    @cached_property
    def _callers(self) -> dict[str, list[Function]]:
        found = defaultdict(list)
        for function in self._functions.values():
            for name in dict(_calls(function)):
                found[name].append(function)
        return found

    def doctests(self, node: Definition) -> Iterator[Test]:
        """Its own, and those elsewhere in its module that name it."""
        own = [node, *(each for each in node.body if isinstance(each, Definition))]
        for owner in dict.fromkeys([*own, *self._mentions.get(node.name, [])[:_MOST_MENTIONS]]):
            yield from examples_in(docstring(owner), is_binding=owner in own)

    def borrowed_calls(self, node: Definition) -> Iterator[Test]:
        """For a function with no examples, those of a sibling that calls it, or that it hands its arguments to."""
        if not isinstance(node, Function):
            return
        needed = _required(node)
        handed_to = dict.fromkeys(name for name, args in _calls(node) if args[: len(needed)] == needed)
        wrapped = [self._functions[name] for name in handed_to if name in self._functions and name != node.name]
        callers = [each for each in self._callers.get(node.name, []) if each is not node][:_MOST_MENTIONS]
        for other in [*callers, *(each for each in wrapped if _required(each) == needed)]:
            for test in self.doctests(other):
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
