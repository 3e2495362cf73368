PYTHON ?= python3
VENV ?= .venv

.PHONY: run test test-postgres lint

run: $(VENV)/.installed
	$(VENV)/bin/finsieve

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest

# The database tests again, on the server that FINSIEVE_TEST_POSTGRES names.
test-postgres: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest --postgres tests/db

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

$(VENV)/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet -r requirements.txt -e .
	touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(VENV)/bin/python -m pip install --quiet -r requirements-dev.txt
	touch $@
