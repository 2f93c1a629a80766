PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: demo test test-cluster benchmark lint browser

demo: .venv/installed
	@$(BIN)/python demo/run.py $(if $(URL),"$(URL)")

test: lint browser
	$(BIN)/pytest -n 3 --ignore tests/cluster

test-cluster: .venv/installed-cluster
	@command -v redis-server >/dev/null || { $(APT) update && $(APT) install -y redis-server; }
	$(BIN)/pytest -n 2 tests/cluster

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Without a browser its tests are skipped, except in CI.
browser: .venv/installed-dev
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null \
		|| $(BIN)/playwright install chromium || true

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev,cluster]"
	@touch $@ .venv/installed

.venv/installed-cluster: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -e ".[test-cluster]"
	@touch $@
