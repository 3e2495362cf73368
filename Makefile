PYTHON ?= python3
VENV ?= .venv
# A file's tests stay together, since some share a server or a cluster.
PYTEST = OMP_NUM_THREADS=1 $(VENV)/bin/python -m pytest \
	--numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-postgres lint

run: $(VENV)/.installed
	$(VENV)/bin/finsieve

test: $(VENV)/.installed-dev
	$(PYTEST)

# The database tests again, on the server that FINSIEVE_TEST_POSTGRES names.
test-postgres: $(VENV)/.installed-dev
	$(PYTEST) --postgres tests/db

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
