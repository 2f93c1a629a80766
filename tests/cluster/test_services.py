"""Redis and S3, as they may be set up."""

import pytest
from obstore.store import S3Store

from ripperoni_scrapy.cluster.connection import connect
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.store import bucket as buckets
from tests.processes import Server, free_port
from tests.server import Handler, Reply


def test_redis_cluster_is_refused_by_name(tmp_path):
    def command(port):
        cluster = ["--cluster-enabled", "yes", "--cluster-port", str(free_port())]
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), *cluster]

    with Server(command, tmp_path) as server, pytest.raises(SetupError, match="Redis Cluster"):
        connect(f"redis://127.0.0.1:{server.port}")


def test_either_protocol_works(site, crawl, redis_server):
    site.grow(6)
    assert "7 new" in crawl(site.url, REDIS_URL=f"{redis_server.url}?protocol=3").log
    assert "7 unchanged" in crawl(site.url, REDIS_URL=f"{redis_server.url}?protocol=2").log


def test_a_profile_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "work")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    with pytest.raises(SetupError, match="AWS_PROFILE"):
        buckets.BucketFolder("s3://pages/t")


def test_objects_have_a_content_type(crawl, bucket, monkeypatch):
    for name in ("AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, crawl.environment[name])
    store = S3Store("pages", client_options={"allow_http": True})
    for path, kind in {
        "a.md": "text/markdown; charset=utf-8",
        "a.json": "application/json",
        "a.png": "image/png",
    }.items():
        buckets.BucketFolder("s3://pages/t").write(path, b"")
        assert store.get(f"t/{path}").attributes["Content-Type"] == kind


@pytest.mark.parametrize("answer", [200, 400, 501], ids=["ignored", "refused", "not implemented"])
def test_a_store_without_conditional_writes_works(site, monkeypatch, answer):
    def put(handler):
        body = handler.rfile.read(int(handler.headers["Content-Length"]))
        status = answer if "If-None-Match" in handler.headers else 200
        if status == 200:
            site.pages[handler.path] = Reply(body, headers={"Last-Modified": handler.date_time_string()})
        handler.send_response(status)
        handler.send_header("ETag", '"1"')
        handler.send_header("Connection", "close")
        handler.end_headers()

    def head(handler):
        handler.send_response(200 if handler.path in site.pages else 404)
        for name, value in {"ETag": '"1"', "Last-Modified": handler.date_time_string(), "Content-Length": 0}.items():
            handler.send_header(name, value)
        handler.end_headers()

    monkeypatch.setattr(Handler, "do_PUT", put, raising=False)
    monkeypatch.setattr(Handler, "do_HEAD", head, raising=False)
    monkeypatch.setattr(buckets, "_RACE_SECONDS", 0)
    for name, value in {"ENDPOINT_URL": site.url, "ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    folder = buckets.BucketFolder("s3://pages/t")
    folder.create("id", b"first")
    folder.create("id", b"second")
    assert folder.read("id") == b"first"


def test_a_task_on_s3_is_read_searched_and_updated(site, crawl, bucket):
    site.grow(2)
    crawl(site.url, OUTPUT_DIR="s3://pages/mirror")
    task = "s3://pages/mirror/t"
    assert "p/1.md:1: Page 1" in crawl.cli("search", task, "1").stdout
    site.pages["/p/1"] = site.pages["/p/1"].replace("</main>", "<p>Rhubarb.</p></main>")
    crawl.cli("update", task)
    assert "+Rhubarb." in crawl.cli("changes", task, "--last", 1, "--diff").stdout
    assert "p/1.md:1: Page 1" in crawl.cli("search", task, "rhubarb").stdout
