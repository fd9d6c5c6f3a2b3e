"""Decide where in a package's files each statement of a patch belongs. It needs only the standard library."""

import ast
from collections import Counter
from collections.abc import Sequence

from authoring.source.scopes import uses_in
from authoring.source.text import Definition, Import

Placement = list[list[int | None]]
"""For each old statement, the indices of the new ones that stand in its place. None is the old one itself."""


def place(paths: Sequence[str], old: Sequence[ast.stmt], new: Sequence[ast.stmt], *, is_whole: bool) -> Placement:
    """A statement replaces the old one that defines the same thing. An added one goes to the files that use it."""
    slots = {key: slot for slot, key in enumerate(_keys(old))}
    replaced = {index: slots[key] for index, key in enumerate(_keys(new)) if key in slots}
    # Code outside the excerpt may need a name that the patch leaves out.
    placement: Placement = [[None] if binds(node) or not is_whole else [] for node in old]
    for index, slot in replaced.items():
        placement[slot] = [index]
    before: Placement = [[] for _ in old]
    for index, files in _files_of_added(new, {index: paths[slot] for index, slot in replaced.items()}).items():
        for path in sorted(files or paths[-1:]):
            in_file = [slot for slot, each in enumerate(paths) if each == path]
            later = [slot for other, slot in replaced.items() if other > index and slot in in_file]
            if later:
                before[min(later)].append(index)
            else:
                placement[in_file[-1]].append(index)
    return [added + kept for added, kept in zip(before, placement)]


def _files_of_added(new: Sequence[ast.stmt], known: dict[int, str]) -> dict[int, set[str]]:
    added: dict[int, set[str]] = {
        index: set() for index in range(len(new)) if index not in known and not _is_future(new[index])
    }
    if not added:
        return added
    files = {index: {path} for index, path in known.items()} | added
    mentions = [{use.name for use in uses_in(node) if use.is_global} for node in new]
    for index in added:
        if not binds(new[index]):  # it changes what it mentions, as `TABLE["key"] = 1` does
            added[index].update([path for other, path in known.items() if binds(new[other]) & mentions[index]][-1:])
    is_growing = True
    while is_growing:
        sizes = list(map(len, added.values()))
        for index, found in added.items():
            names = binds(new[index])
            found.update(*(files[other] for other in files if other != index and names & mentions[other]))
            if not names and not found:
                found.update(*(files[other] for other in added if binds(new[other]) & mentions[index]))
        is_growing = sizes != list(map(len, added.values()))
    return added


def _is_future(node: ast.stmt) -> bool:
    """Each file keeps its own such imports."""
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _keys(statements: Sequence[ast.stmt]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    keys = []
    for subject in map(_subject, statements):
        keys.append((subject, seen[subject]))
        seen[subject] += 1
    return keys


def _subject(node: ast.stmt) -> str:
    """What stays the same when a statement is edited."""
    if isinstance(node, Import):
        return ast.unparse(node)
    if names := binds(node):
        return " ".join(sorted(names))
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func) + "()"
    return f"<{type(node).__name__}>"


def binds(node: ast.stmt) -> set[str]:
    if isinstance(node, Definition):
        return {node.name}
    return {use.name for use in uses_in(node) if use.is_global and use.binds}
