"""A patch of a package's excerpt lands in the right files."""

import pytest

from authoring.source.program import Program, statement_spans

FILES = {
    "shop/rates.py": "import math\n\nRATES = {'tea': 20}  # per cent\nRATES['food'] = 5\nUNUSED = 1\n\n\n"
    "def _round(x):\n    return math.floor(x)\n",
    "shop/prices.py": "from . import rates\n\n\ndef _round(x):\n    return x\n\n\n# Not in the excerpt.\n"
    "def gross(net, kind):\n    return _round(net + rates._round(net * rates.RATES[kind] / 100))\n",
}


@pytest.fixture
def program():
    spans = [span for path, text in FILES.items() for span in statement_spans(path, text)]
    return Program(FILES, "gross", (), "shop.prices", tuple(span for span in spans if span[1:] != (4, 5)))


def changed(program, code):
    return {path: text for path, text in program.patched(code).files.items() if text != FILES[path]}


def test_a_program_of_one_file_is_its_own_code():
    program = Program.single("def solve(): ...\n").patched("not Python")
    assert (program.code, program.is_package) == ("not Python", False)


def test_the_code_shows_the_excerpt_under_its_paths(program):
    assert program.code.startswith("# shop/rates.py\nimport math\nRATES = {'tea': 20}  # per cent\n")
    assert "\n\n\n# shop/prices.py\nfrom . import rates\n\n\ndef _round(x):" in program.code
    assert "UNUSED" not in program.code
    assert program.patched(program.code) == program == Program.from_json(program.to_json())


@pytest.mark.parametrize(
    "path, old, new",
    [
        ("shop/rates.py", "math.floor", "math.ceil"),
        ("shop/rates.py", "RATES['food'] = 5\n", ""),
        ("shop/rates.py", "'tea': 20}", "\n    'tea': 21,\n}"),
        ("shop/prices.py", "    return x\n", "    x += 1\n    return x\n"),
    ],
)
def test_an_edit_changes_its_own_file_and_nothing_else(program, path, old, new):
    code = program.code.replace(old, new)
    assert changed(program, code) == {path: FILES[path].replace(old, new)}
    assert program.patched(code).code == code


def test_added_statements_go_to_the_file_that_uses_them(program):
    added = "import operator\ndef _same(x):\n    return operator.pos(x)\n"
    files = changed(program, added + program.code.replace("    return x\n", "    return _same(x)\n"))
    assert files == {"shop/prices.py": added + FILES["shop/prices.py"].replace("return x", "return _same(x)")}


def test_an_added_change_to_a_table_goes_beside_the_table(program):
    files = changed(program, program.code + "RATES['book'] = 0\n")
    assert files == {"shop/rates.py": FILES["shop/rates.py"] + "RATES['book'] = 0\n"}


def test_a_definition_that_a_patch_leaves_out_stays(program):
    assert changed(program, program.code.replace("import math\n", "")) == {}


def test_statements_that_share_a_line_are_one_span():
    assert [span[1:] for span in statement_spans("a.py", "a = 1; b = (\n2)\n@d\ndef f(): ...\n")] == [(0, 2), (2, 4)]
