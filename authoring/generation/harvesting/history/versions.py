"""Each revision as patches of today's excerpt."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from authoring.generation.harvesting.history.lineage import Revision, Side
from authoring.generation.harvesting.history.merging import functions_in, undone, with_names_of
from authoring.generation.harvesting.history.snapshots import UNREADABLE, Snapshot, bare
from authoring.source.module import Module
from authoring.source.renaming import renamed


class Step(NamedTuple):
    revision: Revision
    before: str
    after: str
    """The code as it was, but with today's names and parameters."""
    undone: str
    """Today's code, without what this commit did."""
    new_names: set[str]
    """The parameters and the public methods that it added."""


def steps(reference: str, revisions: Sequence[Revision]) -> list[Step]:
    """From the oldest, as `revisions` are."""
    today, known = Snapshot(reference).definitions, Module(reference)
    standing: dict[str, Side] = {}
    renames = {side.name: name for each in revisions for name, sides in each.changes.items() for side in sides}
    renames = {old: new for old, new in renames.items() if not known.defines(old)}

    def aligned(name: str, side: Side) -> str:
        return with_names_of(bare(today[name]), renamed(bare(side.text), {**renames, side.name: name}))

    def patch(texts: Mapping[str, str], sides: Iterable[Side]) -> str:
        """With the imports and helpers that are gone."""
        support = {name: text for side in sides for name, text in reversed(side.support.items())}
        gone = (
            renamed(bare(text), renames) for name, text in support.items() if not known.defines(renames.get(name, name))
        )
        ordered = (_with_parameters_of(bare(today[name]), texts[name]) for name in today if name in texts)
        return "".join(
            dict.fromkeys([*sorted(gone, key=lambda text: not text.startswith(("import ", "from "))), *ordered])
        )

    found, texts = [], dict[str, str]()
    for revision in reversed(revisions):
        with suppress(*UNREADABLE):
            changes = {name: sides for name, sides in revision.changes.items() if name in today}
            old, new = ({name: aligned(name, sides[at]) for name, sides in changes.items()} for at in (0, 1))
            after = patch(texts | new, (standing | {name: sides[1] for name, sides in changes.items()}).values())
            standing |= {name: sides[0] for name, sides in changes.items()}
            texts |= old
            if old == new:
                continue
            without = {name: undone(bare(today[name]), new[name], old[name]) for name in changes}
            added = _interface("".join(new.values())) - _interface("".join(old.values()))
            reverted = ""
            with suppress(*UNREADABLE):
                reverted = patch(without, (standing[name] for name in changes))
            found.append(Step(revision, patch(texts, standing.values()), after, reverted, {name for _, name in added}))
    return found[::-1]


def _with_parameters_of(today: str, old: str) -> str:
    """Checks may pass a parameter that came later. The old code then takes it, and makes no use of it."""
    tree, functions = ast.parse(old), functions_in(ast.parse(today))
    for name, function in functions_in(tree).items():
        if name in functions and _parameters(function.args) < _parameters(functions[name].args):
            function.args = functions[name].args
    return ast.unparse(tree) + "\n"


def _parameters(arguments: ast.arguments) -> set[str]:
    return {node.arg for node in ast.walk(arguments) if isinstance(node, ast.arg)}


def _interface(code: str) -> set[tuple[str, str]]:
    """Each public function's name and parameters, under its own name."""
    public = {name: each for name, each in functions_in(ast.parse(code)).items() if _is_public(each.name)}
    return {
        (name, word) for name, each in public.items() for word in (each.name, *_parameters(each.args) - {"self", "cls"})
    }


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")
