"""Parcel tariffs for the benchmarks of scale: any number of small mechanisms, or one of any length."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from ruamel.yaml import YAML

from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import MODEL_FILE, SPEC_FILE

_INPUTS = """\
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(1, 60), min_size=1, max_size=5), st.integers(1, 8))


def valid(weights, zone):
    return 1 <= len(weights) <= 5 and all(1 <= weight <= 60 for weight in weights) and 1 <= zone <= 8
"""
_MODEL = """

def reference(weights, zone):
    fee = {base}
    for weight in weights:
        fee += max(0, weight - {free}) * {rate}
    if zone >= {far}:
        fee += fee // {part}
    return min(fee, {cap})
"""
_CONTRACT = (
    "A shipment costs {base} cents, plus {rate} for each kilogram by which a parcel exceeds {free}. From zone {far}, "
    "one part in {part} is added, rounded down. Return the fee, which is at most {cap}."
)
# The text that is replaced, then broken's and the attempt's.
_FAULTS = {
    "base-fee": ("fee = {base}", "fee = 0", "fee = {base} * len(weights)"),
    "last-parcel": ("in weights:", "in weights[:-1]:", "in weights[:3]:"),
    "light-parcel": ("max(0, weight - {free})", "(weight - {free})", "abs(weight - {free})"),
    "allowance": ("weight - {free}", "weight - {free} + 1", "weight - {free} - 1"),
    "running-total": ("fee += max", "fee = max", "fee = {base} + max"),
    "zone-boundary": ("zone >= {far}", "zone > {far}", "zone == {far}"),
    "zone-direction": ("zone >= {far}", "zone < {far}", "zone <= {far}"),
    "rounding": ("fee // {part}", "-(-fee // {part})", "round(fee / {part})"),
    "surcharge-base": ("fee // {part}", "{base} // {part}", "(fee - {base}) // {part}"),
    "cap": ("min(fee, {cap})", "fee", "min(fee, {cap} + {rate})"),
}
_LONG_MODEL = """\
{charges}

def reference(weights, zone):
    total = 0
{sums}    return total
"""
_CHARGE = """

def charge_{number}(weights, zone):
    fee = {base}
    for weight in weights:
        if weight > {free}:
            fee += (weight - {free}) * {rate}
    if zone >= {far}:
        fee += fee // {part}
    if len(weights) > 3:
        fee -= {rate}
    return min(fee, {cap})
"""
# Each of these is found once in a long tariff, since no two charges have one `base` or one `cap`.
_CHARGE_FAULTS = [
    ("fee = {base}", "fee = 0", "fee = {base} * len(weights)"),
    ("min(fee, {cap})", "fee", "min(fee, {cap} + {rate})"),
]
_PROSE = ("title", "abstract", "root_cause", "failed_approach", "repair")
CASES_EACH = len(_FAULTS) * VARIANTS


def write_tariff(root: Path, number: int, *, base_rise: int = 0) -> str:
    """Write or overwrite a mechanism, and return its name."""
    constants = _constants(number)
    constants["base"] += base_rise
    faults = {name: _fault(name, texts, constants) for name, texts in _FAULTS.items()}
    return _write(root, number, _MODEL.format(**constants), _CONTRACT.format(**constants), faults)


def write_long_tariff(root: Path, charges: int) -> str:
    """A sum of charges, each with 13 lines and one fault."""
    all_constants = [_constants(number) | {"number": number, "cap": 1500 + number} for number in range(charges)]
    model = _LONG_MODEL.format(
        charges="".join(_CHARGE.format(**constants) for constants in all_constants),
        sums="".join(f"    total += charge_{number}(weights, zone)\n" for number in range(charges)),
    )
    faults = {
        (name := f"charge-{number}"): _fault(name, _CHARGE_FAULTS[number % len(_CHARGE_FAULTS)], constants)
        for number, constants in enumerate(all_constants)
    }
    return _write(root, charges, model, f"A shipment costs the sum of {charges} charges.", faults)


def _constants(number: int) -> dict[str, int]:
    random = Random(number)
    return {
        "base": 300 + number,
        "free": random.randint(5, 20),
        "rate": random.choice((17, 19, 23, 29, 31, 37)),
        "far": random.randint(3, 6),
        "part": random.randint(4, 9),
        "cap": random.randint(1400, 1900) + number,
    }


def _fault(name: str, texts: Sequence[str], constants: dict[str, int]) -> dict[str, object]:
    right, broken, attempt = (text.format(**constants) for text in texts)
    return {
        **dict.fromkeys(_PROSE, f"The tariff has a slip in its {name.replace('-', ' ')}."),
        "broken": {"replace": right, "with": broken},
        "attempt": {"replace": right, "with": attempt},
    }


def _write(root: Path, number: int, model: str, contract: str, faults: Mapping[str, object]) -> str:
    spec = {
        "title": f"Parcel tariff {number}",
        "category": f"Shipping {number % 20}",
        "contract": contract,
        "relevance": "A slip in a tariff overcharges customers.",
        "examples": [{"label": "two parcels", "args": [[4, 31], 7]}],
        "faults": faults,
    }
    folder = root / "mechanisms" / f"tariff-{number:05}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MODEL_FILE).write_text(_INPUTS + model, encoding="utf-8")
    YAML().dump(spec, folder / SPEC_FILE)
    return folder.name
