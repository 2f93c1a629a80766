"""Milliseconds for a program's first fetch, imports included, and the mean of its later ones."""

import json
import statistics
import sys
import time
from urllib.request import urlopen


def fetch(url):
    if sys.argv[1] == "ripperoni":
        import ripperoni_scrapy

        return ripperoni_scrapy.fetch(url).markdown
    import trafilatura

    options = {"include_links": True, "include_images": True, "include_formatting": True}
    with urlopen(url) as response:
        return trafilatura.extract(response.read(), output_format="markdown", **options)


times = []
for url in sys.argv[2:]:
    started = time.perf_counter()
    assert fetch(url)
    times.append((time.perf_counter() - started) * 1000)
print(json.dumps([times[0], statistics.mean(times[1:])]))
