"""A version of the reference that breaks ties the other way. Inputs on which the two differ have several answers."""

import ast

from authoring.inference.clues import Clues
from authoring.source.text import last_name, parse

_SETTLED = (
    r"\bties?\b|\btied|stable|(first|last|earliest|latest) (one|such|occur|seen|found|of|to|in|appear|encounter)|"
    r"(left|right)most|(smallest|lowest|largest|highest) index|original order|order of (first )?appearance|preserv"
)
_OTHER_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def with_other_ties(clues: Clues) -> str:
    """Empty if the code breaks no tie, or the description says how it does."""
    tree = parse(clues.code)
    other = ast.unparse(_Flipper().visit(parse(clues.code)))
    return "" if clues.say(_SETTLED) or other == ast.unparse(tree) else other + "\n"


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
