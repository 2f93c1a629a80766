"""The applications that Debian does not package, which `make test-live` installs in a folder each."""

from contextlib import ExitStack, closing
from http.client import HTTPConnection

from tests.crawler import ROOT
from tests.live.proxy import RecordingProxy
from tests.processes import Server

INSTALLATIONS = ROOT / ".venv/live"


class InstalledApplication:
    """It is served behind a recording proxy while its `with` block lasts. A subclass gives the server's `command`."""

    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment
        self.server = Server(self.command, folder, environment)
        self.proxy = RecordingProxy(self.server.port)
        self.url = self.proxy.url

    def command(self, port):
        raise NotImplementedError

    def __enter__(self):
        with ExitStack() as starting:
            starting.enter_context(self.proxy)
            starting.enter_context(self.server)
            self._running = starting.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def request(self, path, method="GET", body=None, headers=None):
        """Return the status and the text of the answer. The request passes the proxy by, and so is not recorded."""
        with closing(HTTPConnection("127.0.0.1", self.server.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace")
