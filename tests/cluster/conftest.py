"""Real servers, on loopback: Redis, an S3-compatible store and Scrapyd."""

import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.crawling import wait_for

BIN = Path(sys.executable).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, command, folder, environment=None):
        self.port = free_port()
        self._launch = lambda: subprocess.Popen(
            command(self.port), cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def start(self):
        self.process = self._launch()
        wait_for(self._is_listening)
        return self

    def stop(self, *_):
        self.process.terminate()
        self.process.wait()

    __enter__, __exit__ = start, stop

    def _is_listening(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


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
