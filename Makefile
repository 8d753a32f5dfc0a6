PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/requirements.installed
	$(BIN)/python -m forecast app

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest -n 2 --dist worksteal

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/%.installed: %.txt requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r $<
	touch $@
