"""Run the product and its peers, and print how they compare."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks/peers"
MANUAL = "/usr/share/doc/python3.11/html"


@cache
def peer_program(name="python"):
    """From the peers' own environment, which is made on first use."""
    environment = ROOT / ".venv-peers"
    if not (environment / "installed").exists():
        subprocess.check_call([sys.executable, "-m", "venv", environment])
        subprocess.check_call([environment / "bin/pip", "install", "--quiet", "-r", PEERS / "requirements.txt"])
        (environment / "installed").touch()
    return str(environment / "bin" / name)


@cache
def crawl4ai_python():
    """Crawl4AI needs a library that has no build for this project's Python, so it runs on Debian's."""
    environment = ROOT / ".venv-peers/crawl4ai"
    if not (environment / "installed").exists():
        subprocess.check_call(["/usr/bin/python3", "-m", "venv", environment])
        subprocess.check_call([environment / "bin/pip", "install", "--quiet", "crawl4ai"])
        (environment / "installed").touch()
    return str(environment / "bin/python")


def ripperoni(url, out, *, spider="site", **settings):
    command = [sys.executable, "-m", "scrapy", "crawl", spider, "-a", f"{'url' if spider == 'site' else 'urls'}={url}"]
    for name, value in (settings | {"OUTPUT_DIR": out}).items():
        command += ["-s", f"RIPPERONI_{name}={value}"]
    return command


def peer_spider(name, url, out):
    return [peer_program(), PEERS / "spiders.py", name, url, out]


def seconds(command):
    started = time.perf_counter()
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{command} failed:\n{finished.stderr[-2000:]}")
    return time.perf_counter() - started


def race(commands, rounds=5):
    """Median wall time, start-up included, and pages written. Each command is a function of a fresh output folder."""
    times, pages = {name: [] for name in commands}, {}
    for _ in range(rounds):
        for name, command in commands.items():
            if sum(times[name]) < 25:  # a slow peer runs once
                with tempfile.TemporaryDirectory() as out:
                    times[name].append(seconds(command(out)))
                    pages[name] = len(list(Path(out).rglob("*.md")))
    print("  pages written:", ", ".join(f"{name} {count}" for name, count in pages.items() if count))
    return {name: statistics.median(taken) for name, taken in times.items()}


def watch(command):
    """Run it. Gives the MB (PSS) that it and its children use over time, and how many of them outlive it."""
    samples, family = [], set()
    with psutil.Popen(command, cwd=ROOT) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                members = [process, *process.children(recursive=True)]
                family.update(members)
                samples.append(sum(member.memory_full_info().pss for member in members) >> 20)
            time.sleep(1)
    time.sleep(1)
    return samples, sum(member.is_running() and member.status() != "zombie" for member in family)


def report(work, ours, peer, theirs, unit="s"):
    verdict = f"{theirs / ours:.2f}x as fast" if ours < theirs else f"{ours / theirs:.2f}x its time"
    print(f"{work}: {ours:.2f} {unit} | {peer}: {theirs:.2f} {unit} | {verdict}", flush=True)
