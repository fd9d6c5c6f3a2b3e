"""Whether a doctest printed what it shows, or the same value in another way."""

import doctest
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from authoring.generation.harvesting.modelling.recording import snapshot
from authoring.values.convention import Convention

_LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_ROUNDING_FLAGS = {"NUMBER", "FLOAT_CMP"}
_FLOAT = re.compile(r"(?<![\w.])(-?\d+\.\d*(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)(?![\w.])")
_OLD_PREFIX = re.compile(r"""(?<![\w'"])u(?=['"])""")
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:[a-z]+\d+|str_)\(([^()]*)\)|\bnp\.(True|False)_")
# A float that is shown with this many digits was cut short by its author.
_MANY_DIGITS = 8


def is_same_output(
    wanted: str, printed: str, values: Sequence[Any], names: Mapping[str, Any], flags: Collection[str]
) -> bool:
    """`values` are those that it displayed, and `names` its globals."""
    spellings = {wanted, _OLD_PREFIX.sub("", wanted)}
    texts = {printed, _NUMPY_SCALAR.sub(r"\1\2", printed)}
    if any(doctest.OutputChecker().check_output(each, text, _LENIENT) for each in spellings for text in texts):
        return True
    return _has_same_numbers(wanted, printed, bool(_ROUNDING_FLAGS.intersection(flags))) or (
        len(values) == 1 and _is_equal_value(wanted, values[0], names)
    )


def _has_same_numbers(wanted: str, printed: str, may_round: bool) -> bool:
    one, other = (_FLOAT.split(_NUMPY_SCALAR.sub(r"\1\2", text)) for text in (wanted, printed))
    if ["".join(each.split()) for each in one[::2]] != ["".join(each.split()) for each in other[::2]]:
        return False
    for shown, actual in zip(map(Decimal, one[1::2]), map(Decimal, other[1::2])):
        _, digits, exponent = shown.as_tuple()
        last_place = Decimal(10) ** int(exponent) if may_round or len(digits) >= _MANY_DIGITS else 0
        if abs(shown - actual) > max(last_place, abs(actual) / 10**12):
            return False
    return True


def _is_equal_value(wanted: str, value: Any, names: Mapping[str, Any]) -> bool:
    """Sets print in any order, and a value's repr changes with Python's version."""
    if isinstance(value, str) and not wanted.lstrip("ub").startswith(("'", '"')):
        return False
    with suppress(Exception):  # what is shown need be no expression
        shown = eval(wanted.strip() or "None", {"datetime": __import__("datetime"), **names})
        return Convention("python", rounding=True).equal(snapshot(value), snapshot(shown))
    return False
