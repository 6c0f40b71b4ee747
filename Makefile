PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint benchmarks

demo: $(VENV)/.runs
	$(BIN)/fuzzyglobal solve models/parabola.toml

test: $(VENV)/.develops
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(VENV)/.measures
	for name in chain polynomial formulations boxes incumbents trainers networks workers interfaces; \
	do $(BIN)/python -m benchmarks.$$name || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/.develops: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@ $(VENV)/.runs

$(VENV)/.measures: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[benchmarks,dask]"
	touch $@ $(VENV)/.runs
