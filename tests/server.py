"""A loopback web server whose pages and faults a test sets up, and whose requests it can read."""

import hashlib
import ipaddress
import ssl
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def page(title, *links, body=""):
    anchors = " ".join(f'<a href="{link}">link</a>' for link in links)
    text = f"<p>This page is about {title}, and it says enough to count as a paragraph of real content.</p>"
    main = f"<main><h1>{title}</h1>{text}{body}</main>"
    return f"<html><head><title>{title}</title></head><body><nav>{anchors}</nav>{main}</body></html>"


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"
    delay: float = 0


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


@dataclass
class Hit:
    path: str
    headers: dict
    time: float
    status: int = 0
    sent: int = 0
    body: bytes = b""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        hit = Hit(self.path, {name.lower(): value for name, value in self.headers.items()}, time.monotonic())
        hit.body = self.rfile.read(int(hit.headers.get("content-length", 0)))
        site.hits.append(hit)
        reply = site.pages.get(self.path, site.fallback)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply(hit) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply) if reply is not None else Reply(status=404)
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers, hit.status = {"Content-Type": reply.type} | reply.headers, reply.status
        if site.validators and reply.status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if hit.headers.get("if-none-match") == headers["ETag"]:
                hit.status, body = 304, b""
        self.send_response(hit.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for start in range(0, len(body), 65536):
                hit.sent += self.wfile.write(body[start : start + 65536])

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a Reply, a function of the Hit, or a list of these to give in turn."""

    request_queue_size = 128
    tls = None

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.pages, self.fallback, self.hits, self.validators = {}, None, [], True
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def use_tls(self, folder):
        """With a self-signed certificate."""
        key = ec.generate_private_key(ec.SECP256R1())
        name, now = x509.Name.from_rfc4514_string("CN=localhost"), datetime.now(UTC)
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
        address = x509.IPAddress(ipaddress.ip_address(self.server_address[0]))
        builder = builder.add_extension(x509.SubjectAlternativeName([address]), critical=False)
        pem = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
        (path := folder / "site.pem").write_bytes(
            pem + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        )
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(path)
        self.url = self.url.replace("http", "https")

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address

    def work_with(self, workers, seconds, refusal=None):
        """Make each page take one of so many workers. Return a list of how many requests each page finds there.

        With all workers busy, a request waits its turn, or gets the status `refusal`.
        """
        free_workers, present, crowds = threading.Semaphore(workers), [], []

        def serve(hit, reply):
            if refusal and len(present) >= workers:
                return Reply(status=refusal)
            present.append(hit)
            crowds.append(len(present))
            with free_workers:
                time.sleep(seconds)
            present.pop()
            return reply

        self.pages = {path: partial(serve, reply=reply) for path, reply in self.pages.items()}
        return crowds

    def hits_on(self, path):
        return [hit for hit in self.hits if hit.path == path]

    def page_hits(self):
        return [hit for hit in self.hits if "sitemap" not in hit.path and hit.path not in ("/robots.txt", "/llms.txt")]

    def grow(self, count):
        """A tree of pages, /p/0 to /p/<count - 1>, below the start page."""
        self.pages["/"] = page("Home", "/p/0")
        for number in range(count):
            children = [f"/p/{child}" for child in range(4 * number + 1, min(4 * number + 5, count))]
            self.pages[f"/p/{number}"] = page(f"Page {number}", *children, "/")
