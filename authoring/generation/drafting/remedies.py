"""What people do about a failure whose cause they have not found: guard an edge, clamp a value, catch the error."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from authoring.generation.drafting.special_cases import Observation, observed, special_cases
from authoring.generation.drafting.versions import Bench, Broken, Failures, definition_of
from authoring.oracle.samples import Sample
from authoring.source.text import Splice, last_name
from authoring.values.showing import as_python
from authoring.values.wire import split_tag

HARD_CODED = -4
"""The appeal of answering the reported input by name, which is the last resort."""

_CLAMPS = {
    int: ("max(0, {0})", "abs({0})", "int({0})", "round({0})"),
    float: ("max(0.0, {0})", "abs({0})", "round({0}, 2)"),
    str: ("{1}.strip()", "{1}.rstrip()", "{1}.lower()"),
    list: ("sorted({0})", "list(dict.fromkeys({0}))", "[item for item in {0} if item]"),
}
_LOCAL_CLAMPS = ("max(0, {0})", "abs({0})", "int({0})", "round({0})", "{1}.strip()")
_CLEANINGS = {
    int: ("abs({0})", "max(0, {0})"),
    float: ("abs({0})",),
    str: ("{0}.strip()", "{0}.lower()"),
}
_NEUTRAL = {"None", "0", "0.0", "-1", "1", "False", "True", "''", "[]", "{}", "()"}
_SHORT_ANSWER, _SHORT_BODY, _MOST_TERMS, _SMALL_NUMBER = 24, 8, 6, 10


class Remedy(NamedTuple):
    appeal: float
    splice: Splice
    doing: str
    """As the subject of a sentence."""
    is_known_to_mend: bool = False


class Remedies:
    def __init__(self, bench: Bench, broken: Broken, failures: Failures) -> None:
        self.bench, self.failures = bench, failures
        self.convention, self.source = bench.oracle.convention, broken.version.source
        self.around = [
            node
            for node in ast.walk(self.source.tree)
            if isinstance(node, ast.stmt) and node.lineno <= broken.line <= (node.end_lineno or 0)
        ]
        """The statements that hold the slip, from the outermost."""
        self.home = next((each for each in reversed(self.around) if isinstance(each, ast.FunctionDef)), None)
        entry = None if self.convention.class_name else definition_of(broken.version.text, "reference")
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
            yield from self._local_cases(self.around[-1])
            yield from self._clamped_value(self.around[-1])
            yield from self._skipped_step(self.around[-1])
            yield from self._skipped_items()
            yield from self._repeated_step(self.around[-1])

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
        return Remedy(appeal, splice, f"Adding a special case for `{edge}`", is_known_to_mend=True)

    def _arguments(self, sample: Sample) -> dict[str, Any]:
        """Wire forms, so that trying an edge on them runs nobody's code. Tuples and sets count as lists."""
        parts = map(split_tag, sample.args)
        return {name: body for name, (tag, _, body) in zip(self.parameters, parts) if tag in ("", "tuple", "set")}

    def _expected(self, sample: Sample) -> Any:
        return sample.returned if self.convention.is_plain else self.convention.split(sample.expected)[0]

    def _giving(self, wire: Any) -> str:
        """The statement that gives this result."""
        if self.convention.is_reserved(wire) and (raised := re.fullmatch(r"raised (\w+)(?:: (.*))?", wire, re.DOTALL)):
            return f"raise {raised[1]}({raised[2] or 'invalid input'!r})"
        return f"return {as_python(wire) if self.convention.values == 'python' else repr(wire)}"

    def _edge_cases(self, entry: ast.FunctionDef) -> Iterator[Remedy]:
        samples = dict.fromkeys([*self.bench.samples, *self.failures])
        seen = [Observation(self._arguments(each), self._expected(each), each in self.failures) for each in samples]
        nodes = [*self.around[-1:], *filter(None, map(self._twin, self.around[-1:]))]
        constants = (each.value for node in nodes for each in ast.walk(node) if isinstance(each, ast.Constant))
        for case in special_cases(seen, figures={each for each in constants if type(each) is int}):
            answer = f"return {case.answer}" if case.answer else self._giving(case.value)
            if len(answer) <= _SHORT_ANSWER or answer.startswith("raise"):
                yield self._guard(entry, 3.5 + case.oddness, case.edge, answer)

    def _local_cases(self, statement: ast.stmt) -> Iterator[Remedy]:
        """Special cases in the statement that holds the slip, if the reference has the same but for its expression."""
        twin = self._twin(statement)
        wrong, right = _expression_of(statement), _expression_of(twin) if type(twin) is type(statement) else None
        if not (wrong and right) or isinstance(wrong, ast.Constant) or ast.dump(wrong) == ast.dump(right):
            return
        is_a_test = isinstance(statement, ast.If | ast.While)
        for own, other in zip(_filters(wrong), _filters(right)):
            if ast.dump(own) != ast.dump(other):
                wrong, right, is_a_test = own, other, True
        text, terms = self.source.segment(wrong), _terms([wrong])
        samples = [*self.failures, *self.bench.samples[::3]]
        seen = observed(self.bench, right, text, terms, samples, is_a_test=is_a_test)
        for case in special_cases(seen, by_letter=is_a_test):
            answer, appeal = case.answer or repr(case.value), 3 + case.oddness
            if (is_a_test or type(case.value) is bool) and not case.answer:
                narrower = f"({text})" if isinstance(wrong, ast.BoolOp) and isinstance(wrong.op, ast.Or) else text
                code = f"{text} or {case.edge}" if case.value else f"{narrower} and {case.opposite}"
                yield Remedy(appeal, self.source.replace(wrong, code), "", is_known_to_mend=True)
            elif not is_a_test and (case.answer or answer in _NEUTRAL) and not isinstance(wrong, ast.IfExp):
                value = f"({text})" if isinstance(wrong, ast.Tuple) and not text.startswith("(") else text
                splice = self.source.replace(wrong, f"{answer} if {case.edge} else {value}")
                if isinstance(statement, ast.Return) and self._starts_its_line(statement):
                    splice = self._before(statement, f"if {case.edge}:\n    return {answer}")
                yield Remedy(appeal, splice, f"Adding a special case for `{case.edge}`", is_known_to_mend=True)

    def _hard_coded(self, entry: ast.FunctionDef) -> Iterator[Remedy]:
        for sample in list(self.failures)[:3]:
            tests = [f"{name} == {self._giving(value)[7:]}" for name, value in zip(self.parameters, sample.args)]
            remedy = self._guard(entry, HARD_CODED, " and ".join(tests), self._giving(self._expected(sample)))
            if [type(each) for each in sample.args] == [int] and abs(sample.args[0]) <= _SMALL_NUMBER:
                yield remedy._replace(appeal=1)  # people do take a small number for an exception to the rule
            else:
                yield remedy._replace(doing="Hard-coding the right answer")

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
        if "sorted(" in self.source.segment(last):
            return
        kinds = [type(self._expected(next(iter(self.failures))))] if function is self.entry else [int, str]
        for form in (form for kind in kinds for form in _CLAMPS.get(kind, ())):
            yield self._wrapped(last.value, form, 3)

    def _caught_errors(self, function: ast.FunctionDef) -> Iterator[Remedy]:
        crashes = {
            sample: match[1]
            for sample, outcome in self.failures.items()
            if (
                match := re.fullmatch(
                    r"raised (\w+).*", str(self.convention.split(self.bench.oracle.codec.result(outcome))[0])
                )
            )
        }
        body = self._body(function)
        start, end = self.source.start(body[0]), self.source.end(body[-1])
        if not crashes or self.source.text.count("\n", start, end) >= _SHORT_BODY or not self._has_a_block(function):
            return
        indent = self.source.indent_at(start)
        block = textwrap.indent(indent + self.source.text[start:end], "    ")
        usual = Counter((name, self._giving(self._expected(sample))) for sample, name in crashes.items())
        for (name, answer), _ in usual.most_common(2):
            if answer.removeprefix("return ") in _NEUTRAL:
                code = f"try:\n{block}\n{indent}except {name}:\n{indent}    {answer}"
                yield Remedy(3.5, Splice(start, end, code), f"Catching the {name}")

    def _clamped_value(self, statement: ast.stmt) -> Iterator[Remedy]:
        value = None if isinstance(statement, ast.If | ast.While) else _expression_of(statement)
        if isinstance(value, ast.BinOp | ast.Call | ast.Subscript):
            yield from (self._wrapped(value, form, 3) for form in _LOCAL_CLAMPS)

    def _skipped_step(self, statement: ast.stmt) -> Iterator[Remedy]:
        if isinstance(statement, ast.AugAssign | ast.Expr) and self._starts_its_line(statement):
            indent, text = self.source.indent_at(self.source.start(statement)), self.source.segment(statement)
            for edge in (form.format(term) for term in _terms([statement])[:2] for form in ("{0}", "{0} > 0")):
                code = f"if {edge}:\n" + textwrap.indent(indent + text, "    ")
                yield Remedy(2.5, self.source.replace(statement, code), f"Doing that step only `if {edge}`")

    def _repeated_step(self, statement: ast.stmt) -> Iterator[Remedy]:
        """Where once is not enough, twice may be."""
        if isinstance(statement, ast.If) and not statement.orelse and isinstance(self._twin(statement), ast.While):
            start, text = self.source.start(statement), self.source.segment(statement)
            if text.count("\n") < _SHORT_BODY:
                splice = Splice(start, start, f"{text}\n{self.source.indent_at(start)}")
                yield Remedy(3.5, splice, "Doing that step a second time", is_known_to_mend=True)

    def _twin(self, statement: ast.stmt) -> ast.stmt | None:
        """The statement that the reference has in its place."""
        nodes = (node for node in ast.walk(self.bench.reference.source.tree) if isinstance(node, ast.stmt))
        return next((node for node in nodes if node.lineno == statement.lineno), None)

    def _skipped_items(self) -> Iterator[Remedy]:
        loop = next((each for each in reversed(self.around) if isinstance(each, ast.For)), None)
        if loop and self._has_a_block(loop):
            names = [each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)]
            names = names[last_name(loop.iter) == "enumerate" :]
            for edge in (form.format(name) for name in names for form in ("{0} == 0", "not {0}", "{0} < 0")):
                splice = self._before(loop.body[0], f"if {edge}:\n    continue")
                yield Remedy(2.5, splice, f"Skipping the rounds of the loop in which `{edge}`")


def _expression_of(statement: ast.AST | None) -> ast.expr | None:
    """The one that it tests, stores, returns or appends."""
    match statement:
        case ast.If(test=value) | ast.While(test=value) | ast.Assign(value=value) | ast.AugAssign(value=value):
            return value
        case ast.Return(value=ast.expr() as value) | ast.Expr(value=ast.Call(func=ast.Attribute(), args=[value])):
            return value
    return None


def _filters(node: ast.expr) -> list[ast.expr]:
    return [test for each in ast.walk(node) if isinstance(each, ast.comprehension) for test in each.ifs]


def _terms(nodes: Sequence[ast.AST]) -> list[str]:
    """The variables, fields and items that they read."""
    parts = [each for node in nodes for each in ast.walk(node)]
    callees = {each.func for each in parts if isinstance(each, ast.Call)}
    holders = {each.value for each in parts if isinstance(each, ast.Attribute) and each not in callees}
    terms = [
        ast.unparse(each)
        for each in parts
        if isinstance(each, ast.Name | ast.Attribute | ast.Subscript) and isinstance(each.ctx, ast.Load)
        if each not in callees | holders and last_name(each) != "self" and not last_name(each).isupper()
    ]
    return [each for each in dict.fromkeys(terms) if not re.search(r"[(:]", each)][:_MOST_TERMS]
