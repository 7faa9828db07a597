# Each target sets up its own virtual environment first. It needs only Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: audit test test-slow test-lowest lint figures bench

audit: $(VENV)/has-gym
	$(BIN)/mormax audit $(ARGS)

test: $(VENV)/has-test
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

# The long checks, which `make test` leaves out.
test-slow: $(VENV)/has-test
	$(BIN)/pytest -n auto -m slow $(ARGS)

# `make test`, with the lowest version of each package that pyproject.toml allows.
test-lowest:
	mkdir -p $(VENV)-lowest
	grep -oE '[a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > $(VENV)-lowest/pins.txt
	$(MAKE) test VENV=$(VENV)-lowest PINS="--constraint $(VENV)-lowest/pins.txt"

lint: $(VENV)/has-test $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Of the claims, it draws those whose ids are in the headings of figures/README.md.
figures: $(VENV)/has-gym
	$(BIN)/mormax figures $$(sed -n 's/^## .*`\(.*\)`.*/--only \1/p' figures/README.md) $(ARGS)

bench: $(VENV)/has-bench
	for script in benchmarks/[a-z]*.py; do $(BIN)/python $$script || missed=1; done; exit $${missed:-0}

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PINS) --editable ".[$*]"
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
