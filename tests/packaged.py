"""A mechanism that lives in a package of several files, written as `harvest` would, but at once."""

from support import spec_text

from authoring.source.excerpts import excerpt
from authoring.source.program import Program
from authoring.spec.projects import Layout, Project
from authoring.spec.source_file import SourceFile

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\n',
    "src/shop/__init__.py": "from . import regional\n",
    "src/shop/rates.py": 'RATES = {"standard": 20}\n\n\ndef share(net: int, rate: int) -> int:\n'
    '    """Rounded down."""\n    return net * rate // 100  # in cents\n\n\ndef unused():\n    return 0\n',
    "src/shop/regional.py": 'from .rates import RATES\n\nRATES["food"] = 5\n',
    "src/shop/prices.py": "from __future__ import annotations\n\nfrom . import rates\n\n\n"
    "def gross(net: Cents, kind: str) -> Cents:\n"
    '    """Add 5% for food, and otherwise 20%."""\n'
    '    return net + rates.share(net, rates.RATES.get(kind, rates.RATES["standard"]))\n\n\n'
    "def less(net: Cents, rate: int) -> Cents:\n"
    '    """Take a share off."""\n'
    "    return net - rates.share(net, rate)\n",
    "tests/test_prices.py": "from shop.prices import gross\n\n\ndef test_it():\n    assert gross(100, 'food') == 105\n",
}
_SECOND_ARGUMENTS = {"gross": 'st.sampled_from(["food", "toys"])', "less": "st.integers(0, 100)"}
_FAULTS = {
    "rounding": (("rate // 100", "rate // 99"), ("rate // 100", "rate // 101")),
    "order": (("net * rate // 100", "net // 100 * rate"), ("net * rate // 100", "net // 10 * rate // 10")),
}


def add_package(project, entry="gross", extra=""):
    """The mechanism `gross` needs its whole package. A lifted copy of `less` does as the package does."""
    source = Project({path: text.encode() for path, text in SHOP.items()})
    layout, library = Layout(f"shop-{source.digest}", "", "src/"), source.library("src/")
    source.save(project.root / "mechanisms", layout.project)
    program = Program(library.files, entry, (), "shop.prices", excerpt(library.file("shop/prices.py"), entry))
    model = f"from hypothesis import strategies as st\nfrom shop.prices import {entry} as reference\n\n"
    model += f"inputs = st.tuples(st.integers(0, 5000), {_SECOND_ARGUMENTS[entry]})\n"
    project.write(f"mechanisms/{entry}/model.py", model)
    project.write(f"mechanisms/{entry}/mechanism.yaml", spec_text(_FAULTS, extra))
    project.write(f"mechanisms/{entry}/source.json", SourceFile("", {}, layout, program).text)
