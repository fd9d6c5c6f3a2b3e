"""What people do about a failure whose cause they have not found: guard an edge, clamp a value, catch the error."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from authoring.drafting.versions import Bench, Failures, Version, definition_of
from authoring.execution.samples import Sample
from authoring.source.text import Splice, last_name
from authoring.values.showing import as_python
from authoring.values.wire import split_tag

HARD_CODED = -6
"""The appeal of answering the reported input by name, which is the last resort."""

_NUMBER_EDGES = ("{0} == 0", "{0} == 1", "{0} < 0", "{0} <= 0", "{0} <= 1", "{0} == 2", "{0} == -1")
_SIZED_EDGES = ("not {0}", "len({0}) == 1", "len({0}) < 2", "len(set({0})) == 1", "len({0}) == 2")
_ANSWERS = ("{0}", "{0}[0]", "len({0})", "[{0}]", "list({0})", "str({0})", "-{0}")
_CLAMPS = {
    int: ("max(0, {0})", "max(1, {0})", "abs({0})", "int({0})", "round({0})"),
    float: ("max(0.0, {0})", "abs({0})", "round({0}, 2)"),
    str: ("{1}.strip()", "{1}.rstrip()", "{1}.lower()"),
    list: ("sorted({0})", "list(dict.fromkeys({0}))", "[item for item in {0} if item]"),
}
_CLEANINGS = {
    int: ("abs({0})", "max(0, {0})"),
    float: ("abs({0})",),
    str: ("{0}.strip()", "{0}.lower()"),
    list: ("sorted({0})", "list(dict.fromkeys({0}))", "[item for item in {0} if item]"),
}
_SHORT_ANSWER, _SHORT_BODY, _NEAREST_NAMES = 24, 8, 3


class Remedy(NamedTuple):
    appeal: float
    splice: Splice
    doing: str
    """As the subject of a sentence."""


class Remedies:
    def __init__(self, bench: Bench, broken: Version, line: int, samples: Sequence[Sample], failures: Failures) -> None:
        self.convention, self.source = bench.subject.convention, broken.source
        self.samples, self.failures, self.result_of = samples, failures, bench.subject.codec.result
        self.around = [
            node
            for node in ast.walk(self.source.tree)
            if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
        ]
        """The statements that hold the slip, from the outermost."""
        self.home = next((each for each in reversed(self.around) if isinstance(each, ast.FunctionDef)), None)
        entry = None if self.convention.class_name else definition_of(broken.text, "reference")
        self.entry = entry if isinstance(entry, ast.FunctionDef) and self._has_a_block(entry) else None
        arguments = self.entry.args if self.entry else None
        self.parameters = [each.arg for each in (*arguments.posonlyargs, *arguments.args)] if arguments else []
        if self.convention.keywords:
            self.parameters[self.convention.positional :] = self.convention.keywords

    def all(self) -> Iterator[Remedy]:
        if self.entry:
            yield from self._edge_cases(self.entry)
            yield from self._cleaned_arguments(self.entry)
            yield from self._hard_coded(self.entry)
        for function in dict.fromkeys(filter(None, [self.entry, self.home])):
            yield from self._clamped_results(function)
            yield from self._caught_errors(function)
        if self.home:
            yield from self._at_the_slip(self.around[-1])
            yield from self._skipped_items()
            yield from self._empty_arguments(self.home) if self.home.name != getattr(self.entry, "name", "") else ()

    def _has_a_block(self, node: ast.FunctionDef | ast.For) -> bool:
        return self._starts_its_line(node.body[0])

    def _starts_its_line(self, node: ast.stmt) -> bool:
        return len(self.source.indent_at(self.source.start(node))) == node.col_offset

    def _body(self, node: ast.FunctionDef) -> list[ast.stmt]:
        return node.body[ast.get_docstring(node) is not None :] or node.body

    def _before(self, statement: ast.stmt, code: str) -> Splice:
        start = self.source.start(statement)
        return Splice(start, start, f"{code}\n".replace("\n", "\n" + self.source.indent_at(start)))

    def _guard(self, function: ast.FunctionDef, appeal: float, edge: str, answer: str) -> Remedy:
        splice = self._before(self._body(function)[0], f"if {edge}:\n    {answer}")
        return Remedy(appeal, splice, f"Adding a special case for `{edge}`")

    def _arguments(self, sample: Sample) -> dict[str, Any]:
        """Wire forms, so that trying an edge on them runs nobody's code. Tuples and sets count as lists."""
        parts = map(split_tag, sample.args)
        return {name: body for name, (tag, _, body) in zip(self.parameters, parts) if tag in ("", "tuple", "set")}

    def _expected(self, sample: Sample) -> Any:
        return self.convention.split(sample.expected)[0]

    def _giving(self, wire: Any) -> str:
        """The statement that gives this result."""
        if self.convention.is_reserved(wire) and (raised := re.fullmatch(r"raised (\w+)(?:: (.*))?", wire, re.DOTALL)):
            return f"raise {raised[1]}({raised[2] or 'invalid input'!r})"
        return f"return {as_python(wire) if self.convention.values == 'python' else repr(wire)}"

    def _edges(self) -> Iterator[str]:
        seen = [self._arguments(sample) for sample in self.failures]
        for name in self.parameters:
            values = [each[name] for each in seen if name in each]
            kinds = set(map(type, values))
            edges = _NUMBER_EDGES * bool(kinds & {int, float}) + _SIZED_EDGES * bool(kinds & {str, list, dict})
            yield from (edge.format(name) for edge in edges + ("{0} is None",) * (type(None) in kinds))
        yield from (f"{first} == {second}" for first, second in combinations(self.parameters, 2))

    def _edge_cases(self, entry: ast.FunctionDef) -> Iterator[Remedy]:
        """Only special cases that are true: the answer is right for every input that meets the edge."""
        arguments = {sample: self._arguments(sample) for sample in self.samples}
        for rank, edge in enumerate(self._edges()):
            met = [sample for sample, value in zip(arguments, _values(edge, arguments.values())) if value is True]
            if self.failures.keys().isdisjoint(met) or (len(met) < 3 and len(self.parameters) > 1):
                continue
            results = [self._expected(sample) for sample in met]
            constant = self._giving(results[0])
            is_short = len(constant) <= _SHORT_ANSWER or constant.startswith("raise")
            answers = [constant] * (is_short and all(each == results[0] for each in results))
            for answer in (form.format(name) for form in _ANSWERS for name in self.parameters):
                if not answers and _values(answer, [arguments[sample] for sample in met]) == results:
                    answers.append(f"return {answer}")
            yield from (self._guard(entry, 3.5 - rank / 20, edge, answer) for answer in answers)

    def _hard_coded(self, entry: ast.FunctionDef) -> Iterator[Remedy]:
        for sample in list(self.failures)[:3]:
            tests = [f"{name} == {self._giving(value)[7:]}" for name, value in zip(self.parameters, sample.args)]
            remedy = self._guard(entry, HARD_CODED, " and ".join(tests), self._giving(self._expected(sample)))
            yield remedy._replace(doing="Adding a special case for the reported input")

    def _cleaned_arguments(self, entry: ast.FunctionDef) -> Iterator[Remedy]:
        for name, value in self._arguments(next(iter(self.failures))).items():
            for form in _CLEANINGS.get(type(value), ()):
                code = f"{name} = {form.format(name)}"
                yield Remedy(2.5, self._before(self._body(entry)[0], code), f"Starting with `{code}`")

    def _wrapped(self, value: ast.expr, form: str, appeal: float) -> Remedy:
        text = self.source.segment(value)
        is_atom = isinstance(value, ast.Name | ast.Call | ast.Attribute | ast.Subscript)
        operand = text if is_atom else f"({text})"
        code = form.format(operand if isinstance(value, ast.Tuple) else text, operand)
        return Remedy(appeal, self.source.replace(value, code), "")

    def _clamped_results(self, function: ast.FunctionDef) -> Iterator[Remedy]:
        last = function.body[-1]
        if not (isinstance(last, ast.Return) and last.value) or isinstance(last.value, ast.Constant | ast.Compare):
            return
        kinds = [type(self._expected(next(iter(self.failures))))] if function is self.entry else [int, str, list]
        for form in (form for kind in kinds for form in _CLAMPS.get(kind, ())):
            yield self._wrapped(last.value, form, 3)

    def _caught_errors(self, function: ast.FunctionDef) -> Iterator[Remedy]:
        crashes = {
            sample: match[1]
            for sample, outcome in self.failures.items()
            if (match := re.fullmatch(r"raised (\w+).*", str(self.convention.split(self.result_of(outcome))[0])))
        }
        body = self._body(function)
        start, end = self.source.start(body[0]), self.source.end(body[-1])
        if not crashes or self.source.text.count("\n", start, end) >= _SHORT_BODY or not self._has_a_block(function):
            return
        indent = self.source.indent_at(start)
        block = textwrap.indent(indent + self.source.text[start:end], "    ")
        usual = Counter((name, self._giving(self._expected(sample))) for sample, name in crashes.items())
        for (name, answer), _ in usual.most_common(2):
            if len(answer) <= _SHORT_ANSWER:
                code = f"try:\n{block}\n{indent}except {name}:\n{indent}    {answer}"
                yield Remedy(3.5, Splice(start, end, code), f"Catching the {name}")

    def _at_the_slip(self, statement: ast.stmt) -> Iterator[Remedy]:
        match statement:
            case ast.If(test=test) | ast.While(test=test):
                text = self.source.segment(test)
                narrower = f"({text})" if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else text
                for term in self._terms(test):
                    codes = [f"{narrower} and {term} {edge}" for edge in ("> 0", "!= 0", "> 1")]
                    codes += [f"{text} or {term} {edge}" for edge in ("== 0", "< 0", "== 1")]
                    codes += [f"{term} and {narrower}", f"not {term} or {text}"]
                    yield from (Remedy(2.5, self.source.replace(test, code), "") for code in codes)
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.Return(value=ast.expr() as value):
                if isinstance(value, ast.BinOp | ast.Call | ast.Subscript):
                    yield from (self._wrapped(value, form, 3) for form in (*_CLAMPS[int], _CLAMPS[str][0]))
        if isinstance(statement, ast.AugAssign | ast.Expr) and self._starts_its_line(statement):
            indent, text = self.source.indent_at(self.source.start(statement)), self.source.segment(statement)
            for edge in (form.format(term) for term in self._terms(statement) for form in ("{0}", "{0} > 0")):
                code = f"if {edge}:\n" + textwrap.indent(indent + text, "    ")
                yield Remedy(2.5, self.source.replace(statement, code), f"Doing that step only `if {edge}`")

    def _terms(self, node: ast.AST) -> list[str]:
        """The variables that it reads, and the fields and items that it compares."""
        callees = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
        terms = [
            self.source.segment(each)
            for each in ast.walk(node)
            if isinstance(each, ast.Name | ast.Attribute | ast.Subscript) and isinstance(each.ctx, ast.Load)
            if each not in callees and last_name(each) != "self" and not last_name(each).isupper()
        ]
        return list(dict.fromkeys(terms))[:_NEAREST_NAMES]

    def _skipped_items(self) -> Iterator[Remedy]:
        loop = next((each for each in reversed(self.around) if isinstance(each, ast.For)), None)
        if loop and self._has_a_block(loop):
            names = [each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)]
            for edge in (form.format(name) for name in names for form in ("{0} == 0", "not {0}", "{0} < 0")):
                splice = self._before(loop.body[0], f"if {edge}:\n    continue")
                yield Remedy(2.5, splice, f"Skipping the rounds of the loop in which `{edge}`")

    def _empty_arguments(self, function: ast.FunctionDef) -> Iterator[Remedy]:
        """What a helper or a method is given is not known, so these are guesses."""
        returned = [each.value for each in ast.walk(function) if isinstance(each, ast.Return) and each.value]
        constants = [f"return {each.value!r}" for each in returned if isinstance(each, ast.Constant)]
        answers = list(dict.fromkeys([*constants, "return 0", "return None", "return []"])) if returned else ["return"]
        names = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
        for edge in (form.format(name) for name in names[:_NEAREST_NAMES] for form in ("not {0}", "{0} < 0")):
            yield from (self._guard(function, 2, edge, answer) for answer in answers[:3] if self._has_a_block(function))


def _values(expression: str, scopes: Any) -> list[Any]:
    """Of one of this module's own forms, for each input. Where it doesn't apply, the value equals nothing."""
    code, values = compile(expression, "<edge>", "eval"), []
    for scope in scopes:
        values.append(object())
        with suppress(TypeError, LookupError, NameError):
            values[-1] = eval(code, {}, scope)
    return values
