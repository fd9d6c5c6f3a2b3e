import pytest

from authoring.spec.yaml_nodes import parse_yaml
from authoring.spec.yaml_writing import block


@pytest.mark.parametrize("values", ["json", "python"])
@pytest.mark.parametrize("text", ['int(a), b["c"])', "time(a,", 'a.strip("(")', "set(a) - {1}", "(a", "f(\n  a,\n)"])
def test_any_piece_of_code_reads_back_as_it_was(text, values):
    written = "\n".join(block({"values": values, "edit": {"with": text, "next": "a"}})) + "\n"
    assert parse_yaml(written, "spec").value["edit"].value["with"].value == text
