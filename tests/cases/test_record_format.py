import hashlib
import json

from fee_cases import CASE, SPEC, edit, emit

HELD_BACK = {"repair": str, "harness": dict}


def sha256(text):
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def require_same_shape(ours, theirs, place):
    assert type(ours) is type(theirs), place
    if isinstance(theirs, dict):
        for key in theirs.keys() - {"member_only", "actual", "expected"}:
            require_same_shape(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(theirs, list):
        require_same_shape(ours[0], theirs[0], place)


def test_a_record_has_every_field_of_the_archives_with_the_same_type(fee_original, archive):
    theirs = json.loads((archive / "FA-86661.json").read_bytes())
    for ours in fee_original.records():
        require_same_shape(ours, theirs, "record")
        for part in ("implementations", "verification"):
            require_same_shape(ours[part]["fixed"], theirs[part]["broken"], part)
        assert ours["verification"]["fixed"]["observations"][0].keys() == {"check", "actual", "expected", "passed"}


def test_a_record_has_what_the_public_edition_holds_back(fee_original):
    record = fee_original.records()[0]
    assert {key: type(record[key]) for key in HELD_BACK} == HELD_BACK
    assert "member_only" not in record
    assert {"generator": "fm-author", "format": 3}.items() <= record["provenance"].items()
    assert record["title"] == "A rule: The title of free-period. \u00b7 case 01"
    assert (record["family"], record["evaluation_group"]) == ("fee-free-period", "fee")
    assert record["contract_signature"] == "days, rate"


def test_the_digest_follows_the_documented_formula(fee_original):
    for record in fee_original.records():
        stated = record.pop("sha256")
        del record["provenance"]["generated_at"], record["provenance"]["python"]
        for run in record["verification"].values():
            del run["elapsed_ms"]
        assert sha256(json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)) == stated


def test_the_scripts_beside_a_record_are_its_sources_byte_for_byte(fee_original):
    for stage, implementation in fee_original.records()[0]["implementations"].items():
        assert (fee_original.root / CASE / f"{stage}.py").read_bytes() == implementation["source"].encode()
        assert sha256(implementation["source"]) == implementation["sha256"]


def test_a_record_does_not_say_where_it_was_made(fee):
    edit(fee, SPEC, "faults:\n", f"origin: {{name: '{fee.root}/src/fees.py::fee'}}\nfaults:\n")
    assert emit(fee).ok
    assert fee.records()[0]["provenance"]["origin"] == "fees.py::fee"
    assert fee.root.name not in json.dumps(fee.records())
