PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
LIVE_PACKAGES := mediawiki wordpress wordpress-theme-twentytwentyone wordpress-theme-twentytwentythree \
	git hugo mariadb-server php-cli php-intl php-mysql php-sqlite3 python3-venv \
	chromium fonts-noto-core libreoffice-calc libreoffice-impress libreoffice-writer poppler-utils r-doc-pdf tesseract-ocr
LIVE := .venv/live
LIVE_PYTHON_APPS := $(LIVE)/machina/installed $(LIVE)/oscar/installed $(LIVE)/trac/installed
LIVE_GENERATORS := $(LIVE)/mdbook/installed $(LIVE)/vitepress/installed

.PHONY: demo test test-cluster test-live live-packages benchmark lint browser

demo: .venv/installed
	@$(BIN)/python demo/run.py $(if $(URL),"$(URL)")

test: lint browser
	$(BIN)/pytest -n 3 --ignore tests/cluster --ignore tests/live

test-cluster: .venv/installed-cluster
	@command -v redis-server >/dev/null || { $(APT) update && $(APT) install -y redis-server; }
	$(BIN)/pytest -n 2 tests/cluster

# The tests of a file share one site and its crawls, so they go to one worker.
test-live: .venv/installed-dev live-packages $(LIVE_PYTHON_APPS) $(LIVE)/gitea/installed $(LIVE_GENERATORS)
	$(BIN)/pytest -n 2 --dist loadfile tests/live

live-packages:
	@dpkg -s $(LIVE_PACKAGES) >/dev/null 2>&1 \
		|| { $(APT) update && $(APT) install -y --no-install-recommends $(LIVE_PACKAGES); }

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
	$(BIN)/python -m pip install --quiet -e ".[dev,cluster,mcp,semantic]"
	@touch $@ .venv/installed

.venv/installed-cluster: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -e ".[test-cluster]"
	@touch $@

# These applications run on Debian's Python, as they do not all support the one that this project needs.
$(LIVE_PYTHON_APPS): $(LIVE)/%/installed: tests/live/requirements/%.txt | live-packages
	/usr/bin/python3 -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet -r $<
	@touch $@

# Debian has no Gitea. Of its dependencies the tests need only Git, which Debian has.
$(LIVE)/gitea/installed: tests/live/requirements/gitea.txt
	@command -v micromamba >/dev/null \
		|| { echo "The live tests install Gitea with micromamba. Put it on PATH and try again." >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --quiet --yes --no-deps --override-channels -c conda-forge -p $(abspath $(@D)) -f $<
	@touch $@

$(LIVE)/mdbook/installed:
	rm -rf $(@D)
	micromamba create --quiet --yes --override-channels -c conda-forge -p $(abspath $(@D)) mdbook
	@touch $@

$(LIVE)/vitepress/installed:
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock vitepress
	@touch $@
