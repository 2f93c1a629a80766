"""What a dry run prints: the pages that would be saved, and then what would be left out, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ripperoni_scrapy.store.ledger import Records
from ripperoni_scrapy.store.states import Saved, explain
from ripperoni_scrapy.urls import origin_of, parameters_of

_URL = re.compile(r"https?://\S+")
_NUMBERED_FOLDER = re.compile(r"(?<=/)[0-9]+(?![^/])")


def preview(pages: Records, unrequested: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Yield the lines to print. `unrequested` has the links that the ledger does not, each with its reason."""
    left_out = dict(unrequested)
    for record in pages.records():
        if isinstance(record.state, Saved):
            yield record.url
            left_out.pop(record.url, None)
        else:
            left_out[record.url] = _URL.sub("another page", explain(record.state) or "")
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for url, reason in sorted(left_out.items()):
        groups[_pattern_of(url), reason].append(url)
    if groups:
        yield "\nLeft out:"
    for (pattern, reason), urls in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        shown = pattern if len(urls) > 1 else _address_of(urls[0])
        yield f"{len(urls):6}  {shown}  {reason}"


def _address_of(url: str) -> str:
    return url.removeprefix(origin_of(url))


def _pattern_of(url: str) -> str:
    """Return a glob for the URL and its like, as `--exclude` takes."""
    path = _address_of(url).partition("?")[0]
    folder, _, name = path.rstrip("/").rpartition("/")
    if parameters := parameters_of(url):
        script = name if "." in name else "*"
        return f"{folder}/{script}?" + "&".join(f"{name}=*" for name, _ in parameters)
    extension = re.search(r"\.[a-z]\w{0,4}$", name)
    suffix = extension[0] if extension else ""
    return f"{_NUMBERED_FOLDER.sub('*', folder)}/*{suffix}"
