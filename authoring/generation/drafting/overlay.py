"""Lay a patch over a text, so that only what differs as code changes.

A model's reply or an old version has its own layout, and a stage has lost the comments, docstrings and annotations of
the file that edits must quote. Compared as plain text, either would differ everywhere.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, takewhile

from authoring.generation.drafting.differences import Line, logical_lines, rough_words, tokens, words
from authoring.generation.drafting.members import IN_A_CLASS, members
from authoring.source.diffs import extent, hunks
from authoring.source.fingerprint import fingerprint
from authoring.source.module import Module
from authoring.source.statement import statement_from
from authoring.source.text import Import, Splice, spliced, syntax_error

_FEW = 3


def laid_over(text: str, patch: str) -> str:
    return spliced(text, changes(text, patch))


def changes(text: str, patch: str) -> list[Splice]:
    """Small splices of the text, of which any choice may be applied. Raises `SyntaxError` for a patch that has one."""
    return _by_member(text, patch) or _by_name(text, patch)


def _by_member(text: str, patch: str) -> list[Splice]:
    """Most patches are the text itself with a definition or two changed, and then only those need to be read."""
    old, new = ([each for piece in members(code) for each in piece] for code in (text, patch))
    edited = [at for at, (ours, theirs) in enumerate(zip(old, new)) if ours != theirs]
    if (
        len(old) != len(new)
        or len(edited) > _FEW
        or any(rough_words(old[at])[:2] != rough_words(new[at])[:2] for at in edited)
    ):
        return []
    found, starts = [], [0, *accumulate(map(len, old))]
    for at in edited:
        head = IN_A_CLASS if old[at].startswith((" ", "\t")) else ""
        for start, end, code in _within(head + old[at].rstrip(), head + new[at].rstrip()):
            if start < len(head):
                return []
            found.append(Splice(starts[at] + start - len(head), starts[at] + end - len(head), code))
    return found


def _by_name(text: str, patch: str) -> list[Splice]:
    old = Module(text)
    new = Module(patch, old.kept)
    in_old, in_new = ({fingerprint(each.text) for each in module.statements} for module in (old, new))
    replaceable = [at for at, each in enumerate(old.statements) if fingerprint(each.text) not in in_new]
    found, added = list[Splice](), ""
    for node, statement in zip(new.nodes, new.statements):
        segment, is_import = new.source.segment(node), isinstance(node, Import)
        if fingerprint(statement.text) in in_old or (is_import and all(map(old.defines, statement.binds))):
            continue
        twins = [at for at in replaceable if old.statements[at].binds == statement.binds]
        if twins and (statement.binds or old.statements[twins[0]].mentions == statement.mentions):
            replaceable.remove(twins[0])
            start = old.source.start(old.nodes[twins[0]])
            if added:
                found.append(Splice(start, start, added))
            within = _within(old.source.segment(old.nodes[twins[0]]), segment)
            found, added = found + [Splice(start + a, start + b, code) for a, b, code in within], ""
        else:
            added += segment + ("\n" if is_import else "\n\n\n")
    # A new helper that stands after its caller goes before it, where an edit can reach.
    start = old.source.start(old.nodes[-1]) if not found else text.rfind("\n", 0, _top(old, found[0].start)) + 1
    return [Splice(start, start, added), *found] if added else found


def _top(module: Module, offset: int) -> int:
    return max(start for node in module.nodes if (start := module.source.start(node)) <= offset)


def _within(old: str, new: str) -> list[Splice]:
    """Of one top-level statement. Where its lines can't be mixed, as for uneven indentation, it is replaced whole."""
    found = list(_by_line(old, new))
    with suppress(SyntaxError):
        if _key(spliced(old, found)) == _key(new):
            return found
    return [Splice(0, len(old), new)]


@lru_cache(maxsize=4096)
def _key(code: str) -> str:
    """Equal for statements or headers that differ only in layout and prose. Empty for one that is only prose."""
    for whole in (code, f"{code} pass"):
        with suppress(SyntaxError):
            bare = statement_from(whole).text
            return "" if bare == "pass" != code else fingerprint(bare)
    return " ".join(words(code))


def _keyed(code: str) -> tuple[list[Line], list[tuple[int, str]]]:
    keys = {line: key for line in logical_lines(code + "\n") if (key := _key(code[line.start : line.end]))}
    return list(keys), [(line.depth, key) for line, key in keys.items()]


def _by_line(old: str, new: str) -> Iterator[Splice]:
    every, (ours, old_keys), (theirs, new_keys) = logical_lines(old + "\n"), _keyed(old), _keyed(new)
    usual = _opening(old + "\n")[-1:]
    for start, end, new_start, new_end in hunks(old_keys, new_keys, one_by_one=True):
        lost, added = ours[start:end], theirs[new_start:new_end]
        own = old[lost[0].start : lost[0].end] if lost else ""
        texts = [_requoted(new[each.start : each.end], _opening(own) or usual) for each in added]
        if len(lost) == len(added) == 1 and lost[0].depth == added[0].depth:
            yield _narrowed(old, lost[0], texts[0])
            continue
        # A comment above a line speaks of it, so it goes with that line, and nothing comes between the two.
        limit = ours[start].start if start < len(ours) else len(old) + 1
        first = max((each.stop for each in every if each.stop <= limit), default=0)
        lines = "".join(f"\n{_indent(old, ours, start, each.depth)}{text}" for each, text in zip(added, texts))
        yield Splice(first - 1, (lost[-1].stop if lost else first) - 1, lines)


def _indent(code: str, lines: Sequence[Line], at: int, depth: int) -> str:
    """That of the block into which a line goes."""
    for side in (reversed(lines[:at]), lines[at:]):
        for line in takewhile(lambda each: each.depth >= depth, side):
            if line.depth == depth:
                return code[code.rfind("\n", 0, line.start) + 1 : line.start]
    return _indent(code, lines, at, depth - 1) + "    " if depth else ""


def _opening(code: str) -> str:
    """How its first string starts, if it has one that is no docstring."""
    strings = (code[start:end] for word, start, end in tokens(code) if word.endswith(("'", '"')))
    return next((match[0] for each in strings if (match := re.match(r"""f?r?(?!"{3}|'{3})['"]""", each))), "")


def _requoted(line: str, opening: str) -> str:
    """Other quotes than those around it would point a reader straight at a change."""
    strings = [each for each in tokens(line) if each.word.endswith(("'", '"'))] if opening else []
    return spliced(line, [Splice(a, b, _quoted(line[a:b], opening)) for _, a, b in strings])


def _narrowed(code: str, line: Line, new: str) -> Splice:
    """Just the tokens that differ."""
    old = code[line.start : line.end]
    ours, theirs = tokens(old), tokens(new)
    start, end, _, new_end = extent(words(old), words(new))
    first, new_first = (ours[start - 1].end, theirs[start - 1].end) if start else (0, 0)
    return Splice(line.start + first, line.start + ours[end].start, new[new_first : theirs[new_end].start])


def _quoted(string: str, opening: str) -> str:
    """The same string, starting as `opening` does if it can."""
    spellings = [string.translate(str.maketrans("'\"", "\"'"))] if not string.endswith(opening[-1]) else []
    if opening[0] == "r" and string[0] in "'\"":
        spellings.insert(0, opening + ast.literal_eval(string) + opening[-1])
    return next((each for each in spellings if not syntax_error(each) and words(each) == words(string)), string)
