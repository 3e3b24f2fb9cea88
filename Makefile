PYTHON ?= python3
BIN := .venv/bin
# Modules are compiled when they are first imported, which is far less work than compiling all on install.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: notes demo test test-slow test-all lint

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[test,lint]"
	touch $@

# The first check refutes an axiom, so its exit status must be 1.
demo: .venv/installed
	$(BIN)/axiomatics check relative-margin --axiom consistency --n 3; test $$? -eq 1
	$(BIN)/axiomatics check relative-margin-own

test: .venv/installed
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: .venv/installed
	$(BIN)/pytest -n 2 -m slow

test-all: .venv/installed
	$(BIN)/pytest -n 2

notes: .venv/installed
	cd docs/notes && for note in *.md; do ../../$(BIN)/axiomatics note $$note -o built/$$note || exit; done

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
