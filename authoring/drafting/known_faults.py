"""A fault that someone else made, as a version of model.py that attempts can be made on."""

import ast

from authoring.drafting.differences import contrast, differing, hunks
from authoring.drafting.drafts import Stage
from authoring.drafting.slips import slips_in
from authoring.drafting.versions import Bench, Broken, Version, by_simplicity, definition_of
from authoring.fixtures.format import BOTH
from authoring.search.separation import Separation
from authoring.source.operators import Operator
from authoring.source.renaming import renamed
from authoring.source.text import Definition, Splice, spliced

_ENOUGH_FAILURES = 5
_MOST_ADDED = 30


def stage_code(bench: Bench, stage: Stage) -> str:
    return bench.model.function_stage(stage) if isinstance(stage, str) else bench.model.edited_stage(stage)


def as_broken(bench: Bench, stage: Stage) -> Broken | None:
    """None if no trusted input shows it. One that is seldom wrong gets the miner's own search."""
    text = _in_place_of_the_reference(bench, stage) if isinstance(stage, str) else bench.model.editor.apply(stage)
    version = bench.version(text) if text else None
    if not (version and (program := bench.load(version))):
        return None
    failures = bench.failures(program, bench.samples, may_hang=bench.samples)
    if failures is not None and len(failures) < _ENOUGH_FAILURES:
        separation = Separation(bench.search, [program] * 2, [stage_code(bench, stage)] * 2)
        separation.separate(bench.samples)
        more = by_simplicity(separation.found[BOTH])[:_MOST_ADDED]
        failures |= bench.failures(program, more, may_hang=more) or {}
    return (
        Broken(version, program, failures, contrast(bench.reference.text, version.text).new_line) if failures else None
    )


def _in_place_of_the_reference(bench: Bench, name: str) -> str | None:
    """An attempt's edits apply to the reference, so they start by making it the function of this name."""
    source = bench.reference.source
    right, wrong = (definition_of(source.text, each) for each in (bench.model.root, name))
    if not (right and wrong):
        return None
    copy = renamed(source.segment(wrong) + "\n", {wrong.name: right.name}).rstrip()
    if _header(right) != _header(wrong):
        return spliced(source.text, [source.replace(right, copy)])
    # Keeping the header and the docstring keeps the edits short.
    old, new = _body(bench.reference, right), _body(version := Version(copy, ()), version.source.tree.body[0])
    return spliced(source.text, [Splice(*old, copy[new[0] : new[1]])])


def _header(node: Definition) -> list[object]:
    """All but the body, the name and the annotations."""
    if isinstance(node, ast.ClassDef):
        return [ast.dump(each) for each in (*node.decorator_list, *node.bases, *node.keywords)]
    values = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
    return [*map(ast.dump, values), *(each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))]


def _body(version: Version, node: ast.stmt) -> tuple[int, int]:
    assert isinstance(node, Definition)
    first, *_ = node.body[ast.get_docstring(node) is not None :] or node.body
    return version.source.start(first) - first.col_offset, version.source.end(node)


def operator_of(bench: Bench, broken: Broken) -> Operator | None:
    """The one that makes the same slip, whose words then describe it."""
    reference, version = bench.reference, broken.version
    line = contrast(reference.text, version.text).old_line
    slips = slips_in(reference, range(line - 1, line + 1))
    same = [each.operator for each in slips if not hunks(*differing(reference.changed(each.splice).code, version.code))]
    return max(same, key=lambda each: each.likelihood, default=None)
