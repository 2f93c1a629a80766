"""What an agent can do with some mirrors: search them, read in them, and list their pages."""

from collections import Counter
from typing import Any
from urllib.parse import unquote

from ripperoni_scrapy.errors import QueryError
from ripperoni_scrapy.exports.outline import outline_in
from ripperoni_scrapy.exports.sections import section_named
from ripperoni_scrapy.mirror.index import Index
from ripperoni_scrapy.mirror.search import search
from ripperoni_scrapy.store.files import read_files
from ripperoni_scrapy.store.opening import existing_task, split_location
from ripperoni_scrapy.urls import page_url

_CHARACTERS_AT_ONCE = 20_000
_PAGES_AT_ONCE = 200
_MOST_HITS = 50


class Library:
    """Only a path that an index lists is ever read, and never through a link that leaves its task."""

    def __init__(self, locations: list[str]) -> None:
        self._tasks = {}
        uses: Counter[str] = Counter()
        for folder in map(existing_task, locations):
            name = split_location(folder.location)[1]
            uses[name] += 1
            name = name if uses[name] == 1 else f"{name}-{uses[name]}"
            self._tasks[f"{name}/" if len(locations) > 1 else ""] = folder, Index(folder)

    def search(self, query: str, limit: int = 5) -> dict[str, Any]:
        """Find the sections that best match some words or an identifier. read_page takes a hit's url."""
        limit, hits = max(1, min(limit, _MOST_HITS)), []
        for prefix, (_, index) in self._tasks.items():
            with index.current() as database:
                hits += [(rank, -hit.score, prefix, hit) for rank, hit in enumerate(search(database, query, limit))]
        best = sorted(hits, key=lambda entry: entry[:3])[:limit]  # the scores of two indexes do not compare well
        fields = ("url", "line", "title", "headings", "passage")
        return {
            "hits": [{"path": at + hit.path} | {name: getattr(hit, name) for name in fields} for *_, at, hit in best]
        }

    def read_page(self, page: str, section: str = "", offset: int = 0) -> dict[str, Any]:
        """Read a page as Markdown, by its path or url. A #fragment, or a heading given as section, narrows it to that.

        A long text comes in parts: call again with next_offset.
        """
        address, _, fragment = page.partition("#")
        prefix, path, url = self._find(page) or self._find(address) or ("", "", "")
        files = read_files(self._tasks[prefix][0], path) if path else None
        if files is None or not files.markdown:
            raise QueryError(f"there is no page {page!r}; search and list_pages give those that there are")
        text = files.markdown.decode(errors="replace")
        if wanted := section or ("" if "#" in url else unquote(fragment)):
            text = section_named(text, outline_in(files.json), wanted.lstrip("# "))
        start = max(0, offset)
        limit, end = start + _CHARACTERS_AT_ONCE, None
        if limit < len(text):
            end = text.rfind("\n", start, limit) + 1 or limit
        return {"path": prefix + path, "url": url, "markdown": text[start:end], "next_offset": end}

    def list_pages(self, under: str = "", offset: int = 0) -> dict[str, Any]:
        """List the pages whose path starts with `under`. A long list comes in parts: call again with next_offset."""
        pages = []
        for prefix, (_, index) in self._tasks.items():
            with index.current() as database:
                rows = database.execute("SELECT ? || path, url, title FROM pages ORDER BY path", [prefix])
                pages += [row for row in rows if row[0].startswith(under)]
        start = max(0, offset)
        end = start + _PAGES_AT_ONCE
        listed = [{"path": path, "url": url, "title": title} for path, url, title in pages[start:end]]
        return {"pages": listed, "total": len(pages), "next_offset": end if end < len(pages) else None}

    def _find(self, name: str) -> tuple[str, str, str] | None:
        url = page_url(name) if "://" in name else None
        for prefix, (_, index) in self._tasks.items():
            path = name.removeprefix(prefix) if name.startswith(prefix) else None
            with index.current() as database:
                if row := database.execute(
                    "SELECT path, url FROM pages WHERE path = ? OR url = ?", [path, url]
                ).fetchone():
                    return prefix, row[0], row[1]
        return None
