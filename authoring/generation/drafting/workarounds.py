"""What people do about a failure whose cause they have not found: guard an edge, clamp a value, catch the error."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import statements_at
from authoring.mutation.operators.wording import variables
from authoring.oracle.samples import Sample
from authoring.source.text import Source, Splice
from authoring.values.showing import as_python
from authoring.values.wire import split_tag

_NUMBER, _SIZED = (int, float), (str, list, dict)
# The types that each edge is for, its code, and its meaning.
_EDGES: list[tuple[tuple[type, ...], str, Callable[[Any], bool]]] = [
    ((type(None),), "{} is None", lambda value: True),
    (_SIZED, "not {}", lambda value: not value),
    (_NUMBER, "{} == 0", lambda value: value == 0),
    (_NUMBER, "{} < 0", lambda value: value < 0),
]
_CLAMPS = {
    int: ("max(0, {0})", "abs({0})", "int({0})", "round({0})"),
    float: ("max(0.0, {0})", "abs({0})", "round({0}, 2)"),
    str: ("{1}.strip()", "{1}.rstrip()", "{1}.lower()"),
    list: ("sorted({0})", "list(dict.fromkeys({0}))", "[item for item in {0} if item]"),
}
_LOCAL_CLAMPS = ("max(0, {0})", "abs({0})", "int({0})", "round({0})", "{1}.strip()")
_CLEANINGS = {int: ("abs({0})",), float: ("abs({0})",), str: ("{0}.strip()", "{0}.lower()")}
_EMPTY = {"None", "0", "0.0", "False", "''", "[]", "{}", "()"}
_NEUTRAL = {*_EMPTY, "-1", "1", "True"}
_SHORT_BODY, _FEWEST_SIGHTINGS, _MOST_EXITS = 8, 3, 3


class Workarounds:
    """Each is a splice of the broken code. Whether it helps is found by running it."""

    def __init__(self, bench: Bench, broken: Version, line: int, failing: Sequence[Sample]) -> None:
        self.bench, self.broken, self.failing = bench, broken, failing
        self.convention, self.source = bench.oracle.convention, Source(broken.code)
        self.around = statements_at(self.source, line)
        functions = {each.name: each for each in self.source.tree.body if isinstance(each, ast.FunctionDef)}
        self.entry = functions.get(bench.mechanism.program.entry)
        arguments = self.entry.args if self.entry else None
        self.parameters = [each.arg for each in (*arguments.posonlyargs, *arguments.args)] if arguments else []
        if self.convention.keywords:
            self.parameters[self.convention.positional :] = filter(str.isidentifier, self.convention.keywords)

    def guards(self, *, any_edge: bool) -> Iterator[Splice]:
        """People guard an edge that crashes or is plainly overlooked. Anywhere else, a guard hard-codes an answer."""
        if self.entry:
            glaring = [each for each in self.failing if any_edge or self._is_glaring(each)]
            yield from self._guards(self.entry, glaring)

    def _is_glaring(self, sample: Sample) -> bool:
        _, actual, expected = self.bench.evidence(self.broken, sample)
        actual, expected = self.convention.split(actual)[0], self.convention.split(expected)[0]
        return actual is None or self.convention.is_reserved(actual) or self.convention.is_reserved(expected)

    def treatments(self) -> Iterator[Splice]:
        if self.entry:
            yield from self._offsets(self.entry)
            yield from self._cleaned_arguments(self.entry)
            yield from self._caught_errors(self.entry)
        homes = [each for each in self.around if isinstance(each, ast.FunctionDef)]
        for function in dict.fromkeys(filter(None, [self.entry, *homes[-1:]])):
            yield from self._clamped_results(function)
        value = getattr(self.around[-1], "value", None) if homes else None
        if isinstance(value, ast.BinOp | ast.Call | ast.Subscript) and not isinstance(self.around[-1], ast.Expr):
            yield from (self._wrapped(value, form) for form in _LOCAL_CLAMPS)

    def _offsets(self, entry: ast.FunctionDef) -> Iterator[Splice]:
        """A result that is one off gets one added or taken away."""
        last = entry.body[-1]
        value = last.value if isinstance(last, ast.Return) and type(self.failing[0].expected) is int else None
        if isinstance(value, ast.Name | ast.Call | ast.Subscript):
            yield from (self._wrapped(value, form) for form in ("{0} + 1", "{0} - 1"))

    def overshoots(self) -> Iterator[Splice]:
        """The faulty statement's limit is moved too far, or a step that must repeat is done twice."""
        statement = self.around[-1] if self.around else ast.Pass()
        test = statement.test if isinstance(statement, ast.If | ast.While) else getattr(statement, "value", None)
        for node in ast.walk(test or ast.Pass()):
            match node:
                case ast.Compare(
                    ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], comparators=[ast.Constant() as limit]
                ):
                    moved = [limit.value + 2, limit.value - 2] if type(limit.value) is int and limit.value > 2 else []
                    yield from (self.source.replace(limit, str(each)) for each in moved)
        text = self.source.segment(statement) if isinstance(statement, ast.If) else ""
        if 0 < text.count("\n") < _SHORT_BODY / 2 and f"while{text[2:]}" in self.bench.reference:
            start = self.source.start(statement)
            yield Splice(start, start, f"{text}\n{self.source.indent_at(start)}")

    def hard_coded(self) -> Iterator[Splice]:
        for sample in self.failing[:3]:
            if self.entry:
                tests = [f"{name} == {self._code(value)}" for name, value in zip(self.parameters, sample.args)]
                yield self._first(self.entry, f"if {' and '.join(tests)}:\n    {self._giving(sample)}")

    def _first(self, function: ast.FunctionDef, code: str) -> Splice:
        start = self.source.start(_body(function)[0])
        return Splice(start, start, f"{code}\n".replace("\n", "\n" + self.source.indent_at(start)))

    def _arguments(self, sample: Sample) -> dict[str, Any]:
        """Wire forms, so that trying an edge on them runs nobody's code. Tuples and sets count as lists."""
        parts = map(split_tag, sample.args)
        return {name: body for name, (tag, _, body) in zip(self.parameters, parts) if tag in ("", "tuple", "set")}

    def _code(self, wire: Any) -> str:
        return as_python(wire) if self.convention.values == "python" else repr(wire)

    def _giving(self, sample: Sample) -> str:
        """The statement that gives the right result."""
        wire = self.convention.split(sample.expected)[0]
        if self.convention.is_reserved(wire) and (raised := re.fullmatch(r"raised (\w+)(?:: (.*))?", wire, re.DOTALL)):
            return f"raise {raised[1]}({raised[2] or 'invalid input'!r})"
        return f"return {self._code(wire)}"

    def _guards(self, entry: ast.FunctionDef, failing: Sequence[Sample]) -> Iterator[Splice]:
        """Each edge on which one plain answer is always right, and that takes in some of the failures."""
        seen = {each: self._arguments(each) for each in (*self.bench.samples, *self.failing) if failing}
        for name, (kinds, edge, holds) in ((name, edge) for name in self.parameters for edge in _EDGES):
            met = [each for each, args in seen.items() if type(args.get(name, ...)) in kinds and holds(args[name])]
            # A test that just one number passes only hard-codes its answer.
            is_proved = len(met) >= _FEWEST_SIGHTINGS or (len(self.parameters) == 1 and kinds is not _NUMBER)
            if set(met).isdisjoint(failing):
                continue
            yield from (self._first(entry, f"if {edge.format(name)}:\n    {each}") for each in self._exits(entry))
            if not is_proved:
                continue
            answer, *others = dict.fromkeys(map(self._giving, met))
            # Where most inputs have this answer, some edge has only this one by chance.
            if kinds is _NUMBER and 3 * sum(self._giving(each) == answer for each in seen) > len(seen) and not others:
                continue
            if not others and (answer.startswith("raise") or answer.removeprefix("return ") in _NEUTRAL):
                yield self._first(entry, f"if {edge.format(name)}:\n    {answer}")
            elif all(self._giving(each) == f"return {self._code(seen[each][name])}" for each in met):
                yield self._first(entry, f"if {edge.format(name)}:\n    return {name}")

    def _exits(self, entry: ast.FunctionDef) -> list[str]:
        """The ways in which the function already gives up early, which a new guard can copy."""
        exits = [
            node for node in ast.walk(entry) if isinstance(node, ast.Return | ast.Raise) and node is not entry.body[-1]
        ]
        local = {node.id for node in ast.walk(entry) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local -= set(self.parameters)
        usable = [each for each in exits if local.isdisjoint(variables(each)) and variables(each)]
        texts = dict.fromkeys(map(self.source.segment, usable))
        return [each for each in texts if "\n" not in each][:_MOST_EXITS]

    def _cleaned_arguments(self, entry: ast.FunctionDef) -> Iterator[Splice]:
        for name, value in self._arguments(self.failing[0]).items():
            yield from (self._first(entry, f"{name} = {form.format(name)}") for form in _CLEANINGS.get(type(value), ()))

    def _wrapped(self, value: ast.expr, form: str) -> Splice:
        text = self.source.segment(value)
        operand = text if isinstance(value, ast.Name | ast.Call | ast.Attribute | ast.Subscript) else f"({text})"
        return self.source.replace(value, form.format(operand if isinstance(value, ast.Tuple) else text, operand))

    def _clamped_results(self, function: ast.FunctionDef) -> Iterator[Splice]:
        last = function.body[-1]
        if (
            isinstance(last, ast.Return)
            and last.value
            and not isinstance(last.value, ast.Constant | ast.Compare | ast.Tuple | ast.List)
        ):
            kinds = [type(self.convention.split(self.failing[0].expected)[0])] if function is self.entry else [int, str]
            yield from (self._wrapped(last.value, form) for kind in kinds for form in _CLAMPS.get(kind, ()))

    def _caught_errors(self, function: ast.FunctionDef) -> Iterator[Splice]:
        start, end = self.source.start(_body(function)[0]), self.source.end(function)
        indent = self.source.indent_at(start)
        block = textwrap.indent(indent + self.source.text[start:end], "    ")
        for sample in self.failing[:3] if block.count("\n") < _SHORT_BODY else ():
            actual, answer = self.bench.evidence(self.broken, sample).actual, self._giving(sample)
            raised = re.match(r"raised (\w+)", str(self.convention.split(actual)[0]))
            if raised and answer.removeprefix("return ") in _EMPTY:
                yield Splice(start, end, f"try:\n{block}\n{indent}except {raised[1]}:\n{indent}    {answer}")


def _body(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[1:] or function.body if ast.get_docstring(function) is not None else function.body
