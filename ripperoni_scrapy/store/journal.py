"""A page's way from its response to its row in the ledger."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ripperoni_scrapy.convert.conversion import Conversion
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.store.layout import draft_of, sibling
from ripperoni_scrapy.store.page_files import front_matter, read_page, record_bytes, source_bytes, write_markdown
from ripperoni_scrapy.store.row import CURRENT, GONE_STATUSES, Outcome, Reading, Row
from ripperoni_scrapy.store.task import Task
from ripperoni_scrapy.urls import index_aliases


@dataclass
class Visit:
    """A page between its response and the end of the pipelines."""

    url: str
    html: str | bytes
    conversion: Conversion
    status: int | None = None
    depth: int = 0
    rendered: bool = False
    reading: Reading = field(default_factory=Reading)
    row: Row | None = None
    """Set once the page has a path, and may be written."""
    written: dict[str, str] = field(default_factory=dict)
    """A hash of each file that is in place, by suffix."""
    changed: bool = False

    def __post_init__(self) -> None:
        conversion, reading = self.conversion, self.reading
        reading.text_hash, reading.shape_hash = conversion.text_hash, conversion.shape_hash
        reading.links, reading.anchors = conversion.record["links"], conversion.anchors
        reading.title, reading.description = (
            conversion.record["title"],
            conversion.record["metadata"].get("description"),
        )
        reading.matched_fields = [name for name, value in conversion.record["data"].items() if value not in (None, [])]
        reading.doubtful, reading.is_stand_in = conversion.doubtful, conversion.stand_in not in (None, "partial")

    def page_with(self, data: Mapping[str, Any]) -> dict[str, Any]:
        return self.conversion.as_page(self.url, data) | {
            "status": self.status,
            "rendered": self.rendered,
            "path": self.row and self.row.path,
        }


class Journal:
    def __init__(
        self, task: Task, options: Options, signature: str, suffixes: list[str], on_settled: Callable[[Row], None]
    ) -> None:
        self.task = task
        self.visits: dict[str, Visit] = {}
        self.validators: dict[str, Reading] = {}
        """Of the responses to other spiders' conditional requests, until their items arrive."""
        self._suffixes = suffixes
        self._options, self._signature, self._on_settled = options, signature, on_settled

    def is_intact(self, row: Row) -> bool:
        """Whether what is saved for the row is what converting the same response again would give."""
        if row.reading.signature != self._signature or row.gone:
            return False
        if row.path is None:
            twin = self.task.ledger.row(row.same_as) if row.same_as in index_aliases(row.url) else None
            return (
                twin is not None
                and twin.has_files
                and not twin.gone
                and twin.reading.text_hash == row.reading.text_hash
            )
        paths = [sibling(row.path, suffix) for suffix in self._suffixes] + list(row.reading.images.values())
        if self._options.keeps_drafts and ".md" in self._suffixes:
            paths.append(draft_of(row.path))
        return row.has_files and all(map(self.task.folder.exists, paths))

    def refusal(self, visit: Visit) -> tuple[Outcome, str] | None:
        """Why the visit must not be saved, least of all over a good copy."""
        stand_in, is_empty = visit.conversion.stand_in, not visit.conversion.markdown
        if stand_in == "challenge":
            return "failed", "the server sent a bot challenge"
        if stand_in == "blank shell" and visit.rendered:
            return "failed", "the page's scripts built no content"
        if stand_in in ("blank shell", "shell") and not visit.rendered:
            return "failed", "the page is built by scripts, and no browser rendered it"
        if not is_empty and stand_in in (None, "partial"):
            return None
        row = self.task.row(visit.url)
        # A page that was a login form, or hollow, from the start is just that.
        if row.has_files and (is_empty or not (row.reading.is_stand_in or self._has_same_copy(row, visit))):
            return "failed", "the server sent a login form" if stand_in == "login" else "the page is suddenly empty"
        return ("skipped", "nothing to read") if is_empty else None

    def _has_same_copy(self, row: Row, visit: Visit) -> bool:
        """Asks the files, for when the ledger has been lost."""
        return read_page(self.task.folder, row.path or "").get("content_hash") == visit.conversion.content_hash

    def place(self, visit: Visit) -> bool:
        """Claim a path for the visit, or settle it if it is not to be written."""
        if refusal := self.refusal(visit):
            self.settle(visit.url, *refusal, status=visit.status, depth=visit.depth)
            return False
        row = self.task.row(visit.url)
        if row.path is None and (twin := self._twin_of(visit, row)):
            visit.reading.signature = self._signature
            changes: dict[str, Any] = {"same_as": twin, "reading": visit.reading, "gone": False}
            self.settle(visit.url, "skipped", f"same page as {twin}", status=visit.status, depth=visit.depth, **changes)
            return False
        if not row.has_files:
            row.reading.text_hash = visit.reading.text_hash  # for a twin that arrives before this one is settled
        self.task.claim(row)
        visit.row = row
        return True

    def _twin_of(self, visit: Visit, row: Row) -> str | None:
        """`/a/` and `/a/index.html` with the same content are one page."""
        for twin in filter(None, map(self.task.ledger.row, index_aliases(visit.url))):
            both_changed = (
                row.same_as == twin.url
                and twin.run != self.task.run
                and row.reading.text_hash != visit.reading.text_hash
            )
            if twin.path and not twin.gone and (twin.reading.text_hash == visit.reading.text_hash or both_changed):
                return twin.url
        return None

    def write_markdown(self, visit: Visit, page: Mapping[str, Any]) -> None:
        assert visit.row and visit.row.path
        markdown = self._front_matter(page) + page["markdown"]
        if visit.row.has_files and not self._options.keeps_drafts:
            self.task.folder.delete(draft_of(visit.row.path))  # or it would bring back the old text one day
        visit.changed |= write_markdown(
            self.task.folder, visit.row.path, markdown, keep_draft=self._options.keeps_drafts
        )
        visit.written[".md"] = short_hash(markdown + "".join(visit.reading.images.values()))

    def write_record(self, visit: Visit, page: Mapping[str, Any]) -> None:
        assert visit.row and visit.row.path
        files = {".json": record_bytes(page, self._front_matter(page).count("\n"))}
        visit.reading.has_source = self._options.raw_html or visit.row.reading.has_source
        if self._options.raw_html:
            files[".html"] = source_bytes(visit.html)
        for suffix, content in files.items():
            visit.changed |= self.task.folder.write(sibling(visit.row.path, suffix), content)
            visit.written[suffix] = short_hash(content)

    def _front_matter(self, page: Mapping[str, Any]) -> str:
        return front_matter(page) if self._options.front_matter else ""

    def commit(self, visit: Visit) -> None:
        """The visit's files are in place."""
        before = visit.row
        assert before
        digest = short_hash("".join(visit.written.values()))
        outcome: Outcome = (
            "changed" if visit.changed or before.gone or before.digest not in ("", digest) else "unchanged"
        )
        visit.reading.signature = self._signature
        changes: dict[str, Any] = {"digest": digest, "reading": visit.reading, "same_as": None, "gone": False}
        self.settle(
            visit.url, outcome if before.has_files else "new", status=visit.status, depth=visit.depth, **changes
        )

    def confirm(self, row: Row, status: int, depth: int) -> None:
        """The server says that nothing changed."""
        if row.has_files:
            self.settle(row.url, "unchanged", status=status, depth=depth, same_as=None)
        else:
            self.settle(row.url, "skipped", f"same page as {row.same_as}", status=status, depth=depth)

    def fail(self, url: str, status: int, depth: int) -> None:
        row = self.task.row(url)
        if status in GONE_STATUSES and row.has_files:
            self.settle(url, "removed", f"HTTP {status}", status=status, depth=depth, gone=True)
        else:
            changes = {"same_as": None} if status in GONE_STATUSES else {}
            self.settle(url, "failed", f"HTTP {status}", status=status, depth=depth, **changes)

    def settle(
        self, url: str, outcome: Outcome, reason: str | None = None, *, status: int | None = None, **changes: Any
    ) -> None:
        row = self.task.row(url)
        if outcome in CURRENT and self.task.is_news_unreported(row):
            outcome = min(outcome, row.outcome, key=CURRENT.index)
        for name, value in changes.items():
            setattr(row, name, value)
        row.outcome, row.reason, row.status = outcome, reason and printable(reason), status
        row.run, row.time = self.task.run, int(time.time())
        self.task.ledger.save(row)
        self.visits.pop(url, None)
        self._on_settled(row)
