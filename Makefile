PYTHON ?= python3
BIN := .venv/bin
INSTALLER ?= $(BIN)/python -m pip install --disable-pip-version-check --no-compile
INSTALL := $(INSTALLER) --quiet --constraint constraints.txt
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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/test-ready: pyproject.toml constraints.txt requirements-dev.txt | $(BIN)/python
	$(INSTALL) --editable '.[cluster,inspect,parquet]' --requirement requirements-dev.txt
	touch $@ .venv/run-ready
