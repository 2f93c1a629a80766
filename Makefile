PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
LIVE_PACKAGES := mediawiki wordpress wordpress-theme-twentytwentyone wordpress-theme-twentytwentythree \
	hugo mariadb-server php-cli php-intl php-mysql php-sqlite3
LOWEST_TOOLS := cmarkgfm psutil pydantic pytest pytest-xdist pyyaml
LOWEST_TESTS := tests/document tests/walk tests/store/test_store.py tests/runtime tests/browser/test_requests.py \
	tests/middlewares/test_standards.py tests/documents/test_readers.py tests/documents/test_pdf.py

.PHONY: demo test test-cluster test-live test-lowest benchmark lint browser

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

# The tests that need no crawl, and a few that do, on the oldest releases that pyproject.toml allows.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e .
	$(BIN)/uv pip install --quiet --python .venv/lowest $(LOWEST_TOOLS)
	.venv/lowest/bin/pytest -n 2 $(LOWEST_TESTS)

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
