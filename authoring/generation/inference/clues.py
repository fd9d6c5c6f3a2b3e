"""What a function's description and code say about its arguments."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import takewhile

from authoring.source.text import last_name, parse

_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?![\d^*e])"
_TERM = r"len\(\w+\)|[a-z_]\w*(?:\[\w+\]|\.length)?"
_COMPARISON = re.compile(rf"(?:({_NUMBER}) ?(<=?) ?)?({_TERM})(?: ?([<>]=?) ?({_NUMBER}))?")
_SPAN = re.compile(
    rf"between ({_NUMBER}) and ({_NUMBER})|\[({_NUMBER}), ?({_NUMBER})[\])]"
    rf"|({_NUMBER})(?: to | through |\.\.+| ?[-\u2013] ?)({_NUMBER})"
)
_CEILING = re.compile(
    rf"(?:(less than|below|under|<)|at most|up to|out of|(?:no|not) (?:more than|exceed)|<=) ?({_NUMBER})"
)
_FLOOR = re.compile(rf"(?:at least|(?:no|not) less than) ({_NUMBER})")
_EXAMPLE = re.compile(r"^[ \t]*>>>.*(\n[ \t]*\S.*)*|^assert \S+\(.*", re.MULTILINE)
_ENUMERATION = re.compile(r"\b([01])(?:s?,? (?:and |or )?(\d)\b)+")
_RESULT_ORDER = re.compile(
    r"(result|output)( \w+)? (is|are|\w+ be) (sorted|ordered|in \w+ing order)( in \w+ing order)?"
    r"|returns?:? (an? |the |them )?(new )?sorted|^sort [^.]*"
)
_ASIDES = re.compile(r"\S+://\S+|\bo\(.*")
_OPPOSITES = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq, ast.In: ast.NotIn, ast.Is: ast.IsNot}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}


class Caution(IntEnum):
    """How close to the examples the inputs stay."""

    WIDE = 0
    SMALL = 1
    """No larger than the examples."""
    STRICT = 2
    """Also keeps the facts that may be chance, and the layout of texts."""


class Latitude(IntEnum):
    """How far a parameter may stray from the examples where a library's behaviour must stay as it is."""

    NONE = 0
    SAME_TYPES = 1
    ANY_TEXT = 2
    """The code checks its texts itself, so what the description says of them is no precondition."""
    ANY_TYPE = 3
    """Of a container, its items."""


@dataclass(frozen=True)
class Bounds:
    low: float | None = None
    high: float | None = None

    def holds(self, least: float, most: float) -> bool:
        return (self.low is None or self.low <= least) and (self.high is None or most <= self.high)


def prose(description: str) -> str:
    """A description without its doctests and tests."""
    return _EXAMPLE.sub("", description)


def sentences_of(text: str) -> list[str]:
    return [" ".join(each.split()) for each in re.split(r"\.\s|\n\s*\n", text)]


@dataclass(frozen=True)
class Clues:
    name: str = ""
    description: str = ""
    code: str = ""
    """The function and its helpers."""
    function: ast.FunctionDef | None = None
    is_predicate: bool = False
    """It has one parameter and answers yes or no, so what its name speaks of is the question, not a precondition."""
    caution: Caution = Caution.WIDE
    is_library: bool = False
    """A solver sees the code and keeps its other behaviour, so the code is evidence too. A task has only its text."""
    latitude: Latitude = Latitude.NONE
    """Above `NONE`, a value is limited by what the text states, and hardly by what the examples happen to share."""
    presumed: frozenset[str] = frozenset()
    """The parameters that the text limits in words which inference can't read."""
    is_presumed: bool = False
    """The value in question is one of those."""
    examples: int = 0
    """How many of the calls are the source's own. With a latitude, only those are evidence of a fact such as order."""

    @cached_property
    def text(self) -> str:
        text = f"{self.name.replace('_', ' ')}.\n\n{prose(self.description)}".lower()
        return _ASIDES.sub("", text).replace("\u2264", "<=").replace("\u2265", ">=")

    @property
    def text_on_input(self) -> str:
        """Up to the first heading for its result, its exceptions or its examples."""
        return re.split(r"(?m)^\s*(:?returns?|:rtype|yields?|examples?|raises?)\b.*:", self.text)[0]

    @cached_property
    def _line(self) -> str:
        return " ".join(self.text.split())

    @cached_property
    def _line_on_input(self) -> str:
        return _RESULT_ORDER.sub("", self._line)

    def say(self, pattern: str) -> bool:
        return _says(pattern, self._line)

    def say_of_input(self, pattern: str) -> bool:
        """As `say`, but for what is promised of the result's order."""
        return _says(pattern, self._line_on_input)

    def say_of(self, parameter: str, pattern: str) -> bool:
        """Whether the parameter's own entry matches or, if it has none, a sentence that names it."""
        return any(re.search(pattern, each) for each in self.passages_on(parameter))

    def passages_on(self, parameter: str) -> list[str]:
        name = re.compile(rf"\b{re.escape(parameter.lower())}\b")
        sentences = [each for each in sentences_of(self.text) if name.search(each)]
        return [" ".join(each.split()) for each in self._entries(parameter)] or sentences

    def call_it(self, parameter: str, nouns: str) -> bool:
        """Whether the parameter's name or entry has one of the nouns, or the text says such as "the index i"."""
        is_named = any(re.search(nouns, each) for each in [parameter.lower(), *self._entries(parameter)])
        return is_named or self.say(rf"({nouns}) \W?{re.escape(parameter.lower())}\b")

    def _entries(self, parameter: str) -> list[str]:
        """Lines such as `size: ...`, `size (int): ...` and `:param size: ...`."""
        return re.findall(
            rf"(?m)^[\s*-]*(?::param (?:\w+ )?)?{re.escape(parameter.lower())} ?(?:\(.*\))?(?::|--).*", self.text
        )

    @cached_property
    def guard_statements(self) -> list[ast.Assert | ast.If]:
        """The function's opening `assert` and `if ...: raise` statements."""
        body = self.function.body if self.function else []
        opening = takewhile(lambda each: isinstance(each, ast.Assert | ast.If) and not _assigns(each), body)
        return [
            each
            for each in opening
            if isinstance(each, ast.Assert) or (isinstance(each, ast.If) and isinstance(each.body[-1], ast.Raise))
        ]

    @cached_property
    def guards(self) -> list[str]:
        """What they require."""
        required = (_required(each.test, isinstance(each, ast.Assert)) for each in self.guard_statements)
        return [ast.unparse(condition) for conditions in required for condition in conditions]

    @cached_property
    def _comparisons(self) -> list[tuple[str, ...]]:
        return _COMPARISON.findall("\n".join([*self.guards, self.text]).lower())

    def bounds(self, term: str, step: float) -> Iterator[Bounds]:
        """Each bound that a guard or the text puts on a term such as `n`, `len(a)` or `a[i]`."""
        for low, above, found, relation, number in self._comparisons:
            if re.sub(r"(\w+)\.length", r"len(\1)", re.sub(r"\[\w+\]", "[i]", found)) != term.lower():
                continue
            if low:
                yield Bounds(low=_number(low) + step * (above == "<"))
            if relation:
                edge = _number(number) + {"<": -step, ">": step}.get(relation, 0)
                yield Bounds(high=edge) if "<" in relation else Bounds(low=edge)

    @cached_property
    def ranges(self) -> list[Bounds]:
        """Ranges that the text mentions, of whichever parameter."""
        text = self._line
        spans = [Bounds(*(_number(each) for each in groups if each)) for groups in _SPAN.findall(text)]
        spans += [Bounds(int(first), int(last)) for first, last in _ENUMERATION.findall(text)]
        spans += [Bounds(low=_number(limit)) for limit in _FLOOR.findall(text)]
        return spans + [Bounds(high=_number(limit) - bool(strict)) for strict, limit in _CEILING.findall(text)]

    def base_cases(self, name: str) -> list[int]:
        """0 and 1, where a library's function takes care of them."""
        patterns = {0: "== 0|in [(\\[{]0, 1", 1: "== 1|<= 1|< 2"}
        code = "\n".join(map(ast.unparse, self.function.body)) if self.function and self.is_library else ""
        return [
            n for n, pattern in patterns.items() if re.search(rf"(?m)^(\S.*)?if {re.escape(name)} ({pattern})\b", code)
        ]

    @cached_property
    def walks_nested(self) -> bool:
        """Whether one of the code's functions asks what type a value is, and calls itself."""
        functions = (each for each in ast.walk(parse(self.code)) if isinstance(each, ast.FunctionDef))
        calls = ((each, {last_name(one) for one in ast.walk(each) if isinstance(one, ast.Call)}) for each in functions)
        return any({function.name, "isinstance"} <= names for function, names in calls)

    @property
    def option_sets(self) -> list[list[str]]:
        """Texts that the code treats as alternatives: one collection's items, or what one name is compared with."""
        return _option_sets(self.code)


@lru_cache(maxsize=1024)
def _says(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


@lru_cache(maxsize=4)
def _option_sets(code: str) -> list[list[str]]:
    groups: dict[object, list[ast.expr | None]] = defaultdict(list)
    for node in ast.walk(parse(code)):
        if isinstance(node, ast.Dict):
            groups[node] += node.keys
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            groups[node] += node.elts
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            groups[ast.unparse(node.left)] += node.comparators
    values = ([getattr(node, "value", None) for node in group] for group in groups.values())
    return [texts for group in values if (texts := [each for each in group if isinstance(each, str)])]


def _assigns(statement: ast.stmt) -> bool:
    """A later guard may then test another value than the argument."""
    if not isinstance(statement, ast.If):
        return False
    onward = statement.orelse + ([] if isinstance(statement.body[-1], ast.Raise | ast.Return) else statement.body)
    return any(isinstance(node, ast.Assign | ast.AugAssign) for each in onward for node in ast.walk(each))


def _number(text: str) -> float:
    return float(text) if "." in text else int(text.replace(",", ""))


def _required(test: ast.expr, truth: bool) -> list[ast.expr]:
    """Conditions that all hold when `test` has that truth."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return _required(test.operand, not truth)
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == truth:
        return [each for value in test.values for each in _required(value, truth)]
    if truth:
        return [test]
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        opposite = _OPPOSITES.get(type(test.ops[0]), ast.LtE)
        return [ast.Compare(test.left, [opposite()], test.comparators)]
    return [ast.UnaryOp(ast.Not(), test)]
