"""Trac with a Git repository, run by the Python of its own installation."""

import json
import os
from pathlib import Path

from tests.live.applications import run
from tests.live.installed import INSTALLATIONS, InstalledApplication

PROGRAMS = INSTALLATIONS / "trac/bin"
SEED_SCRIPT = Path(__file__).with_name("trac_seed.py")
LONG_AGO = "2020-03-01T00:00:00Z"


class Trac(InstalledApplication):
    def __init__(self, folder):
        # A home folder of its own keeps the user's Git configuration out.
        variables = {"HOME": str(folder), "GIT_AUTHOR_DATE": LONG_AGO, "GIT_COMMITTER_DATE": LONG_AGO}
        super().__init__(folder, os.environ | variables)
        self._project, self._repository = folder / "project", folder / "repository"
        self._passwords = folder / "passwords"
        self._passwords.touch()
        self._repository.mkdir()
        self._git("init", "--initial-branch=main")

    def command(self, port):
        # Without a password file, even an empty one, the link to log in leads to an error.
        login = f"--basic-auth=*,{self._passwords},orchard"
        return [PROGRAMS / "tracd", "--single-env", "--hostname=127.0.0.1", f"--port={port}", login, self._project]

    def _git(self, *arguments):
        identity = ("-c", "user.name=maintainer", "-c", "user.email=maintainer@example.com")
        return run("git", *identity, *arguments, cwd=self._repository, env=self.environment)

    def commit(self, name, text):
        (self._repository / name).write_text(text)
        self._git("add", name)
        self._git("commit", f"--message=Write {name}")

    def last_commit_of(self, name):
        return self._git("rev-list", "--max-count=1", "HEAD", "--", name).strip()

    def seed(self, content):
        """Create the project with this content. It has to exist before the server starts."""
        command = (PROGRAMS / "python", "-P", SEED_SCRIPT, self._project, self._repository / ".git")
        run(*command, input=json.dumps(content), env=self.environment)
