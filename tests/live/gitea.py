"""Gitea with one repository, which is filled through its API."""

import getpass
import json
import os
from base64 import b64encode
from pathlib import Path
from string import Template

from tests.live.applications import run
from tests.live.installed import INSTALLATIONS, InstalledApplication

CONFIGURATION = Template(Path(__file__).with_name("gitea.ini").read_text())
OWNER, NAME = "maintainer", "press"
REPOSITORY = f"/{OWNER}/{NAME}"


class Gitea(InstalledApplication):
    def __init__(self, folder):
        # Gitea writes a Git configuration and SSH keys into the home folder.
        super().__init__(folder, os.environ | {"HOME": str(folder)})
        configuration = folder / "app.ini"
        values = {"user": getpass.getuser(), "folder": folder, "port": self.server.port, "url": self.url}
        configuration.write_text(CONFIGURATION.substitute(values))
        self._program = (INSTALLATIONS / "gitea/bin/gitea", "--config", configuration)
        self._administer("migrate")
        account = (f"--username={OWNER}", f"--email={OWNER}@example.com", "--must-change-password=false")
        self._administer("admin", "user", "create", *account, "--random-password")
        token = self._administer("admin", "user", "generate-access-token", f"--username={OWNER}", "--raw")
        self._token = token.split()[-1]

    def command(self, port):
        return [*self._program, "web"]

    def _administer(self, *arguments):
        return run(*self._program, *arguments, cwd=self.folder, env=self.environment)

    def _send(self, method, path, body, content_type):
        headers = {"Authorization": f"token {self._token}", "Content-Type": content_type}
        status, answer = self.request(f"/api/v1{path}", method, body, headers)
        assert status in (200, 201), answer
        return json.loads(answer)

    def create_repository(self):
        self._send("POST", "/user/repos", json.dumps({"name": NAME, "default_branch": "main"}), "application/json")

    def api(self, method, path, **fields):
        """Call the repository's API, and return the answer."""
        return self._send(method, f"/repos{REPOSITORY}/{path}", json.dumps(fields), "application/json")

    def attach(self, path, name, text):
        """Upload a text file to the issue or release at this path of the API, and return the attachment."""
        disposition = f'Content-Disposition: form-data; name="attachment"; filename="{name}"'
        body = "\r\n".join(["--boundary", disposition, "", text, "--boundary--", ""])
        return self._send("POST", f"/repos{REPOSITORY}/{path}/assets", body, "multipart/form-data; boundary=boundary")


def encoded(text):
    """Return the text in the form in which the API takes the content of files and wiki pages."""
    return b64encode(text.encode()).decode()
