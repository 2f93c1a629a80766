"""A django-machina forum or a django-oscar shop, run by the Python of its own installation."""

import json
import os
import secrets
from pathlib import Path

from tests.live.applications import run
from tests.live.installed import INSTALLATIONS, InstalledApplication

PROJECTS = Path(__file__).parent / "django_projects"


class DjangoSite(InstalledApplication):
    def __init__(self, folder, project):
        self._project = project
        self._python = INSTALLATIONS / project / "bin/python"
        variables = {
            "PYTHONPATH": str(PROJECTS),
            "DJANGO_SETTINGS_MODULE": f"{project}_site.settings",
            "SITE_FOLDER": str(folder),
            "SITE_SECRET": secrets.token_hex(),
        }
        super().__init__(folder, os.environ | variables)

    def command(self, port):
        return [self._python, "-m", "django", "runserver", "--noreload", "--insecure", f"127.0.0.1:{port}"]

    def seed(self, content):
        """Create the database with this content, and return what the project's seed script reports."""
        command = (self._python, "-m", f"{self._project}_site.seed")
        return json.loads(run(*command, input=json.dumps(content), cwd=self.folder, env=self.environment))
