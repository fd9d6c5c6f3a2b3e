"""Versions of the reference that choose otherwise. Inputs on which one differs from it have several answers."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import replace

from authoring.generation.harvesting.modelling.leniency import Acceptance
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.modelling.reference import ROUGHLY, Reference, Trial
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Clues
from authoring.source.renaming import renamed
from authoring.source.text import last_name, parse

_SETTLED = (
    r"\bties?\b|\btied|stable|(first|last|earliest|latest) (one|such|occur|seen|found|of|to|in|appear|encounter)|"
    r"(left|right)most|(smallest|lowest|largest|highest) index|original order|order of (first )?appearance|preserv"
)
_SEEKS_ANY = r"\bind(ex|ices)\b|\bpairs?\b|triple|\b(find|return)s?:? (an?|two|three|any) "
_SEEKS_ONE = r"first|\blast\b|\bnext\b|\b[nk]-?th\b|\west\b|minim|maxim|\bleast|insert"
_IN_GIVEN_ORDER = r"order (in which|that|they|given|listed|of insertion)|(given|listed|insertion) order"
# Even an example that shows one of these doesn't say how it was chosen.
_MANY_IN_A_GRAPH = r"topolog|depend|shortest path|\ban? (\w+ )?(path|route|cycle|colou?ring|matching|spanning)"
_GRAPHS_REVERSED = """
def in_reverse(edges):
    if isinstance(edges, dict):
        return dict(reversed(edges.items()))
    return edges[::-1] if isinstance(edges, (list, tuple)) else edges

def {entry}(*args, **keywords):
    args = list(args)
    for at in {positions}:
        graph = args[at] = args[at].copy()
        for node in reversed(list(graph)):
            graph[node] = in_reverse(graph.pop(node))
    return {given}(*args, **keywords)
"""
_OTHER_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def with_other_ties(clues: Clues) -> str:
    """Empty if the code breaks no tie, or the description says how it does."""
    tree = parse(clues.code)
    other = ast.unparse(_Flipper().visit(parse(clues.code)))
    return "" if clues.say(_SETTLED) or other == ast.unparse(tree) else other + "\n"


def with_last_find(clues: Clues) -> str:
    """Empty unless a loop returns the first of what the description would take any of."""
    if not clues.function or not clues.say(_SEEKS_ANY) or clues.say(f"{_SEEKS_ONE}|{_SETTLED}"):
        return ""
    tree = parse(clues.code)
    body = [each for each in tree.body if isinstance(each, ast.FunctionDef) and each.name == clues.function.name][
        -1
    ].body
    for at, loop in enumerate(body):
        is_finite = isinstance(loop, ast.For) and not any(isinstance(each, ast.While) for each in ast.walk(loop))
        if is_finite and ast.unparse(loop) != ast.unparse(_Collector().visit(loop)):
            body[at : at + 1] = [*parse("all_found = []").body, loop, *parse("if all_found: return all_found[-1]").body]
            return ast.unparse(tree) + "\n"
    return ""


class Choices:
    """The versions that the tests and the text allow."""

    def __init__(self, reference: Reference, clues: Clues, accept: Acceptance | None, *, ordered: bool) -> None:
        self.reference, self.clues, self._accept = reference, clues, accept
        self._convention = replace(ROUGHLY, observe=("order",) if ordered else ())

    def other_answers(self, tested: Sequence[Trial], graphs: Sequence[int]) -> dict[str, str]:
        """`graphs` are the positions of arguments that are the same with their nodes and edges listed backwards."""
        versions = {
            "other_ties": with_other_ties(self.clues),
            "last_find": with_last_find(self.clues) if tested else "",
            "graph_in_reverse": self._with_graphs_reversed(graphs),
        }
        is_unsettled = self.clues.say(_MANY_IN_A_GRAPH) and not self.clues.is_library
        return {
            name: code
            for name, code in versions.items()
            if code and self.reference.version(code)
            if (is_unsettled and name == "graph_in_reverse") or len(self._agreeing(code, tested)) == len(tested)
        }

    def _with_graphs_reversed(self, positions: Sequence[int]) -> str:
        if not positions or self.clues.say(f"{_IN_GIVEN_ORDER}|{_SETTLED}"):
            return ""
        target = self.reference.target
        if target.program.is_package:
            return _GRAPHS_REVERSED.format(entry="solve", positions=list(positions), given=target.entry)
        wrapper = _GRAPHS_REVERSED.format(entry=target.entry, positions=list(positions), given="as_given")
        return renamed(target.code, {target.entry: "as_given"}) + wrapper

    def settled(self, trials: list[Trial], others: Iterable[str]) -> list[Trial]:
        """Those that have only one answer."""
        for code in others:
            trials = self._agreeing(code, trials)
        if not trials:
            raise Unfit(
                Cause.AMBIGUOUS, "each result that was seen depends on a choice that its description leaves open"
            )
        return trials

    def _agreeing(self, code: str, trials: Sequence[Trial]) -> list[Trial]:
        version = self.reference.version(code)
        return [each for each in trials if self._is_same(self.reference.tried(each.args, version), each)]

    def _is_same(self, other: Trial, trial: Trial) -> bool:
        if self._accept and not other.errors and not other.is_stopped:
            return self._accept(
                *(PYTHON_VALUES.decode(each.result, self.reference.namespace) for each in (other, trial))
            )
        return self._convention.equal(other.result, trial.result)

    def as_solution(self, code: str) -> str:
        target = self.reference.target
        if target.program.is_package:
            return code
        return (
            f"{code}solve = reference\n"
            if "solve" in self.reference.namespace
            else renamed(code, {"reference": "solve"})
        )


class _Collector(ast.NodeTransformer):
    def visit_Return(self, node: ast.Return) -> ast.stmt:
        if not node.value or not any(isinstance(each, ast.Name) for each in ast.walk(node.value)):
            return node
        return parse(f"all_found.append(({ast.unparse(node.value)}))").body[0]


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class _Flipper(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name, has_key = last_name(node), any(each.arg == "key" for each in node.keywords)
        if has_key and name in ("min", "max", "sorted", "nlargest", "nsmallest") and node.args:
            several = name in ("min", "max") and len(node.args) > 1
            backwards = _expression(f"[*{ast.unparse(node.args[-1]).join('()')}][::-1]")
            node.args = node.args[::-1] if several else [*node.args[:-1], backwards]
        elif isinstance(node.func, ast.Attribute) and name in ("sort", "most_common"):
            owner = ast.unparse(node.func.value)
            if name == "most_common":
                node.func.value = _expression(f"(lambda c: type(c)(dict(reversed(c.items()))))({owner})")
            elif has_key:
                node.func.value = _expression(f"({owner}.reverse() or {owner})")
        return node

    def visit_If(self, node: ast.If) -> ast.If:
        """`if score > best: best, winner = score, name`"""
        self.generic_visit(node)
        names = [each for statement in node.body for each in ast.walk(statement) if isinstance(each, ast.Name)]
        assigned = {each.id for each in names} - {each.id for each in names if isinstance(each.ctx, ast.Load)}
        only_assigns = all(isinstance(statement, ast.Assign) for statement in node.body) and not node.orelse
        for test in node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]:
            if only_assigns and isinstance(test, ast.Compare) and type(test.ops[0]) in _OTHER_STRICTNESS:
                compared = {each.id for each in ast.walk(test) if isinstance(each, ast.Name)}
                is_plain_maximum = len(assigned) == 1 and all(
                    isinstance(n, ast.Name) for n in (test.left, *test.comparators)
                )
                if compared & assigned and not is_plain_maximum and not isinstance(test.comparators[0], ast.Constant):
                    test.ops[0] = _OTHER_STRICTNESS[type(test.ops[0])]()
        return node
