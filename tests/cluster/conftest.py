"""Real servers, on loopback: Redis, an S3-compatible store and Scrapyd."""

import sys
import urllib.request
from pathlib import Path

import pytest

from tests.processes import Server

BIN = Path(sys.executable).parent


@pytest.fixture
def redis_server(tmp_path_factory):
    def command(port):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--appendonly", "yes"]

    with Server(command, tmp_path_factory.mktemp("redis")) as server:
        server.url = f"redis://127.0.0.1:{server.port}"
        yield server


@pytest.fixture
def bucket(crawl):
    """Points `crawl` at an empty bucket, and gives a function that reads all of it."""
    from obstore.store import S3Store

    with Server(lambda port: [BIN / "moto_server", "-H", "127.0.0.1", "-p", str(port)], crawl.cwd) as server:
        endpoint = f"http://127.0.0.1:{server.port}"
        urllib.request.urlopen(urllib.request.Request(f"{endpoint}/pages", method="PUT")).close()
        login = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
        crawl.environment |= login | {"XDG_STATE_HOME": str(crawl.cwd / "state")}
        store = S3Store("pages", prefix="mirror/t", config=login, client_options={"allow_http": True})
        yield lambda: {entry["path"]: bytes(store.get(entry["path"]).bytes()) for entry in store.list().collect()}
