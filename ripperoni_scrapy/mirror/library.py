"""Let an agent search some mirrors, read in them, and list their pages."""

from collections import Counter
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import unquote

from ripperoni_scrapy.errors import QueryError
from ripperoni_scrapy.exports.outline import outline_in
from ripperoni_scrapy.exports.sections import section_named
from ripperoni_scrapy.mirror.filters import Filters
from ripperoni_scrapy.mirror.index import Index
from ripperoni_scrapy.store.files import read_files
from ripperoni_scrapy.store.jobs import read_jobs
from ripperoni_scrapy.store.manifest import read_manifest
from ripperoni_scrapy.store.opening import existing_task, split_location
from ripperoni_scrapy.urls import page_url

_CHARACTERS_AT_ONCE = 20_000
_PAGES_AT_ONCE = 200
_MOST_HITS = 50
_HIT_FIELDS = ("url", "line", "title", "headings", "passage")


class _Found(NamedTuple):
    prefix: str
    """This names the page's task. It is empty if there is only one."""
    path: str
    url: str


class Library:
    """The public methods are an agent's tools, and their docstrings are the descriptions that it is shown.

    Only a path that an index lists is ever read, and never through a link that leaves its task.
    """

    def __init__(self, locations: list[str]) -> None:
        self._tasks = {}
        uses: Counter[str] = Counter()
        for folder in map(existing_task, locations):
            name = split_location(folder.location)[1]
            uses[name] += 1
            if uses[name] > 1:
                name = f"{name}-{uses[name]}"
            prefix = f"{name}/" if len(locations) > 1 else ""
            self._tasks[prefix] = folder, Index(folder)

    def search(
        self, query: str, limit: int = 5, under: str = "", language: str = "", edition: str = ""
    ) -> dict[str, Any]:
        """Find the sections that best match some words or an identifier. read_page takes a hit's url.

        `under` is the start of a path, such as a site's. Hits are of the site's main language and version, unless
        `language` (a code) or `edition` (a version) names another, or "all".
        """
        limit = max(1, min(limit, _MOST_HITS))
        ranked = []
        for prefix, (_, index) in self._tasks.items():
            if not (under.startswith(prefix) or prefix.startswith(under)):
                continue
            filters = Filters(under[len(prefix) :], language, edition)
            for rank, hit in enumerate(index.search(query, limit, filters)):
                # The rank comes first, as the scores of two indexes do not compare well.
                order = (rank, -hit.score, prefix)
                fields = {name: getattr(hit, name) for name in _HIT_FIELDS}
                ranked.append((order, {"path": prefix + hit.path} | fields))
        ranked.sort(key=itemgetter(0))
        return {"hits": [fields for _, fields in ranked[:limit]]}

    def read_page(self, page: str, section: str = "", offset: int = 0) -> dict[str, Any]:
        """Read a page as Markdown, by its path or url. A #fragment, or a heading given as section, narrows it to that.

        A long text comes in parts: call again with next_offset.
        """
        address, _, fragment = page.partition("#")
        found = self._find(page) or self._find(address)
        if found is None:
            raise _no_such_page(page)
        folder, _ = self._tasks[found.prefix]
        files = read_files(folder, found.path)
        if not files.markdown:
            raise _no_such_page(page)
        text = files.markdown.decode(errors="replace")
        if not section and "#" not in found.url:  # in a single-page app, the fragment names the page itself
            section = unquote(fragment)
        if section:
            text = section_named(text, outline_in(files.json), section.lstrip("# "))
        start = max(0, offset)
        end = _end_of_part(text, start)
        return {"path": found.prefix + found.path, "url": found.url, "markdown": text[start:end], "next_offset": end}

    def list_pages(self, under: str = "", offset: int = 0) -> dict[str, Any]:
        """List the pages whose path starts with `under`. A long list comes in parts: call again with next_offset."""
        pages = []
        for prefix, (_, index) in self._tasks.items():
            with index.current() as database:
                rows = database.execute("SELECT ? || path, url, title FROM pages ORDER BY path", [prefix])
                pages += [(path, url, title) for path, url, title in rows if path.startswith(under)]
        start = max(0, offset)
        end = start + _PAGES_AT_ONCE
        listed = [{"path": path, "url": url, "title": title} for path, url, title in pages[start:end]]
        return {"pages": listed, "total": len(pages), "next_offset": end if end < len(pages) else None}

    def list_sites(self) -> dict[str, Any]:
        """List the sites that are served: their versions and languages, and when each was last checked."""
        sites = []
        for prefix, (folder, index) in self._tasks.items():
            with index.current() as database:
                rows = database.execute("SELECT version, language, count(*) FROM pages GROUP BY 1, 2").fetchall()
            times = [
                entry.time for entry in read_manifest(folder) if entry.time and entry.path and entry.outcome != "failed"
            ]
            site = {
                "under": prefix,
                "starts": list(read_jobs(folder)),
                "pages": sum(count for _, _, count in rows),
                "versions": sorted({version for version, _, _ in rows} - {""}),
                "languages": sorted({language for _, language, _ in rows} - {""}),
                "checked": max(times).isoformat() if times else None,
            }
            sites.append(site)
        return {"sites": sites}

    def _find(self, name: str) -> _Found | None:
        """Look a page up by its path or its URL."""
        url = page_url(name) if "://" in name else None
        for prefix, (_, index) in self._tasks.items():
            path = name.removeprefix(prefix) if name.startswith(prefix) else None
            with index.current() as database:
                row = database.execute("SELECT path, url FROM pages WHERE path = ? OR url = ?", [path, url]).fetchone()
            if row:
                return _Found(prefix, *row)
        return None


def _no_such_page(page: str) -> QueryError:
    return QueryError(f"there is no page {page!r}; search and list_pages give those that there are")


def _end_of_part(text: str, start: int) -> int | None:
    """Return where the part from `start` ends, after a whole line if it can, or None if the rest of the text fits."""
    limit = start + _CHARACTERS_AT_ONCE
    if limit >= len(text):
        return None
    newline = text.rfind("\n", start, limit)
    return limit if newline == -1 else newline + 1
