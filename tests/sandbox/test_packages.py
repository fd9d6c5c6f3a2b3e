"""A package runs from its files' texts, with its requirements and nothing else."""

import subprocess
import sys

import pytest
from support import REPOSITORY
from wheels import index_with

from authoring.errors import AuthoringError
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.environments import environment, resolve
from authoring.sandbox.programs import call_each
from authoring.source.program import Program

SHOP = {
    "shop/__init__.py": "from . import regional\nprint('loaded')",
    "shop/rates.py": "RATES = {'tea': 20}\ndef rate(kind):\n    from .text.words import plain\n"
    "    return RATES[plain(kind)]",
    "shop/regional.py": "from shop.rates import RATES\nRATES['food'] = 5",
    "shop/text/words.py": "plain = str.lower",
}


def results(program, *inputs):
    found = call_each(program, inputs, sandbox=chosen_sandbox(True))
    return found.problem or found.values


def with_body(code, files=(), **options):
    return Program({"shop/__init__.py": code, **dict(files)}, "f", module="shop", **options)


def test_a_package_is_imported_whole():
    assert results(Program(SHOP, "rate", module="shop.rates"), '["FOOD"]', '["x"]') == [5, "raised KeyError"]


def test_a_solution_sees_the_package_and_its_modules_names():
    code = "from __future__ import annotations\nfrom . import rates\ndef solve(k):\n    return rate(k) + rates.rate(k)"
    assert results(Program(SHOP, "rate", module="shop.rates").with_solution(code), '["tea"]') == [40]


@pytest.mark.parametrize(
    "reading",
    [
        "open(os.path.join(os.path.dirname(__file__), 'v.txt')).read()",
        "(pathlib.Path(__file__).parent / 'v.txt').read_text()",
        "pkgutil.get_data(__name__, 'v.txt').decode()",
        "resources.files(__name__).joinpath('v.txt').read_text()",
        "metadata.version('Shop')",
    ],
)
def test_a_package_reads_its_own_data(reading):
    code = f"import os, pathlib, pkgutil\nfrom importlib import metadata, resources\nV = {reading}\nf = lambda: V"
    data = {"shop/v.txt": "1.5", "shop-1.5.dist-info/METADATA": "Name: shop\nVersion: 1.5\n"}
    assert results(with_body(code, data), "[]") == ["1.5"]


def test_only_a_lenient_package_passes_over_what_fails():
    code = "import black\nf = lambda: 1"
    assert "No module named 'black'" in results(with_body(code), "[]")
    assert results(with_body(code, lenient=True), "[]") == [1]


def test_a_package_hides_the_standard_librarys_module_of_its_name():
    program = Program({"json/__init__.py": "def f():\n    import json.decoder"}, "f", module="json")
    assert results(program, "[]") == ["raised ModuleNotFoundError"]


def test_our_own_dependencies_still_load_beside_a_package_of_their_name():
    script = """
import sys
from authoring.sandbox.packages import JobPackage
from authoring.source.formatting import formatted
from authoring.source.program import Program

files = {"packaging/__init__.py": "def f():\\n    from packaging.version import MINE\\n    return MINE"}
names = JobPackage(Program(files | {"packaging/version.py": "MINE = 7"}, "f", module="packaging")).load_entry()
print(formatted("x = ( 1 )").strip(), names["f"](), "black" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY, text=True)
    assert output == "x = 1 7 True\n"


def test_requirements_are_locked_installed_once_and_seen_only_by_their_program(tmp_path, monkeypatch):
    packages = {"rounding": ("from digits import TWO", ["digits"]), "digits": ("TWO = 2", [])}
    for name, value in index_with(tmp_path, packages).items():
        monkeypatch.setenv(name, value)
    pins = resolve(["rounding>=1"])
    assert pins == ("digits==1.0", "rounding==1.0")
    code = "from rounding import TWO\nf = lambda: TWO"
    assert results(with_body(code, requirements=pins), "[]") == [2]
    assert "No module named 'rounding'" in results(with_body(code), "[]")

    monkeypatch.delenv("UV_FIND_LINKS")
    assert (environment(pins) / "digits.py").is_file()
    with pytest.raises(AuthoringError, match="could not install absent==1"):
        environment(["absent==1"])


def test_a_requirement_that_is_no_pin_is_refused():
    with pytest.raises(AuthoringError, match="not pinned"):
        environment(["--editable ."])
