PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
INSTALLED_DEV := $(VENV)/.installed-dev

# The tests and benchmarks start many processes, which should not each compile everything again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-world lint docs bench pins quick

run: $(INSTALLED)
	$(BIN)/replyproof run

test: lint
	$(BIN)/pytest -n auto --dist worksteal

# For another Python, with PYTHON and VENV set. It takes the latest releases, since the pins and some SDKs lag behind.
WORLD_CLIENTS := aiodns aiofiles aiohttp curl-cffi freezegun httpx2 loguru pytest-socket requests trio uvloop websocket-client

test-world: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable . $(WORLD_CLIENTS)
	$(BIN)/pytest -n auto --dist worksteal tests/world tests/clients

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Before Python 3.11.5 a group with a possessive quantifier can match too much. Use an atomic group.
	! grep -rnE --include='*.py' '(^|[^\\])\)([*+?]|\{[[:alnum:]_,{}]+\})\+' harness tui $(wildcard protocol)

docs: $(INSTALLED)
	$(BIN)/replyproof rules --markdown > docs/rules.md

# Chooses the scenarios of `replyproof run --quick` again, after the suite or the planted faults change.
quick: $(INSTALLED)
	$(BIN)/python -m replyproof.choose_quick

# OpenClaw's parser is measured too if `make install-real` has been run.
OPENCLAW ?= $(wildcard $(REAL)/openclaw-2026.9.6)

bench: $(INSTALLED_DEV)
	$(REAL_PATH) $(BIN)/python benchmarks/parser.py $(OPENCLAW)
	$(BIN)/python benchmarks/rendering.py
	$(BIN)/python benchmarks/harness.py
	$(BIN)/python benchmarks/clients.py
	$(BIN)/python benchmarks/explorer.py

# Writes the versions that are installed now. Upgrade them first, and run the tests after.
pins: $(INSTALLED_DEV)
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(INSTALLED_DEV): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $(INSTALLED) $@

include real.mk
