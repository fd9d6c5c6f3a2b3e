"""Any number of distinct mechanisms, for the scale benchmark: one parcel tariff with varied constants."""

from pathlib import Path
from random import Random

from ruamel.yaml import YAML

from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import MODEL_FILE, SPEC_FILE

_MODEL = """\
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(1, 60), min_size=1, max_size=5), st.integers(1, 8))


def valid(weights, zone):
    return 1 <= len(weights) <= 5 and all(1 <= weight <= 60 for weight in weights) and 1 <= zone <= 8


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
_PROSE = ("title", "abstract", "root_cause", "failed_approach", "repair")
CASES_EACH = len(_FAULTS) * VARIANTS


def write_tariff(root: Path, number: int, *, base_rise: int = 0) -> str:
    """Write or overwrite a mechanism, and return its name."""
    random = Random(number)
    constants = {
        "base": 300 + number + base_rise,
        "free": random.randint(5, 20),
        "rate": random.choice((17, 19, 23, 29, 31, 37)),
        "far": random.randint(3, 6),
        "part": random.randint(4, 9),
        "cap": random.randint(1400, 1900) + number,
    }
    faults = {}
    for fault, texts in _FAULTS.items():
        right, broken, attempt = (text.format(**constants) for text in texts)
        faults[fault] = {
            **dict.fromkeys(_PROSE, f"The tariff has a slip in its {fault.replace('-', ' ')}."),
            "broken": {"replace": right, "with": broken},
            "attempt": {"replace": right, "with": attempt},
        }
    spec = {
        "title": f"Parcel tariff {number}",
        "category": f"Shipping {number % 20}",
        "contract": _CONTRACT.format(**constants),
        "relevance": "A slip in a tariff overcharges customers.",
        "examples": [{"label": "two parcels", "args": [[4, 31], 7]}],
        "faults": faults,
    }
    folder = root / "mechanisms" / f"tariff-{number:05}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MODEL_FILE).write_text(_MODEL.format(**constants), encoding="utf-8")
    YAML().dump(spec, folder / SPEC_FILE)
    return folder.name
