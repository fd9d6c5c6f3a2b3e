import pytest
from identify.vendor.licenses import LICENSES

from authoring.licensing.attribution import attribution, name_license, stated_license
from authoring.licensing.expressions import is_open
from authoring.licensing.texts import standard_texts

TEXTS = dict(LICENSES)
MIT = TEXTS["MIT"].replace("[year] [fullname]", "2020 Some Body")
GPL, LGPL = TEXTS["GPL-3.0"], TEXTS["LGPL-3.0"]
GNU_HEADER = """# Copyright (C) 2015 Another Project
# This program is free software: you can redistribute it and/or modify it under the terms of the GNU General
# Public License as published by the Free Software Foundation, either version 2 of the License, or (at your
# option) any later version.
"""
APACHE_NOTICE = "Licensed under the" + TEXTS["Apache-2.0"].rpartition("Licensed under the")[2]
LONG = "MIT AND GPL-3.0-or-later AND BSD-3-Clause AND Apache-2.0 AND Zlib"
FILE = "src/pkg/sub/fees.py"


def found(root, files, *paths, stated=None):
    for name, text in ({"src/pkg/__init__.py": "", FILE: "x = 1\n"} | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return attribution([root / path for path in (FILE, *paths)], root, stated)


def project(license):
    return {"pyproject.toml": f"[project]\nlicense = {license}"}


@pytest.mark.parametrize(
    ("files", "license"),
    [
        ({}, "unknown"),
        ({"LICENSE": MIT}, "MIT"),
        ({"LICENSE.txt": MIT.replace("\n", "\r\n").replace("Body", "B\xf6dy").encode("latin-1")}, "MIT"),
        ({"LICENSE": "MIT License\n\nCopyright (c) 2020 Some Body"}, "MIT"),
        ({"LICENSE": TEXTS["BSD-2-Clause"]}, "BSD-2-Clause"),
        ({"LICENSE": TEXTS["BSD-3-Clause"]}, "BSD-3-Clause"),
        ({"LICENSE": TEXTS["AGPL-3.0"]}, "AGPL-3.0-only"),
        ({"LICENSE": "All rights reserved."}, "unknown"),
        ({"LICENSE": MIT + "It is not for commercial use."}, "unknown"),
        ({"LICENSE": MIT + "The parser is under the GPL."}, "unknown"),
        ({"LICENSE": GPL + "One script has these terms:\n" + MIT}, "GPL-3.0-only AND MIT"),
        ({"LICENSE": APACHE_NOTICE + "Older code has these terms:\n" + MIT}, "Apache-2.0 AND MIT"),
        ({"LICENSE-MIT": MIT, "COPYING": GPL}, "GPL-3.0-only AND MIT"),
        ({"COPYING": GPL, "COPYING.LESSER": LGPL}, "LGPL-3.0-only"),
        ({"LICENSE": MIT, **project(repr(LONG))}, LONG),
        ({"LICENSE": MIT, **project("{text = 'GPLv3'}")}, "unknown"),
        ({"COPYING": GPL, "setup.py": "setup(license='MIT')"}, "unknown"),
        ({"COPYING": GPL, "setup.py": "setup(license='GPLv3+')"}, "GPL-3.0-or-later"),
        (project("{text = 'Apache License, Version 2'}"), "Apache-2.0"),
        (project("{text = 'BSD'}"), "unknown"),
        ({"PKG-INFO": "Name: pkg\nLicense-Expression: mit or isc\n", "COPYING": GPL}, "MIT OR ISC"),
        ({"LICENSE": MIT, "src/pkg/sub/COPYING": GPL}, "GPL-3.0-only"),
        ({"LICENSE": MIT, "src/pkg/LICENSE": "Ask us first."}, "unknown"),
        ({"LICENSE": MIT, "src/pkg/other/COPYING": GPL}, "MIT"),
        ({"LICENSE": MIT, FILE: GNU_HEADER}, "GPL-2.0-or-later"),
        ({"LICENSE": MIT, FILE: '"""Fees.\n\n:license: GPLv3\n"""'}, "GPL-3.0-only"),
        ({"LICENSE": MIT, FILE: "__license__ = 'GPL'\n"}, "unknown"),
        ({"LICENSE": MIT, FILE: "x = 1\n# This part comes from a GPL program.\n"}, "unknown"),
        ({"LICENSE": MIT, FILE: "# Licensed under the Acme Source License.\n"}, "unknown"),
        ({"LICENSE": MIT, FILE: "# SPDX-License-Identifier: GPL-2.0+\n"}, "GPL-2.0-or-later"),
        ({"COPYING": GPL, FILE: "# Based on a recipe under the MIT license.\n"}, "unknown"),
        ({"COPYING": GPL, FILE: '"""From a course at MIT."""'}, "GPL-3.0-only"),
        ({"LICENSE": TEXTS["BSD-3-Clause"], FILE: "# Under the BSD License; see LICENSE.\n"}, "BSD-3-Clause"),
    ],
)
def test_the_nearest_statement_governs_and_doubt_is_unknown(tmp_path, files, license):
    assert found(tmp_path, files).license == license


def test_the_notice_is_that_of_the_governing_licence(tmp_path):
    own = found(tmp_path, {"LICENSE": MIT, "NOTICE": "With thanks."})
    assert own.credit == "pkg. Copyright (c) 2020 Some Body" and own.notice == f"{MIT.strip()}\n\nWith thanks.\n"
    borrowed = found(tmp_path / "other", {"LICENSE": MIT, FILE: GNU_HEADER})
    assert (borrowed.credit, borrowed.notice) == ("pkg. Copyright (C) 2015 Another Project", GNU_HEADER)


def test_a_helper_from_another_file_brings_its_licence(tmp_path):
    files = {"LICENSE": MIT, "src/pkg/helper.py": GNU_HEADER}
    assert found(tmp_path, files, "src/pkg/helper.py").license == "MIT AND GPL-2.0-or-later"


def test_the_files_that_a_package_imports_have_their_licence_apart(tmp_path):
    found(tmp_path, {"LICENSE": MIT, "src/pkg/vendored.py": GNU_HEADER})
    own = attribution([tmp_path / FILE], tmp_path, None, sorted(tmp_path.rglob("*.py")))
    assert (own.license, own.imports_license) == ("MIT", "GPL-2.0-or-later") and "Another Project" in own.notice


def test_a_licence_above_the_source_is_not_taken_for_its_own(tmp_path):
    (tmp_path / "LICENSE").write_text(MIT)
    assert found(tmp_path / "downloads", {}).license == "unknown"


def test_an_installed_package_has_the_licence_of_its_own_distribution(tmp_path):
    for name, text in (("one", MIT), ("two", GPL)):
        info = tmp_path / f"site-packages/{name}-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\n")
        (info / "LICENSE").write_text(text)
        (info / "RECORD").write_text(f"{name}.py,,\n{info.name}/LICENSE,,\n")
        (info.parent / f"{name}.py").write_text("")
    paths = sorted(tmp_path.glob("site-packages/*.py"))
    assert [attribution([path], path).license for path in paths] == ["MIT", "GPL-3.0-only"]


def test_a_stated_licence_stands_for_the_project_s_and_not_for_a_file_s_own(tmp_path):
    assert found(tmp_path, {"LICENSE": MIT}, stated="apache 2").license == "Apache-2.0"
    assert found(tmp_path / "other", {FILE: GNU_HEADER}, stated="MIT").license == "GPL-2.0-or-later"


def test_only_an_unknown_licence_is_named_later(tmp_path):
    spec = tmp_path / "mechanism.yaml"
    spec.write_text("title: A\nlicense: unknown\n")
    assert name_license(spec, "Ours: ask") and not name_license(spec, "MIT")
    assert spec.read_text() == 'title: A\nlicense: "Ours: ask"\n'


def test_which_licences_are_open():
    names = ["mit", "CC-BY-4.0", "PSF-2.0", "MIT AND GPL-3.0+", "CC-BY-NC-4.0", "MIT AND LicenseRef-x", "Ours", None]
    assert [is_open(stated_license(name)) for name in names] == [True] * 4 + [False] * 4


def test_the_texts_that_a_licence_still_needs():
    assert list(standard_texts("MIT AND LGPL-3.0-or-later", MIT)) == ["LGPL-3.0-only", "GPL-3.0-only"]
    assert "[fullname]" not in standard_texts("MIT")["MIT"] and standard_texts("Ours") == {"Ours": ""}
