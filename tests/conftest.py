import os
import shutil
from pathlib import Path

import pytest

from tests.crawler import Crawler
from tests.server import Site
from tests.store.tasks import Task


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def crawl(tmp_path):
    return Crawler(tmp_path)


@pytest.fixture(scope="session")
def browser():
    on_path = any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (
        on_path
        or os.environ.get("CI")
        or any(Path.home().glob(".cache/ms-playwright/chromium*"))
        or any(Path.home().glob("Library/Caches/ms-playwright/chromium*"))
    ):
        pytest.skip("no browser is installed")


@pytest.fixture
def task(tmp_path):
    return Task(tmp_path / "task")
