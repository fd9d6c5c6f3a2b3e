"""The mutants that a person might write, spelled as a person would."""

import ast
import re
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from authoring.generation.drafting.versions import Version
from authoring.mutation.mutants import Mutant, mutants
from authoring.mutation.operators import OPERATORS
from authoring.source.text import Splice

_NEVER_WRITTEN = {"fixed-condition", "short-loop", "zero-as-missing", "tidied-argument", "needless-condition"}
_OPERATORS = [each for each in OPERATORS if not each.is_for_repairs and each.name not in _NEVER_WRITTEN]
# The operators write what is safe for any value. A draft is run before it is used, so it can be more natural.
_RESPELLINGS = {
    "truthiness": (r"^bool\((.*)\)$", r"\1"),
    "lost-repeats": (r"dict\.fromkeys\(", "set("),
    "reordered-loop": (r"list\(((?:range|sorted|.*\.split)\(.*\))\)\)$", r"\1)"),
    "truncated-loop": (r"^list\(((?:sorted|str|.*\.split)\(.*\))\)\[", r"\1["),
}
# Calls that give a value of the kind that they get, so that one can forget them.
_FINISHING_CALLS = {
    *("min", "max", "abs", "round", "int", "float", "ceil", "floor", "quantize", "sorted", "reversed", "list", "set"),
    *("tuple", "dict", "copy", "deepcopy", "strip", "lstrip", "rstrip", "lower", "upper", "casefold", "swapcase"),
    *("replace", "zfill", "rjust", "ljust", "removeprefix", "removesuffix", "capitalize", "title"),
}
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
    found = mutants(source, statements, operators, lines)
    return [_respelled(source.text, each) for each in found if not _leaves_a_bare_constant(each)]


def _leaves_a_bare_constant(slip: Mutant) -> bool:
    """As when of `min(x, LIMIT)` only the limit is left, which nobody takes for the whole."""
    is_a_part = slip.operator.name in ("unwrapped-call", "dropped-operand", "wrong-text")
    return is_a_part and bool(re.fullmatch(r"[-\d._A-Z]+|''", slip.splice.text))


def _respelled(text: str, mutant: Mutant) -> Mutant:
    start, end, new = mutant.splice
    if respelling := _RESPELLINGS.get(mutant.operator.name):
        new = re.sub(*respelling, new)
    if mutant.operator.name == "wrong-pattern" and re.match(r"r(['\"])(?!\1)", text[start:end]):
        new = f"{text[start : start + 2]}{ast.literal_eval(new)}{text[start + 1]}"
    # Idle brackets would point a reader at the change.
    new = re.sub(r"\b(and|or) \((not [\w.]+(?:\(\))?)\)", r"\1 \2", new)
    if text[start - 2 : start] in (" (", "((", "[(", "=(") and text[end : end + 1] == ")" and _is_an_operand(new):
        start, end = start - 1, end + 1
    return replace(mutant, splice=Splice(start, end, new))


def _is_an_operand(code: str) -> bool:
    with suppress(SyntaxError):
        return isinstance(ast.parse(code, mode="eval").body, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
    return False


def is_odd(version: Version, slip: Mutant) -> bool:
    """Whether this slip is much less natural than others of its operator."""
    (start, end, new), text = slip.splice, version.text
    before, old, after = text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT]
    lost_calls = Counter(re.findall(r"(\w+)\(", old)) - Counter(re.findall(r"(\w+)\(", new))
    odd: object = False
    match slip.operator.name:
        case "opposite" | "wrong-operation" | "dropped-negation" | "reordered-loop" | "lost-repeats":
            odd = True  # people leave things out and miss by a little; they seldom write a step that nobody asked for
        case "wrong-default":
            odd = before.endswith("return ")
        case "wrong-number":
            odd = _is_an_odd_number(before, old, new, after, (start, end) in version.limits)
        case "wrong-variable":
            # Names are mixed up if they look alike or come as a pair.
            pair = "|".join(rf"\b{re.escape(a)}(: [^,]+)?, {re.escape(b)}\b" for a, b in ((old, new), (new, old)))
            are_alike = old[:-1] == new[:-1] and (len(old) > 1 or abs(ord(old) - ord(new[0])) == 1)
            odd = not (re.search(pair, text) or are_alike)
        case "dropped-argument":
            odd = old.startswith(("range(", "min(", "max("))
        case "truncated-loop":
            odd = old.endswith("]") or new.startswith("list(")
        case "swapped-entries":
            odd = old.count(",") > 2
        case "regrouped" if re.search(r"% 2\b|- \(\d", new):
            odd = True
        case "shifted-index":
            odd = re.match(r" *[-+*]?= ", after) or re.search(r"[-+] \d+ [-+] 1", new)
        case "unwrapped-call":
            odd = lost_calls.keys().isdisjoint(_FINISHING_CALLS) or re.fullmatch(r"(min|max)\([^,]*\)", old)
        case "wrong-text":
            # A set of characters may lack one, but a word that lacks a letter is only a typo.
            odd = not re.search(r"(\bin |strip\(|\w = )$", before) and (len(old) > 3 or len(new) > len(old))
        case "wrong-scale":
            odd = not re.fullmatch("10+", old)
        case "off-by-one":
            is_a_count = re.fullmatch(r"len\(.*\)|[\w.]+ - [a-z_.]+", old) and not re.match(r"\)| [=!]=", after)
            odd = not (is_a_count or (start, end) in version.limits)
        case "swapped-operands":
            odd = re.search(r"^\d| \d+$|%", old)
        case "truthiness":
            odd = "< 0" in old
        case "single-branch":
            odd = lost_calls.total() > 1
        case "lookalike":
            odd = "sum" in lost_calls
        case "equality":
            # Text and lists are seldom put in order by mistake.
            is_of_numbers = re.search(r"[<>]|== -?\d|len\(| [-+] ", old)
            odd = not is_of_numbers or re.search(r"!=|% |['\"]|\] ==", old + new)
        case "clamped-difference":
            odd = before.endswith("abs(") or (new.startswith("abs(") and re.search(r"- \d+$", old))
        case "swapped-arguments":
            odd = old.startswith("range(")
        case "regrouped":
            odd = not re.search(r"[/%]|-.*[-+]|\(", old) or re.search(r"\*\*|<<|>>", old)
        case "dropped-operand":
            # What gets forgotten is an offset, or the last step of a formula.
            is_last_step = old.startswith(new) and not lost_calls and not re.match(r"\)? [<>=!]", after)
            odd = not (re.search(r"[-+] \d+$", old) or (is_last_step and not new.isidentifier()))
        case "dropped-statement":
            odd = old.count("\n") > 3 or "else:" in old
    return bool(odd)


def _is_an_odd_number(before: str, old: str, new: str, after: str, is_a_limit: bool) -> bool:
    """People miss a limit, a starting value or a rule's own figure by one, but not a factor or a table's entry."""
    if re.search(r"\w = $|% 2 [=!]= $", before) and {old, new} == {"0", "1"}:
        return False
    if re.search(r"([%*/]=? *|% \w+\)? [=!]= |-)$", before) or (old == "1" and before.endswith("+ ")):
        return True
    if is_a_limit:
        return new.startswith("-") or (new == "0" and old != "1")
    return old in ("0", "1", "2") or bool(re.match(r" *[*,\]]", after))
