PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
LIVE_PACKAGES := mediawiki wordpress wordpress-theme-twentytwentyone wordpress-theme-twentytwentythree \
	hugo mariadb-server php-cli php-intl php-mysql php-sqlite3

.PHONY: demo test test-cluster test-live benchmark lint browser

demo: .venv/installed
	@$(BIN)/python demo/run.py $(if $(URL),"$(URL)")

test: lint browser
	$(BIN)/pytest -n 3 --ignore tests/cluster --ignore tests/live

test-cluster: .venv/installed-cluster
	@command -v redis-server >/dev/null || { $(APT) update && $(APT) install -y redis-server; }
	$(BIN)/pytest -n 2 tests/cluster

test-live: .venv/installed-dev
	@dpkg -s $(LIVE_PACKAGES) >/dev/null 2>&1 \
		|| { $(APT) update && $(APT) install -y --no-install-recommends $(LIVE_PACKAGES); }
	$(BIN)/pytest -n 2 tests/live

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
	$(BIN)/python -m pip install --quiet -e ".[dev,cluster,mcp]"
	@touch $@ .venv/installed

.venv/installed-cluster: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -e ".[test-cluster]"
	@touch $@
