"""The mutants that a person might write, spelled as a person would."""

import ast
import re
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from authoring.drafting.versions import Version
from authoring.source.mutants import Mutant, mutants
from authoring.source.operators import OPERATORS
from authoring.source.text import Splice

_NEVER_WRITTEN = {"fixed-condition", "short-loop", "zero-as-missing"}
_OPERATORS = [each for each in OPERATORS if not each.is_for_repairs and each.name not in _NEVER_WRITTEN]
# The operators write what is safe for any value. A draft is run before it is used, so it can be more natural.
_RESPELLINGS = {
    "truthiness": (r"^bool\((.*)\)$", r"\1"),
    "lost-repeats": (r"dict\.fromkeys\(", "set("),
    "reordered-loop": (r"list\(((?:range|sorted|.*\.split)\(.*\))\)\)$", r"\1)"),
    "truncated-loop": (r"^list\(((?:sorted|.*\.split)\(.*\))\)\[", r"\1["),
}
# Calls that give a value of the kind that they get, so that one can forget them.
_FINISHING_CALLS = {
    *("min", "max", "abs", "round", "int", "float", "ceil", "floor", "quantize", "sorted", "reversed", "list", "set"),
    *("tuple", "dict", "copy", "deepcopy", "strip", "lstrip", "rstrip", "lower", "upper", "casefold", "swapcase"),
    *("replace", "zfill", "rjust", "ljust", "removeprefix", "removesuffix", "capitalize", "title"),
}
_UNLIKELY = -3
_CONTEXT = 24


def slips_in(version: Version, lines: range | None = None, names: Container[str] | None = None) -> list[Mutant]:
    """`names` are those of the operators to use."""
    operators = [each for each in _OPERATORS if names is None or each.name in names]
    source, starts = version.source, {start for start, _ in version.spans}
    statements = [
        node
        for node in source.tree.body
        if source.start(node) in starts
        if lines is None or (node.lineno < lines.stop and lines.start <= (node.end_lineno or 0))
    ]
    return [_respelled(source.text, each) for each in mutants(source, statements, operators, lines)]


def _respelled(text: str, mutant: Mutant) -> Mutant:
    start, end, new = mutant.splice
    if respelling := _RESPELLINGS.get(mutant.operator.name):
        new = re.sub(*respelling, new)
    if mutant.operator.name == "wrong-pattern" and re.match(r"r(['\"])(?!\1)", text[start:end]):
        new = f"{text[start : start + 2]}{ast.literal_eval(new)}{text[start + 1]}"
    # Idle brackets would point a reader at the change.
    new = re.sub(r"\b(and|or) \((not [\w.]+(?:\(\))?)\)", r"\1 \2", new)
    if text[start - 2 : start] in (" (", "((") and text[end : end + 1] == ")" and _is_an_operand(new):
        start, end = start - 1, end + 1
    return replace(mutant, splice=Splice(start, end, new))


def _is_an_operand(code: str) -> bool:
    with suppress(SyntaxError):
        return isinstance(ast.parse(code, mode="eval").body, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
    return False


def oddness(text: str, slip: Mutant) -> float:
    """How much less natural this slip is than others of its operator, from 0 down."""
    start, end, new = slip.splice
    before, old, after = text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT]
    lost_calls = Counter(re.findall(r"(\w+)\(", old)) - Counter(re.findall(r"(\w+)\(", new))
    match slip.operator.name:
        case "wrong-number":
            # People miss an offset or a limit by one, but not a factor, a modulus or a stride.
            is_odd: object = re.search(r"([%*/]=? *|::-?|insert\(|return -)$", before) or re.match(r" *\*", after)
            is_odd = is_odd or (new == "0" and old != "1") or (new == "-1" and before.endswith("range("))
        case "unwrapped-call" if re.fullmatch(r"[-\d._A-Z]+", new):
            return 2 * _UNLIKELY  # of `min(x, LIMIT)`, the limit is left
        case "unwrapped-call":
            is_odd = lost_calls.keys().isdisjoint(_FINISHING_CALLS)
        case "wrong-text":
            # A set of characters may lack one, but a word that lacks a letter is only a typo.
            is_odd = len(old) > 3 and not re.search(r"(\bin |strip\(|\w = )$", before)
        case "off-by-one":
            is_odd = re.search(r"[%|&^]|\*\*| / ", old)
        case "opposite":
            is_odd = True  # the first run would show it
        case "lookalike":
            is_odd = "sum" in lost_calls
        case "equality":
            # Text and lists are seldom put in order by mistake.
            is_odd = re.search(r"[=!]= *(['\"[]|sorted)", old)
        case "clamped-difference":
            is_odd = new.startswith("abs(") and re.search(r"- \d+$", old)
        case "swapped-arguments":
            is_odd = old.startswith("range(")
        case "lost-repeats":
            is_odd = old.startswith("len(") and not before.endswith(("return ", "= "))
        case "regrouped":
            is_odd = not re.search(r"[/%]|-.*[-+]|\(", old) or "**" in old
        case "dropped-operand":
            is_odd = len(old) - len(new) > _CONTEXT or new.isdigit()
        case "dropped-statement":
            is_odd = old.count("\n") > 3
        case _:
            is_odd = False
    return _UNLIKELY if is_odd else 0
