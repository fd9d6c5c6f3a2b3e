"""Words that several operators share when they describe an edit. They name variables, and never quote lost code."""

import ast
import sys
from typing import NamedTuple

from authoring.source.text import last_name

_MODULES = sys.stdlib_module_names - {"array", "queue", "string", "numbers", "time", "code", "token", "operator"}
_MOST_NAMES = 3


class Lack(NamedTuple):
    title: str
    predicate: str
    """What is true of a value that has not been through the call."""


FORGETTABLE_CALLS = {
    name: Lack(title, predicate)
    for names, title, predicate in [
        ("min", "An upper limit is missing", "is used with no upper limit"),
        ("max", "A lower limit is missing", "is used with no lower limit"),
        ("abs", "A sign is not dropped", "keeps its sign where only its size matters"),
        ("round ceil floor quantize", "A value is not rounded", "is used without being rounded"),
        ("int", "A value is not made an integer", "is used without being made an integer"),
        ("float", "A value is not made a float", "is used without being made a float"),
        ("sorted sort", "Items are not sorted", "is used without being sorted"),
        ("reversed reverse", "Items are not reversed", "is used without being reversed"),
        ("list tuple dict", "A collection is not converted", "is used as it is, where a new collection is needed"),
        ("copy deepcopy", "A value is not copied", "is used itself, where a copy is needed"),
        ("set", "Repeats are not removed", "is not reduced to its distinct items"),
        ("strip lstrip rstrip", "Text is not trimmed", "is used without being trimmed"),
        ("lower upper casefold swapcase capitalize title", "Letters keep their case", "keeps the case of its letters"),
        ("replace", "A replacement is missing", "keeps a piece of text that should be replaced"),
        ("zfill rjust ljust", "Text is not padded", "is used without being padded"),
        ("removeprefix", "A prefix is not removed", "keeps a prefix that should be removed"),
        ("removesuffix", "A suffix is not removed", "keeps a suffix that should be removed"),
    ]
    for name in names.split()
}
"""Calls that give a value of the kind that they get, so that one can forget them."""


def variables(node: ast.AST) -> list[str]:
    """Those that some code reads or writes, in the order of the text. An attribute of `self` counts as one."""
    callees: set[ast.AST] = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    callees |= {
        part
        for each in ast.walk(node)
        if isinstance(each, ast.Call) and last_name(each) in ("isinstance", "issubclass")
        for kinds in each.args[1:]
        for part in ast.walk(kinds)
    }
    found = [
        each
        for each in ast.walk(node)
        if isinstance(each, ast.Name) or (isinstance(each, ast.Attribute) and last_name(each.value) == "self")
        if each not in callees and ast.unparse(each) not in ("self", "cls", *_MODULES)
    ]
    return list(dict.fromkeys(map(ast.unparse, sorted(found, key=lambda each: (each.lineno, each.col_offset)))))


def on_variables(lead: str, node: ast.AST) -> str:
    """Such as " that depends on `a` and `b`", or nothing if the code has no variables or too many to list."""
    *others, last = [f"`{each}`" for each in variables(node)] or [""]
    if not last or len(others) >= _MOST_NAMES:
        return ""
    return f" {lead} {', '.join(others)} and {last}" if others else f" {lead} {last}"


def subject(statement: ast.stmt) -> str:
    """The variable that a statement is most about."""
    match statement:
        case ast.Assign(targets=[node, *_]) | ast.AugAssign(target=node) | ast.AnnAssign(target=node):
            pass
        case ast.For(iter=node) | ast.If(test=node) | ast.While(test=node) | ast.Delete(targets=[node, *_]):
            pass
        case ast.Expr(value=node):
            pass
        case _:
            return ""
    while isinstance(node, ast.Subscript):
        node = node.value
    return next(iter(variables(node)), "")


def missing(statement: ast.stmt) -> tuple[str, str]:
    """The title and the cause for a statement that is left out."""
    name = f"`{subject(statement)}`" if subject(statement) else "a value"
    match statement:
        case ast.If(test=test, body=body):
            return missing_case(test, body)
        case ast.Raise():
            return "An error is not raised", "No exception is raised{place}, so the code goes on as if all were well."
        case ast.Break():
            return "A loop goes on for too long", "The loop does not stop{place}."
        case ast.Continue():
            return "An item is not skipped", "The loop does not move on to its next round{place}."
        case ast.Expr(value=ast.Yield() | ast.YieldFrom()):
            return "Some output is never yielded", "A `yield` is missing{place}, so some output is lost."
        case ast.Delete():
            return f"Nothing is deleted from {name}", f"A deletion from {name} is missing{{place}}."
        case ast.Assign(targets=[ast.Name()], value=ast.Call() as call) if _is_forgettable(call, statement):
            title, predicate = FORGETTABLE_CALLS[last_name(call)]
            return title, f"{name} {predicate}: a step is missing{{place}}."
        case ast.Expr(value=ast.Call() as call) if last_name(call):
            owner = on_variables("on", call.func) if isinstance(call.func, ast.Attribute) else ""
            owner = "" if f"self.{last_name(call)}`" in owner else owner
            return f"A call of `{last_name(call)}` is missing", f"`{last_name(call)}` is not called{owner}{{place}}."
        case ast.Assign(targets=[ast.Tuple() as targets]):
            return "An update is missing", f"An assignment{on_variables('to', targets)} is missing{{place}}."
        case ast.Assign(targets=[ast.Name()]) | ast.AugAssign():
            return (
                f"An update of {name} is missing",
                f"An update of {name} is missing{{place}}, so it keeps an old value.",
            )
        case ast.Assign() | ast.AnnAssign():
            return f"An update of {name} is missing", f"An assignment that changes {name} is missing{{place}}."
        case ast.For() | ast.While():
            return "A loop is missing", "A loop is missing{place}, so its work is never done."
    return "A step is missing", "A step is missing{place}."


def _is_forgettable(call: ast.Call, statement: ast.stmt) -> bool:
    return last_name(call) in FORGETTABLE_CALLS and variables(call) == [subject(statement)]


def missing_case(test: ast.expr, body: list[ast.stmt]) -> tuple[str, str]:
    """The same for a condition with its block."""
    case, of = f"a case{on_variables('that depends on', test)}", next(iter(variables(test)), "")
    of = of and f" of `{of}`"
    match body[-1]:
        case ast.Raise():
            return f"A check{of} is missing", f"A check is missing{{place}}, so {case} is not refused."
        case ast.Return():
            cause = f"An early return is missing{{place}}, so {case} goes on into code that is not meant for it."
            return f"A special case{of} is not handled", cause
        case ast.Break():
            return "A loop goes on for too long", f"A test is missing{{place}}, so the loop does not stop in {case}."
        case ast.Continue():
            return "An item is not skipped", f"A test is missing{{place}}, so the loop does not skip {case}."
        case ast.Expr(value=ast.Yield() | ast.YieldFrom()):
            return "Some output is never yielded", f"A branch is missing{{place}}, so nothing is yielded in {case}."
    target = subject(body[-1]) if not isinstance(body[-1], ast.If | ast.For | ast.While | ast.Expr) else ""
    effect = f"`{target}` is not updated in {case}" if target else f"{case} does not get its own treatment"
    return f"A special case{of} is not handled", f"A branch is missing{{place}}, so {effect}."
