"""A mechanism with an `origin` is other people's code, so emit and verify keep it in the sandbox."""

import pytest
from fee_cases import MODEL, SPEC, edit, emit, errors, mine, verify

from authoring.errors import AuthoringError
from authoring.sandbox.choosing import SANDBOX_VARIABLE, available_sandbox

ORIGIN = "origin: {name: 'fees.py::fee', credit: A library}\nfaults:"


@pytest.fixture(params=["landlock", "bubblewrap"])
def harvested(mined_fee, request, monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, request.param)
    if available_sandbox() == "none":
        pytest.skip(f"{request.param} does not work on this machine")
    edit(mined_fee, SPEC, "faults:", ORIGIN)
    return mined_fee


def test_its_scripts_cannot_write_when_emitted(harvested, tmp_path, monkeypatch):
    trace = tmp_path / "trace"
    attempt = f"    try:\n        open({str(trace)!r}, 'w').close()\n    except OSError:\n        pass\n    return min("
    edit(harvested, MODEL, "    return min(", attempt)
    mine(harvested)
    trace.unlink(missing_ok=True)
    report = emit(harvested, frozen=True)
    assert (errors(report), len(report.new)) == ([], 10)
    assert verify(harvested).ok and not trace.exists()
    monkeypatch.setenv(SANDBOX_VARIABLE, "waived")
    assert emit(harvested, seed=2).ok and trace.exists()


def test_without_a_sandbox_it_is_neither_emitted_nor_verified(harvested, monkeypatch):
    assert emit(harvested).ok
    monkeypatch.setenv(SANDBOX_VARIABLE, "none")
    for command in (lambda: emit(harvested, seed=2), lambda: verify(harvested)):
        with pytest.raises(AuthoringError, match="there is no sandbox"):
            command()
