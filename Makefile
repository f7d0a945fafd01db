# Each target first sets up what it needs in .venv. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify test lint bench

verify: .venv/installed
	$(BIN)/verify check
	$(BIN)/verify report --html

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd examples && ../$(BIN)/mypy --strict --explicit-package-bases models properties
	$(BIN)/lint-imports --no-logo

bench: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt open-spiel
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,cluster]'
	touch $@
