"""One top-level statement without its prose, and the module's names in it."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from authoring.source.caching import cached_by_code
from authoring.source.pieces import shared_source
from authoring.source.scopes import Use, bound_name, uses, uses_in
from authoring.source.stripping import NOTHING, Kept, stripped
from authoring.source.text import Definition, Import


@dataclass(frozen=True)
class Statement:
    text: str
    node: ast.stmt
    uses: tuple[Use, ...]
    annotation_words: frozenset[str]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.text))

    @cached_property
    def binds(self) -> frozenset[str]:
        if isinstance(self.node, Definition):
            return frozenset([self.node.name])
        return self.assigns

    @cached_property
    def assigns(self) -> frozenset[str]:
        """What it binds, and what its functions bind through `global`."""
        return frozenset(use.name for use in self.uses if use.is_global and use.binds)

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(use.name for use in self.uses if use.is_global)

    @cached_property
    def locals(self) -> frozenset[str]:
        return frozenset(use.name for use in self.uses) - self.mentions

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names whose values come from other statements. Two loops that both use `i` don't need each other."""
        if isinstance(self.node, Import):
            return frozenset()
        if isinstance(self.node, Definition):
            return self.mentions | self.annotation_words
        return frozenset(_read_before_assigned([self.node], set()))

    @cached_property
    def imports(self) -> dict[str, str]:
        """The top-level package behind each name that an import in this statement binds."""
        found = {}
        for node in ast.walk(self.node) if "import" in self.words else ():
            if isinstance(node, Import):
                for alias in node.names:
                    package = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
                    found[str(bound_name(alias))] = package.partition(".")[0] or package
        return found


@cached_by_code
def statement_from(text: str, kept: Kept = NOTHING) -> Statement:
    source = shared_source(stripped(text + "\n", kept))
    node = source.tree.body[0]
    return Statement(
        source.text.rstrip("\n"), node, uses_in(node), frozenset(_in_annotations(node) if kept.fields else ())
    )


def _in_annotations(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        for annotation in filter(None, (getattr(node, "annotation", None), getattr(node, "returns", None))):
            yield from re.findall(r"\w+", ast.unparse(annotation))


def _read_before_assigned(block: Sequence[ast.stmt], assigned: set[str]) -> Iterator[str]:
    for node in block:
        if isinstance(node, ast.For):
            targets = _module_names(node.target, binds=True)
            yield from _module_names(node.iter, node.target, binds=False) - assigned
            yield from _read_before_assigned(node.body, assigned | targets)
            yield from _read_before_assigned(node.orelse, set(assigned))
        elif isinstance(node, ast.Assign):
            yield from _module_names(node, binds=False) - assigned
            assigned |= _module_names(*node.targets, binds=True)
        else:
            yield from {use.name for use in uses(node) if use.is_global} - assigned


def _module_names(*nodes: ast.AST, binds: bool) -> set[str]:
    return {use.name for node in nodes for use in uses(node) if use.is_global and use.binds == binds}
