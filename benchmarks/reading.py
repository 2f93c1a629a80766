"""Reading a mirror."""

import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import ripperoni, seconds
from benchmarks.sites import WORDS, serve
from ripperoni_scrapy import Mirror


def time_searches(task):
    mirror, generator = Mirror(task), random.Random(1)
    started = time.perf_counter()
    mirror.search("first")
    print(f"  the index took {time.perf_counter() - started:.1f} s to build")
    kinds = {
        "one word": lambda: generator.choice(WORDS),
        "three words": lambda: " ".join(generator.sample(WORDS, 3)),
        "a question": lambda: "How do I {} the {} with a {}?".format(*generator.sample(WORDS, 3)),
        "a word that is on every page": lambda: "and",
    }
    for kind, make_query in kinds.items():
        times = []
        for _ in range(40):
            query, started = make_query(), time.perf_counter()
            assert mirror.search(query)
            times.append((time.perf_counter() - started) * 1000)
        print(f"  search for {kind}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


def search(_):
    """Searches of 10,000 pages. `scale` does the same for 100,000."""
    with serve(pages=10_000) as (url,), tempfile.TemporaryDirectory() as out:
        seconds(ripperoni(url, out))
        time_searches(next(Path(out).iterdir()))


def meaning(_):
    """Embedding 1,000 pages, and searches of them by words and meaning."""
    with serve(pages=1000) as (url,), tempfile.TemporaryDirectory() as out:
        seconds(ripperoni(url, out))
        task = next(Path(out).iterdir())
        started = time.perf_counter()
        count = Mirror(task).embed()
        print(f"  embedding took {(time.perf_counter() - started) / count * 1000:.0f} ms a chunk")
        time_searches(task)
        print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
