"""A fault that someone else made, as a version of model.py that attempts can be made on."""

import ast
from collections.abc import Mapping

from authoring.generation.drafting.differences import contrast, differing, hunks
from authoring.generation.drafting.drafts import Stage
from authoring.generation.drafting.edit_finding import as_edits
from authoring.generation.drafting.slips import slips_in
from authoring.generation.drafting.versions import Bench, Broken, Version, by_simplicity, definition_of
from authoring.mining.fixtures.format import BOTH
from authoring.mining.search.separation import Separation
from authoring.mutation.operators import Operator
from authoring.source.renaming import renamed
from authoring.source.text import Definition, Splice, parse, spliced

_ENOUGH_FAILURES = 5
_MOST_ADDED = 30


def stage_code(bench: Bench, stage: Stage) -> str:
    return bench.model.function_stage(stage) if isinstance(stage, str) else bench.model.edited_stage(stage)


def as_broken(bench: Bench, stage: Stage) -> Broken | None:
    """None if no trusted input shows it. One that is seldom wrong gets the miner's own search."""
    text = _in_place(bench, {stage: bench.model.root}) if isinstance(stage, str) else bench.model.editor.apply(stage)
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


def as_helper_edits(bench: Bench, stage: Stage) -> Stage | None:
    """A function that calls `merge_`, a faulty copy of the helper `merge`, as edits. The name would be a hint."""
    if not isinstance(stage, str):
        return None
    right, wrong = (_defined(code) for code in (bench.mechanism.reference, stage_code(bench, stage)))
    copies = {name: name.rstrip("_") for name in wrong - right if name.rstrip("_") in right - wrong}
    text = _in_place(bench, {stage: bench.model.root, **copies}) if copies else None
    return as_edits(bench.model.editor, text) if text else None


def _defined(code: str) -> set[str]:
    return {node.name for node in parse(code).body if isinstance(node, Definition)}


def _in_place(bench: Bench, originals: Mapping[str, str]) -> str | None:
    """model.py with each of these definitions written over its original, since edits apply to the reference."""
    source, splices = bench.reference.source, []
    pairs = [(definition_of(source.text, name), definition_of(source.text, each)) for name, each in originals.items()]
    names = {wrong.name: right.name for wrong, right in pairs if wrong and right}
    for wrong, right in pairs:
        if not (wrong and right):
            return None
        copy = Version(renamed(source.segment(wrong) + "\n", names).rstrip(), ())
        if _header(right) == _header(wrong):  # keeping it and the docstring keeps the edits short
            start, end = _body(copy, copy.source.tree.body[0])
            splices.append(Splice(*_body(bench.reference, right), copy.text[start:end]))
        else:
            splices.append(source.replace(right, copy.text))
    return spliced(source.text, splices)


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
