"""What the seeded sites say, and what their mirrors hold."""

import random

WORDS = ("apple", "bark", "blossom", "frost", "graft", "ladder", "mulch", "press", "root", "wasp", "the", "and", "of")


def prose(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=70)).capitalize() + "."


def pages_of(crawl):
    return [crawl.read(path) for path in crawl.files()]


def titles_of(crawl):
    return sorted(page.partition("\n")[0].removeprefix("# ").replace("\\", "") for page in pages_of(crawl))


def changes_of(crawl):
    """The outcomes of the last run that touch a file, each with its URL's path."""
    entries = (entry for entry in crawl.lines("manifest.jsonl") if entry["outcome"] in ("new", "changed", "removed"))
    return sorted((entry["outcome"], entry["url"].split("/", 3)[-1]) for entry in entries)
