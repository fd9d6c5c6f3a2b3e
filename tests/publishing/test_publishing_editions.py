import html
import json
import re
import zipfile

import pyarrow.parquet
from publishing_support import emit, export, files_in, rows_in
from support import FEE_MODEL

from authoring.cases.case import Case
from authoring.cases.editions import in_edition

MODEL = FEE_MODEL.replace("days - 14", "days - 0xE")
FAULTS = {"free-period": (("days - 0xE", "days - 13"), ("days - 0xE", "days - 15"))}


def all_text(folder):
    """Every byte as it is, and as a reader of each kind of file gets it. Quoting with backslashes is undone."""
    texts = [data.decode(errors="replace") for data in files_in(folder).values()]
    texts += [html.unescape(re.sub("<[^>]*>", "", path.read_text("utf-8"))) for path in folder.rglob("*.html")]
    texts += [str(pyarrow.parquet.read_table(path).to_pylist()) for path in folder.rglob("*.parquet")]
    for path in folder.rglob("*.zip"):
        with zipfile.ZipFile(path) as bundle:
            texts += [bundle.read(name).decode() for name in bundle.namelist()]
    return "\n".join(texts).replace("\\", "")


def test_no_byte_of_a_public_build_has_what_is_held_back(project):
    project.add(model=MODEL, faults=FAULTS)
    emit(project)
    record = project.records()[0]
    fixed = record["implementations"]["fixed"]
    hidden = [row["args"] for row in record["harness"]["hidden"] if row["args"] not in fixed["source"]]
    hidden = [args for args in hidden if len(args) > len("[1, 2]")]  # a page's own script has such short lists
    secrets = ["days - 0xE", record["repair"], fixed["sha256"], record["sha256"], *hidden]
    assert hidden
    for edition, expected in (("member", secrets), ("public", [])):  # into the same folders
        project.run("site", "--edition", edition, "--out", "out/site")
        for name in ("jsonl", "parquet", "humaneval", "humanevalfix"):
            export(project, f"out/{name}", "--format", name, "--edition", edition)
        text = all_text(project.root / "out")
        assert [secret for secret in secrets if secret in text] == expected
    assert "5 records verified" in project.run("verify", "out/site").stdout


def test_a_field_that_the_allow_list_lacks_stays_private(emitted):
    record = emitted.records()[0]
    record["notes"] = record["provenance"]["notes"] = record["verification"]["broken"]["notes"] = "top secret"
    assert "top secret" not in in_edition(Case(record), "public").text


def test_a_real_fault_names_its_commit_only_where_the_repair_is_open(project):
    commit = "af6ab9fb9" + "0" * 31
    for name, access, change in (("held", "members", "days - 13"), ("shown", "open", "days - 12")):
        project.add(name, faults={f"in-{commit[:7]}": (("days - 14", change), ("days - 14", "days - 15"))})
        spec = f"mechanisms/{name}/mechanism.yaml"
        text = re.sub(r"abstract: .*", f"abstract: Mended in {commit[:9]}.", project.read(spec))
        text += f"    repair_commit: {commit}\n    repair_date: 2024-03-31\n"
        project.write(spec, f"repair_access: {access}\nwritten_by: {{contract: some/model}}\n{text}")
    emit(project)
    export(project, "out", "--all-faults")
    rows = {row["repair_access"]: row for row in rows_in(project.root / "out")}
    assert [rows[access]["repair_commit"] for access in ("members", "open")] == ["", commit]
    assert commit[:7] not in str([rows["members"][key] for key in ("family", "abstract", "title", "prompt")])
    for row in rows.values():
        assert (row["repair_date"], row["real_stages"]) == ("2024-03-31", "broken fixed")
        assert json.loads(row["written_by"]) == {"contract": "some/model"}
    card = project.read("out/README.md")
    assert "some/model wrote parts of 10 cases" in card and "fault of 10 cases comes from its source" in card


def test_a_fault_in_a_default_value_is_not_repaired_by_the_public_signature(project):
    model = FEE_MODEL.replace("reference(days, rate)", "reference(days, rate, free=14)").replace("- 14", "- free")
    project.add(model=model, faults={"free": (("free=14", "free=13"), ("free=14", "free=15"))})
    emit(project)
    project.run("export", "--out", "out")
    assert {row["contract_signature"] for row in rows_in(project.root / "out")} == {"days, rate, free=..."}
