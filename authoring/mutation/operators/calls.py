"""Mistakes in the use of functions and methods."""

import ast

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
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
_LAST_IS_OPTIONAL = {
    *("get", "pop", "split", "rsplit", "strip", "lstrip", "rstrip", "round", "enumerate", "sum", "int", "next"),
    *("find", "index", "getattr", "ljust", "rjust", "center", "compile", "startswith"),
}
# Calls that give a value of the kind that they get, so that one can forget them.
_FINISHING = {
    *("min", "max", "abs", "round", "int", "float", "ceil", "floor", "quantize", "sorted", "reversed", "list", "set"),
    *("tuple", "dict", "copy", "deepcopy", "strip", "lstrip", "rstrip", "lower", "upper", "casefold", "swapcase"),
    *("replace", "zfill", "rjust", "ljust", "removeprefix", "removesuffix", "capitalize", "title"),
}


@operator(
    ast.Call, "A similar function is called", 4, "return min(a, b)", "return max(a, b)", tuning=True, partial=True
)
def lookalike(node: ast.Call, site: Site) -> Changes:
    """{new} calls a function that is like the right one, but acts differently."""
    name = last_name(node)
    for other in (other for group in _LOOKALIKES if name in group for other in group):
        if (name, other) not in _ONE_WAY:
            func = ast.Attribute(node.func.value, other) if isinstance(node.func, ast.Attribute) else ast.Name(other)
            yield Change(changed(node, func=func), name not in _OPPOSITES)


@operator(ast.Call, "A step is skipped", 5, "return max(0, a)", "return a", partial=True)
def unwrapped_call(node: ast.Call, site: Site) -> Changes:
    """{new} uses a raw value that needs one more step first."""
    name = last_name(node)
    if isinstance(site.parent_node, ast.Expr) or name in ("range", "len", "enumerate", "zip", "isinstance"):
        return
    if isinstance(node.func, ast.Attribute) and name not in ("get", "items", "join"):
        yield Change(code(node.func.value), name in _FINISHING)
    if isinstance(node.func, ast.Name):
        arguments = node.args if name in ("min", "max") else node.args[:1]
        is_forgettable = name in _FINISHING and (len(arguments) > 1 or name not in ("min", "max"))
        for each in arguments:
            if not isinstance(each, ast.GeneratorExp | ast.Starred):
                # Of `min` and `max`, what gets forgotten is a limit or the best so far.
                lost = [other for other in arguments if other is not each]
                is_minor = all(not isinstance(other, ast.Call) or last_name(other) == "len" for other in lost)
                is_kept = not is_constant(each) and ast.unparse(each) not in _targets(site)
                yield Change(code(each), is_forgettable and is_minor and is_kept)


def _targets(site: Site) -> list[str]:
    return [ast.unparse(each) for each in getattr(site.parent_node, "targets", ())]


@operator(ast.Call, "An option is left out", 4, "return sorted(a, key=b)", "return sorted(a)", partial=True)
def dropped_argument(node: ast.Call, site: Site) -> Changes:
    """{new} leaves an argument out, and so falls back on a default."""
    for dropped in node.keywords:
        yield changed(node, keywords=[keyword for keyword in node.keywords if keyword is not dropped])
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
    """{new} works from the wrong end, so items come in the wrong order."""
    name = last_name(node)
    if name == "append" and isinstance(node.func, ast.Attribute) and len(node.args) == 1:
        yield Change(f"{code(node.func.value)}.insert(0, {code(node.args[0])})", is_natural=False)
    elif name == "pop" and not node.args:
        yield changed(node, args=[ast.Constant(0)])
    elif name in ("sorted", "sort") and all(keyword.arg != "reverse" for keyword in node.keywords):
        yield changed(node, keywords=[*node.keywords, ast.keyword("reverse", ast.Constant(True))])


@operator(ast.Call, "Only the first match is handled", 4, "return a.replace(b, c)", "return a.replace(b, c, 1)")
def first_match_only(node: ast.Call, site: Site) -> Changes:
    """{new} stops after the first match."""
    if (last_name(node), len(node.args)) in (("replace", 2), ("split", 1)):
        yield Change(changed(node, args=[*node.args, ast.Constant(1)]), last_name(node) == "split")


@operator(ast.Call, "Repeated items are lost", 2, "return sorted(a)", "return sorted(dict.fromkeys(a))")
def lost_repeats(node: ast.Call, site: Site) -> Changes:
    """{new} takes equal items only once."""
    if last_name(node) in ("sorted", "sum", "len") and node.args:
        distinct = ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), node.args[:1], [])
        as_a_set = changed(node, args=[ast.Call(ast.Name("set"), node.args[:1], []), *node.args[1:]])
        yield Change(changed(node, args=[distinct, *node.args[1:]]), last_name(node) == "sorted", as_a_set)
