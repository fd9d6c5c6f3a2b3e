PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt
# Modules are compiled when first used, and must be cached: the tests start hundreds of processes.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint
run: .venv/run-ready
	$(BIN)/fm-author new autotile-mask
	$(BIN)/fm-author mine-fixtures
	$(BIN)/fm-author emit --seed 1
	$(BIN)/fm-author verify

test: lint
	$(BIN)/pytest --quiet --numprocesses auto --dist loadfile

lint: .venv/test-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check --quiet
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/run-ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/test-ready: .venv/run-ready requirements-dev.txt
	$(PIP) --editable '.[cluster,inspect,parquet]' --requirement requirements-dev.txt
	touch $@
