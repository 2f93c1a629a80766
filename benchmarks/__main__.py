import argparse

from benchmarks import browser, crawls, documents, pages, reading, robustness, scale

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        crawls.manual,
        crawls.floor,
        crawls.start,
        crawls.latency,
        crawls.load,
        crawls.quick,
        pages.api,
        pages.command,
        pages.fetch,
        documents.documents,
        reading.search,
        reading.meaning,
        scale.capture,
        scale.scale,
        scale.cluster,
        browser.browser,
        browser.soak,
        robustness.growth,
        robustness.fuzz,
        documents.readers,
    )
}

listing = "\n".join(f"  {name:10}{benchmark.__doc__}" for name, benchmark in BENCHMARKS.items())
parser = argparse.ArgumentParser("python -m benchmarks", epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("names", nargs="*", metavar="NAME", help="the benchmarks to run (default: all)")
parser.add_argument("--corpus", help="a folder of .jsonl.xz files of real pages (default: Debian's manuals)")
parser.add_argument("--against", metavar="COMMIT", help="an earlier commit, for `start`")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")
for name in arguments.names or BENCHMARKS:
    BENCHMARKS[name](arguments)
