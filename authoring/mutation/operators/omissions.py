"""Things that people leave out, which only drafting uses: the miner's mutants already cover what they break."""

import ast

from authoring.mutation.operators.registry import DRAFTING_ONLY, Change, Changes, Site, changed, code, operator
from authoring.source.scopes import parameters
from authoring.source.text import Splice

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
    source = site.source
    if node.orelse and site.function:
        is_elif = source.text.startswith("elif", source.start(node.orelse[0]))
        lost = node.orelse[0].body if is_elif and isinstance(node.orelse[0], ast.If) else node.orelse
        splice = Splice(source.end(node.body[-1]), source.end(lost[-1]), "")
        yield Change(splice, source.text.count("\n", splice.start, splice.end) <= _SMALL_BRANCH)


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
    "return a or b or c",
    "return a",
    partial=True,
    into=DRAFTING_ONLY,
)
def dropped_conditions(node: ast.BoolOp, site: Site) -> Changes:
    """{new} is not the whole condition: some cases are overlooked."""
    if len(node.values) > 2:
        yield changed(node, values=node.values[:-2])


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


@operator(ast.Name, "An option is ignored", 4, "def g(d=1):\n    d", "def g(d=1):\n    1", into=DRAFTING_ONLY)
def ignored_option(node: ast.Name, site: Site) -> Changes:
    """{new} uses a parameter's default, whatever the caller passes."""
    if site.function and isinstance(node.ctx, ast.Load) and not isinstance(site.parent_node, ast.If | ast.BoolOp):
        arguments = site.function.args
        positional = parameters(arguments)[: len(arguments.posonlyargs) + len(arguments.args)]
        defaults = [*zip(positional[::-1], arguments.defaults[::-1]), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
        for parameter, default in defaults:
            if parameter.arg == node.id and type(getattr(default, "value", None)) in (int, float, str) and default:
                yield code(default)
