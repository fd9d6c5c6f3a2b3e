"""Mistakes in the use of functions and methods."""

import ast

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
from authoring.mutation.operators.wording import FORGETTABLE_CALLS
from authoring.source.text import last_name

_LOOKALIKES = [
    *(("min", "max"), ("any", "all"), ("sum", "max"), ("sum", "len"), ("round", "int"), ("floor", "ceil")),
    *(("strip", "lstrip", "rstrip"), ("lower", "upper"), ("lower", "casefold"), ("startswith", "endswith")),
    *(("find", "rfind"), ("index", "rindex"), ("split", "rsplit"), ("partition", "rpartition")),
    *(("ljust", "rjust"), ("isdigit", "isalnum"), ("isalpha", "isalnum"), ("match", "fullmatch", "search")),
    *(("bisect_left", "bisect_right"), ("pop", "popleft"), ("append", "appendleft"), ("append", "extend")),
    *(("weekday", "isoweekday"), ("union", "intersection"), ("keys", "values"), ("get", "pop")),
]
# Turning the second of these into the first nearly always raises.
_ONE_WAY = {
    ("max", "sum"),
    ("len", "sum"),
    ("pop", "popleft"),
    ("append", "appendleft"),
    ("append", "extend"),
}
# Their look-alikes do quite another thing, which nobody does by mistake.
_OPPOSITES = {"min", "max", "sum", "lower", "upper", "startswith", "endswith", "keys", "values", "get", "pop"}
_HABITS = {
    **dict.fromkeys(("lstrip", "rstrip"), "leaves one end of the text as it is"),
    **dict.fromkeys(("find", "index", "split", "partition"), "works from the left"),
    **dict.fromkeys(("rfind", "rindex", "rsplit", "rpartition"), "works from the right"),
    **dict.fromkeys(("isdigit", "isalpha"), "accepts only one kind of character"),
    "min": "takes the smallest",
    "max": "takes the largest",
    "bisect_left": "gives the place before any equal items",
    "bisect_right": "gives the place after any equal items",
    "ljust": "pads on the right",
    "rjust": "pads on the left",
    "weekday": "counts Monday as 0",
    "isoweekday": "counts Monday as 1",
    "append": "adds its argument as one item, at the end",
    "casefold": "also rewrites letters such as ß",
    "union": "keeps what is in either set",
    "intersection": "keeps only what is in both sets",
    "strip": "trims both ends of the text",
    "any": "is content with one item that passes",
    "all": "needs every item to pass",
    "int": "cuts the fraction off",
    "round": "goes to the nearest whole number",
    "floor": "rounds down",
    "ceil": "rounds up",
    "isalnum": "accepts both letters and digits",
    "match": "looks for the pattern only at the start of the text",
    "search": "finds the pattern anywhere in the text",
    "fullmatch": "needs the pattern to match all of the text",
}
_LAST_IS_OPTIONAL = {
    *("get", "pop", "split", "rsplit", "strip", "lstrip", "rstrip", "round", "enumerate", "sum", "int", "next"),
    *("find", "index", "getattr", "ljust", "rjust", "center", "compile", "startswith"),
}


@operator(
    ast.Call, "The wrong function is called", 4, "return min(a, b)", "return max(a, b)", tuning=True, partial=True
)
def lookalike(node: ast.Call, site: Site) -> Changes:
    """{new} calls a function that is like the right one, but acts differently."""
    name = last_name(node)
    for other in (other for group in _LOOKALIKES if name in group for other in group):
        if (name, other) not in _ONE_WAY:
            func = ast.Attribute(node.func.value, other) if isinstance(node.func, ast.Attribute) else ast.Name(other)
            cause = f"{{new}} {_HABITS[other]}, which is wrong here." if other in _HABITS else ""
            yield Change(changed(node, func=func), name not in _OPPOSITES and other not in _OPPOSITES, cause=cause)


@operator(ast.Call, "A step is skipped", 5, "return max(0, a)", "return a", partial=True)
def unwrapped_call(node: ast.Call, site: Site) -> Changes:
    """{new} uses a raw value that needs one more step first."""
    name = last_name(node)
    if isinstance(site.parent_node, ast.Expr) or name in ("range", "len", "enumerate", "zip", "isinstance"):
        return
    lack = FORGETTABLE_CALLS.get(name)
    title, cause = (lack.title, f"{{new}} {lack.predicate}.") if lack else ("", "")
    if isinstance(node.func, ast.Attribute) and name not in ("get", "items", "join"):
        is_a_method = last_name(node.func.value) not in ("math", "copy")
        is_on_text = name != "replace" or not node.keywords
        yield Change(code(node.func.value), bool(lack) and is_a_method and is_on_text, title=title, cause=cause)
    if isinstance(node.func, ast.Name):
        arguments = node.args if name in ("min", "max") else node.args[:1]
        is_forgettable = bool(lack) and not node.keywords and (len(arguments) > 1 or name not in ("min", "max"))
        for each in arguments:
            if not isinstance(each, ast.GeneratorExp | ast.Starred):
                # Of `min` and `max`, what gets forgotten is a limit or the best so far.
                lost = [other for other in arguments if other is not each]
                is_minor = all(not isinstance(other, ast.Call) or last_name(other) == "len" for other in lost)
                is_kept = not is_constant(each) and ast.unparse(each) not in _targets(site)
                yield Change(code(each), is_forgettable and is_minor and is_kept, title=title, cause=cause)


def _targets(site: Site) -> list[str]:
    return [ast.unparse(each) for each in getattr(site.parent_node, "targets", ())]


@operator(ast.Call, "An option is left out", 4, "return sorted(a, key=b)", "return sorted(a)", partial=True)
def dropped_argument(node: ast.Call, site: Site) -> Changes:
    """{new} leaves out an argument that matters."""
    for dropped in node.keywords:
        edit = changed(node, keywords=[keyword for keyword in node.keywords if keyword is not dropped])
        what = f"`{dropped.arg}`" if dropped.arg else "the keyword arguments on"
        yield Change(edit, cause=f"{{new}} does not pass {what}.")
    if len(node.args) > 1 or (node.args and last_name(node) in ("pop", "split", "strip", "lstrip", "rstrip")):
        yield Change(changed(node, args=node.args[:-1]), last_name(node) in _LAST_IS_OPTIONAL)


@operator(ast.Call, "Two arguments are the wrong way round", 3, "return f(a, b)", "return f(b, a)")
def swapped_arguments(node: ast.Call, site: Site) -> Changes:
    """Two arguments in {new} have changed places."""
    if last_name(node) not in ("min", "max", "isinstance", "get"):
        for index in range(len(node.args) - 1):
            pair = node.args[index : index + 2]
            swapped = changed(node, args=[*node.args[:index], *reversed(pair), *node.args[index + 2 :]])
            yield Change(swapped, last_name(node) != "range" and not any(map(is_constant, pair)))


@operator(ast.Call, "Items are put in the wrong order", 3, "a.append(b)", "a.insert(0, b)")
def wrong_end(node: ast.Call, site: Site) -> Changes:
    """{new} works in the wrong direction."""
    name = last_name(node)
    if name == "append" and isinstance(node.func, ast.Attribute) and len(node.args) == 1:
        yield Change(f"{code(node.func.value)}.insert(0, {code(node.args[0])})", is_natural=False)
    elif name == "pop" and not node.args:
        yield changed(node, args=[ast.Constant(0)])
    elif name in ("sorted", "sort") and all(keyword.arg != "reverse" for keyword in node.keywords):
        edit = changed(node, keywords=[*node.keywords, ast.keyword("reverse", ast.Constant(True))])
        yield Change(edit, is_natural=False, cause="{new} sorts in descending order.")


@operator(
    ast.Call, "Only the first match is handled", 4, "return a.replace(b, c)", "return a.replace(b, c, 1)", partial=True
)
def first_match_only(node: ast.Call, site: Site) -> Changes:
    """{new} stops after the first match, though there may be more."""
    if (last_name(node), len(node.args)) in (("replace", 2), ("split", 1)):
        yield Change(changed(node, args=[*node.args, ast.Constant(1)]), last_name(node) == "split")


@operator(ast.Call, "Repeated items are lost", 2, "return sorted(a)", "return sorted(dict.fromkeys(a))")
def lost_repeats(node: ast.Call, site: Site) -> Changes:
    """{new} takes equal items only once."""
    if last_name(node) in ("sorted", "sum", "len") and node.args:
        distinct = ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), node.args[:1], [])
        as_a_set = changed(node, args=[ast.Call(ast.Name("set"), node.args[:1], []), *node.args[1:]])
        yield Change(changed(node, args=[distinct, *node.args[1:]]), last_name(node) == "sorted", as_a_set)
