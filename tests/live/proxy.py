"""A loopback proxy that records what a crawl asks of an application."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

FRAMING_HEADERS = ("connection", "content-length", "transfer-encoding")


class Request(NamedTuple):
    method: str
    path: str


class RecordingProxy(ThreadingHTTPServer):
    """It records a request before it answers, so the record is whole when a crawl ends. A server's log may lag."""

    request_queue_size = 64

    def __init__(self, application_port):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.application_port = application_port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def take_requests(self):
        """Return the requests since the last call."""
        requests, self.requests = self.requests, []
        return requests


class _Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        self.server.requests.append(Request(self.command, unquote(self.path)))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection("127.0.0.1", self.server.application_port, timeout=60)) as application:
            # The Host header goes along, so the links that the application writes lead back to the proxy.
            application.request(self.command, self.path, body, dict(self.headers))
            response = application.getresponse()
            content = response.read()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in FRAMING_HEADERS:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_POST = forward  # noqa: N815
