"""Run real `scrapy crawl` processes, and read what they leave."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@dataclass
class Result:
    code: int
    log: str


class Crawler:
    """Upper-case keywords are settings, with the RIPPERONI_ prefix left out. Others are spider arguments."""

    def __init__(self, folder):
        self.cwd = folder
        self.task = folder / "output/t"
        self.environment = os.environ | {
            "SCRAPY_SETTINGS_MODULE": "ripperoni_scrapy.settings",
            "PYTHONPATH": os.pathsep.join((str(folder), str(ROOT))),
            "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": "",
        }

    def command(self, url=None, *flags, spider="site", scrapy=None, **options):
        options = {"task": "t", "WORKERS": 1} | ({"url": url} if url else {}) | options
        command = [sys.executable, "-m", "scrapy", "crawl", spider, *flags]
        for name, value in options.items():
            if value is not None:
                text = json.dumps(value) if isinstance(value, dict | list) else value
                command += ["-s", f"RIPPERONI_{name}={text}"] if name.isupper() else ["-a", f"{name}={text}"]
        for name, value in (scrapy or {}).items():
            command += ["-s", f"{name}={json.dumps(value) if isinstance(value, dict | list) else value}"]
        return command

    def start(self, *arguments, popen=None, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | (popen or {})
        return subprocess.Popen(
            self.command(*arguments, **options), cwd=self.cwd, env=self.environment, text=True, **pipes
        )

    def __call__(self, *arguments, expect=0, stdin="", **options):
        return self.wait(self.start(*arguments, **options), expect, stdin)

    def wait(self, process, expect=0, stdin=""):
        with process:
            try:
                log = process.communicate(stdin, timeout=180)[0]
            finally:
                process.kill()
        assert expect is None or process.returncode == expect, log
        return Result(process.returncode, log)

    def cli(self, *arguments, expect=0):
        """The `ripperoni` command."""
        command = [Path(sys.executable).with_name("ripperoni"), *map(str, arguments)]
        result = subprocess.run(
            command, cwd=self.cwd, env=self.environment, capture_output=True, text=True, timeout=180
        )
        assert result.returncode == expect, result.stderr
        return result

    def write(self, name, text):
        (self.cwd / name).write_text(text)

    def read(self, path):
        return (self.task / path).read_text("utf-8")

    def record(self, path):
        return json.loads(self.read(path))

    def lines(self, path):
        return [json.loads(line) for line in self.read(path).split("\n") if line]

    def manifest(self, site):
        return {entry["url"].removeprefix(site.url): entry for entry in self.lines("manifest.jsonl")}

    def outcomes(self, site):
        return {path: entry["outcome"] for path, entry in self.manifest(site).items()}

    def files(self, pattern="*.md"):
        paths = (path.relative_to(self.task).as_posix() for path in self.task.rglob(pattern) if path.is_file())
        return sorted(path for path in paths if not path.startswith(".ripperoni") and path != "manifest.jsonl")

    def contents(self):
        return {path: (self.task / path).read_bytes() for path in self.files("*")}

    def mtimes(self):
        return {path: (self.task / path).stat().st_mtime_ns for path in self.files("*")}
