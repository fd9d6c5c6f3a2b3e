"""A program: files, an entry point and requirements. It needs only the standard library.

A function of a package lies among thousands of lines that don't concern it. So a program also knows its *excerpt*, the
top-level statements that the entry reaches, and gives them as one text, `code`. Faults, mutants and repairs are new
texts for `code`, and `patched` lays one over the files. Without that, each of them would have to know about modules.
"""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from authoring.source.placing import Placement, binds, place
from authoring.source.text import Definition, parse

SINGLE_FILE = "solve.py"
_SOLUTION = "_solution"
_TAKE_NAMES = "globals().update(item for item in vars(__import__({!r}, fromlist='_')).items() if item[0][:2] != '__')\n"


class Span(NamedTuple):
    """The lines of one top-level statement, as a slice from 0."""

    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Program:
    files: Mapping[str, str] = field(hash=False)
    """Each text, by its path from the folder that imports start in."""
    entry: str
    """The name of the function or class."""
    requirements: tuple[str, ...] = ()
    """Third-party packages, each as `name==version`."""
    module: str = ""
    """The module that defines the entry. Empty for a program of one file, which is its own excerpt."""
    excerpt: tuple[Span, ...] = ()
    lenient: bool = False
    """Whether importing passes over the top-level statements that fail. Set only if the harvested source has some."""

    @classmethod
    def single(cls, code: str, entry: str = "solve", requirements: Sequence[str] = ()) -> "Program":
        return cls({SINGLE_FILE: code}, entry, tuple(requirements))

    @property
    def is_package(self) -> bool:
        return bool(self.module)

    @cached_property
    def code(self) -> str:
        if not self.is_package:
            return self.files[SINGLE_FILE]
        text, path, was_definition = "", "", False
        for span, statement, node in zip(self.excerpt, self._statements, self.nodes):
            is_definition = isinstance(node, Definition)
            if span.path != path:
                text += f"\n\n# {span.path}\n"
            elif is_definition or was_definition:
                text += "\n\n"
            text += statement + "\n"
            path, was_definition = span.path, is_definition
        if any(postpones_annotations(self.files[path]) for path in {span.path for span in self.excerpt}):
            return "from __future__ import annotations\n" + text
        return text.lstrip("\n")

    @cached_property
    def _statements(self) -> list[str]:
        lines = {path: self.files[path].split("\n") for path in {span.path for span in self.excerpt}}
        return ["\n".join(lines[path][start:end]) for path, start, end in self.excerpt]

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return [parse(statement).body[0] for statement in self._statements]

    def placement(self, statements: Sequence[ast.stmt], *, is_whole: bool = True) -> Placement:
        """For each span of the excerpt, which of a patch's top-level statements go in its place."""
        return place([span.path for span in self.excerpt], self.nodes, statements, is_whole=is_whole)

    def is_solution(self, statements: Sequence[ast.stmt]) -> bool:
        """Whether code for a package is a program of its own, which defines `solve` in the entry's stead."""
        return "solve" in set().union(*map(binds, statements)).difference(*map(binds, self.nodes))

    def patched(self, code: str, *, is_whole: bool = True) -> "Program":
        """The program with `code` for its excerpt. For a package, code that doesn't parse raises `SyntaxError`.

        Code that is not the whole excerpt, but some changed definitions, removes nothing.
        """
        if not self.is_package:
            return replace(self, files={SINGLE_FILE: code})
        new_lines, spans = code.split("\n"), statement_spans("", code)
        if self.is_solution(list(spans.values())):
            return self.with_solution(code)
        placement = self.placement(list(spans.values()), is_whole=is_whole)
        statements = ["\n".join(new_lines[start:end]) for _, start, end in spans]
        lines = {path: self.files[path].split("\n") for path in {span.path for span in self.excerpt}}
        moved: Counter[str] = Counter()
        excerpt = []
        for (path, start, end), old, indices in zip(self.excerpt, self._statements, placement):
            start, end = start + moved[path], end + moved[path]
            block: list[str] = []
            for index in indices:
                statement = (old if index is None else statements[index]).split("\n")
                excerpt.append(Span(path, start + len(block), start + len(block) + len(statement)))
                block += statement
            lines[path][start:end] = block
            moved[path] += len(block) - (end - start)
        files = {**self.files, **{path: "\n".join(text) for path, text in lines.items()}}
        return replace(self, files=files, excerpt=tuple(excerpt))

    @property
    def modules(self) -> list[str]:
        """What to import: the entry's module, then the excerpt's others, whose classes an argument may have."""
        paths = (span.path.removesuffix(".py").removesuffix("/__init__") for span in self.excerpt)
        return list(dict.fromkeys([self.module, *(path.replace("/", ".") for path in paths)]))

    def with_solution(self, code: str, entry: str = "solve") -> "Program":
        """The program that runs a solution, which defines `entry`.

        In a package it is one more module, which starts with the entry module's names, and may call or import the rest.
        """
        if not self.is_package:
            return Program.single(code, entry, self.requirements)
        is_init = self.module.replace(".", "/") + "/__init__.py" in self.files
        module = f"{self.module if is_init else self.module.rpartition('.')[0]}.{_SOLUTION}".lstrip(".")
        path = module.replace(".", "/") + ".py"
        futures = "".join(re.findall(r"(?m)^from __future__ import .*\n", code))
        header = futures + _TAKE_NAMES.format(self.module)
        text = header + re.sub(r"(?m)^from __future__ import .*", "", code)
        excerpt = tuple(span for span in statement_spans(path, text) if span.start >= header.count("\n"))
        return replace(self, files={**self.files, path: text}, entry=entry, module=module, excerpt=excerpt)

    def to_json(self) -> dict[str, Any]:
        stored = {"files": dict(self.files), "entry": self.entry, "requirements": list(self.requirements)}
        if self.is_package:
            return stored | {"module": self.module, "excerpt": list(map(list, self.excerpt)), "lenient": self.lenient}
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Program":
        excerpt = tuple(Span(*span) for span in stored.get("excerpt", ()))
        package = stored.get("module", ""), excerpt, stored.get("lenient", False)
        return cls(stored["files"], stored["entry"], tuple(stored["requirements"]), *package)


def postpones_annotations(text: str) -> bool:
    return bool(re.search(r"(?m)^from __future__ import\s*\(?[\w\s,]*\bannotations\b", text))


def statement_spans(path: str, text: str) -> dict[Span, ast.stmt]:
    """A file's top-level statements, in order. Those that share a line count as the first of them."""
    spans: dict[Span, ast.stmt] = {}
    last_end = 0
    for node in parse(text).body:
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        end = node.end_lineno or node.lineno
        if start < last_end:
            (_, start, _), node = spans.popitem()
        spans[Span(path, start, end)] = node
        last_end = end
    return spans
