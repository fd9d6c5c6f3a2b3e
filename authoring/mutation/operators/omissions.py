"""Things that people leave out, which only drafting uses: the miner's mutants already cover what they break."""

import ast
import re

from authoring.mutation.operators.registry import DRAFTING_ONLY, Change, Changes, Site, changed, code, operator
from authoring.mutation.operators.wording import missing_case, on_variables
from authoring.source.scopes import parameters
from authoring.source.text import Splice, last_name

_SMALL_BRANCH = 4


@operator(
    ast.If,
    "A case is not handled",
    5,
    "if a:\n    b\nelif c:\n    c",
    "if a:\n    b",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_branch(node: ast.If, site: Site) -> Changes:
    """A branch is missing{place}, so one case does not get its own treatment."""
    source = site.source
    if node.orelse and site.function:
        branch = node.orelse[0]
        if isinstance(branch, ast.If) and source.text.startswith("elif", source.start(branch)):
            lost, is_covered = branch.body, bool(branch.orelse) or not isinstance(branch.body[-1], ast.Return)
            title, cause = missing_case(branch.test, [ast.Pass()] if isinstance(lost[-1], ast.Return) else lost)
        else:
            lost, is_covered = node.orelse, not isinstance(node.orelse[-1], ast.Return)
            title, cause = "", "An `else` is missing{place}, so nothing is done when the test before it fails."
        splice = Splice(source.end(node.body[-1]), source.end(lost[-1]), "")
        is_small = source.text.count("\n", splice.start, splice.end) <= _SMALL_BRANCH
        yield Change(splice, is_small and is_covered, title=title, cause=cause)


@operator(
    ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp,
    "Items are not filtered",
    5,
    "return [x for x in a if x]",
    "return [x for x in a]",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_filter(node: ast.ListComp, site: Site) -> Changes:
    """{new} keeps items that it should leave out."""
    *outer, last = node.generators
    if last.ifs:
        yield changed(node, generators=[*outer, ast.comprehension(last.target, last.iter, last.ifs[:-1], 0)])


@operator(
    ast.BoolOp,
    "Parts of a condition are missing",
    4,
    "if a or b or c:\n    c",
    "if a:\n    c",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_conditions(node: ast.BoolOp, site: Site) -> Changes:
    """{new} overlooks some cases."""
    if len(node.values) > 2 and site.is_a_test:
        lost = ast.BoolOp(node.op, node.values[-2:])
        cause = f"{{new}} lacks further tests{on_variables('of', lost)}."
        yield Change(changed(node, values=node.values[:-2]), cause=cause if isinstance(node.op, ast.And) else "")


@operator(
    ast.Try,
    "An exception is not handled",
    4,
    "try:\n    a\nexcept KeyError:\n    b",
    "a",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_handler(node: ast.Try, site: Site) -> Changes:
    """Nothing catches an exception that {new} may raise."""
    if site.function and len(node.body) == 1 and not (node.orelse or node.finalbody):
        text = site.source.segment(node.body[0])
        yield Change(site.source.replace(node, text), "\n" not in text)


@operator(ast.Name, "An option is ignored", 4, "def g(d=1):\n    a + d", "def g(d=1):\n    a + 1", into=DRAFTING_ONLY)
def ignored_option(node: ast.Name, site: Site) -> Changes:
    """{new} is used in place of a parameter, whatever the caller passes."""
    parent = site.parent_node
    is_handed_on = isinstance(parent, ast.Call) and len(parent.args) > 1 and last_name(parent) != "isinstance"
    is_used = isinstance(parent, ast.keyword | ast.BinOp | ast.Tuple) or is_handed_on
    if site.function and isinstance(node.ctx, ast.Load) and is_used:
        default = _defaults(site.function).get(node.id)
        if default and type(getattr(default, "value", None)) in (int, float, str):
            cause = f"{{new}} is used whatever the caller passes for `{node.id}`."
            yield Change(code(default), title=f"`{node.id}` is ignored", cause=cause)


def _defaults(function: ast.FunctionDef) -> dict[str, ast.expr | None]:
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [*zip(positional[::-1], arguments.defaults[::-1]), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
    return {parameter.arg: default for parameter, default in pairs}


@operator(
    ast.expr,
    "Only `None` counts as empty",
    4,
    "if not a:\n    b",
    "if a is None:\n    b",
    partial=True,
    into=DRAFTING_ONLY,
)
def none_only(node: ast.expr, site: Site) -> Changes:
    """{new} tests only for `None`, and lets zero or an empty value count as present."""
    is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    value = node.operand if isinstance(node, ast.UnaryOp) and is_negated else node
    if site.is_a_test and not isinstance(site.parent_node, ast.UnaryOp) and _may_be_none(value, site):
        yield f"{code(value)} is None" if is_negated else f"{code(value)} is not None"


def _may_be_none(node: ast.expr, site: Site) -> bool:
    """Nobody tests a flag for `None`."""
    if not (site.function and isinstance(node, ast.Name)):
        return False
    defaults = _defaults(site.function)
    is_a_parameter = node.id in [each.arg for each in parameters(site.function.args)]
    return is_a_parameter and type(getattr(defaults.get(node.id), "value", None)) is not bool


@operator(ast.Call, "A missing key is not expected", 4, "return a.get(b, c)", "return a[b]", into=DRAFTING_ONLY)
def assumed_key(node: ast.Call, site: Site) -> Changes:
    """{new} assumes that the key is there, and has no default for when it is not."""
    if isinstance(node.func, ast.Attribute) and node.func.attr == "get" and node.args and not node.keywords:
        yield f"{code(node.func.value)}[{code(node.args[0])}]"


@operator(
    ast.Tuple | ast.List | ast.Set,
    "Some cases are not listed",
    4,
    "return a in (1, 2, 3, 4)",
    "return a in (1, 2)",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_entries(node: ast.Tuple, site: Site) -> Changes:
    """{new} leaves out values that should be treated in the same way."""
    parent = site.parent_node
    is_searched = isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.In | ast.NotIn)
    if len(node.elts) > 3 and (is_searched or last_name(parent or node) in ("isinstance", "startswith", "endswith")):
        yield changed(node, elts=node.elts[:-2])


@operator(ast.Constant, "A number is not padded", 4, "return '%02d'", "return '%d'", partial=True, into=DRAFTING_ONLY)
def dropped_padding(node: ast.Constant, site: Site) -> Changes:
    """{new} writes a number without leading zeros."""
    if isinstance(text := node.value, str):
        for field in re.finditer(r"(?<=%)0\d(?=[dx])|:0\dd?(?=})", text):
            yield repr(text[: field.start()] + text[field.end() :])
