"""Rename a module's own names in its text."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping

from authoring.source.caching import cached_by_code
from authoring.source.pieces import pieces
from authoring.source.scopes import Use, uses_in
from authoring.source.text import Definition, Source, SourceError, Splice, parse, spliced


def renamed(code: str, renames: Mapping[str, str]) -> str:
    """Rename module-level names, leaving alone the locals, attributes and strings spelled like them."""
    sources = pieces(code)
    splices: dict[Source, list[Splice]] = {source: [] for source in sources}
    for source in splices:
        for statement in source.tree.body if _names_in(source) & renames.keys() else ():
            found = uses_in(statement)
            # A local called `solve` would hide the function that now has that name, so it makes way.
            hiding = {renames[use.name] for use in found if use.name in renames and use.is_global and not use.binds}
            for use in found:
                if use.is_global and renames.get(use.name, use.name) != use.name:
                    splices[source].append(_rename(source, statement, use, renames[use.name]))
                elif not use.is_global and use.name in hiding and not use.is_attribute:
                    new = unused_name(use.name, set(re.findall(r"\w+", code)))
                    splices[source].append(_rename(source, statement, use, new))
                    for caller in splices:
                        splices[caller] += _keyword_renames(caller, statement, use, new)
    return "".join(spliced(source.text, splices[source]) for source in sources)


@cached_by_code
def _names_in(source: Source) -> frozenset[str]:
    return frozenset(use.name for statement in source.tree.body for use in uses_in(statement))


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _keyword_renames(source: Source, statement: ast.stmt, parameter: Use, new: str) -> Iterator[Splice]:
    """Calls that pass a renamed parameter by its name."""
    owners = {
        node.name
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef) and parameter.node in ast.walk(node.args)
    }
    for caller in source.tree.body if owners else ():
        for call in ast.walk(caller):
            if isinstance(call, ast.Call) and getattr(call.func, "id", getattr(call.func, "attr", "")) in owners:
                keywords = [keyword for keyword in call.keywords if keyword.arg == parameter.name]
                yield from (_rename(source, caller, parameter._replace(node=each), new) for each in keywords)


def _rename(source: Source, statement: ast.stmt, use: Use, new: str) -> Splice:
    node = use.node
    if isinstance(node, ast.alias):
        return source.replace(node, f"{node.name} as {new}")
    strings = (each for each in ast.walk(statement) if isinstance(each, ast.JoinedStr) and node in ast.walk(each))
    if not isinstance(node, Definition) and (string := next(strings, None)):
        start = source.start(string) + _offset_in_f_string(source.segment(string), string, use)
        return Splice(start, start + len(use.name), new)
    lead = r"(?:def|class)\s+" if isinstance(node, Definition) else ""
    match = re.compile(rf"\b{lead}({re.escape(use.name)})\b").search(source.text, source.start(node), source.end(node))
    if not match:
        raise _respelled(use.name)
    return Splice(*match.span(1), new)


def _offset_in_f_string(text: str, string: ast.JoinedStr, use: Use) -> int:
    """Python 3.11 misplaces what is inside an f-string, so lengthen each look-alike and see which node changes."""
    position = list(ast.walk(string)).index(use.node)
    for match in re.finditer(rf"\b{re.escape(use.name)}\b", text):
        try:
            probed = parse(f"({text[: match.end()]}_{text[match.end() :]})").body[0]
        except SyntaxError:
            continue
        node = list(ast.walk(probed))[position + 1]
        if getattr(node, "id", getattr(node, "arg", "")) == use.name + "_":
            return match.start()
    raise _respelled(use.name)


def _respelled(name: str) -> SourceError:
    return SourceError(f"`{name}` is spelled with look-alike letters somewhere; spell it one way")
