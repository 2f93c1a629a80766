"""What the ledger knows about one URL."""

from __future__ import annotations

from typing import Literal

import msgspec

Outcome = Literal["new", "changed", "unchanged", "removed", "skipped", "failed"]
OUTCOMES: tuple[Outcome, ...] = ("new", "changed", "unchanged", "removed", "skipped", "failed")
CURRENT: tuple[Outcome, ...] = ("new", "changed", "unchanged")
GONE_STATUSES = (404, 410)


class Reading(msgspec.Struct, omit_defaults=True):
    """What the last good response said. It stands in for the body when the server answers 304."""

    signature: str = ""
    """The product version and options that it was converted with. Empty means that it must be converted again."""
    etag: str | None = None
    last_modified: str | None = None
    source_hash: str = ""
    text_hash: str = ""
    shape_hash: str = ""
    links: list[str] = []
    title: str | None = None
    description: str | None = None
    anchors: dict[str, str] = {}
    images: dict[str, str] = {}
    matched_fields: list[str] = []
    has_source: bool = False
    """Whether the .html beside the page is ours."""
    doubtful: bool = False
    is_stand_in: bool = False


class Row(msgspec.Struct, omit_defaults=True):
    url: str
    path: str | None = None
    """Of the .md. It is claimed before the files are written."""
    digest: str | None = None
    """Of the files, once they are in place."""
    reading: Reading = msgspec.field(default_factory=Reading)
    same_as: str | None = None
    """The URL that this one redirects to, or duplicates."""
    gone: bool = False

    run: int = 0
    outcome: Outcome = "skipped"
    reason: str | None = None
    status: int | None = None
    time: int = 0
    depth: int = 0

    @property
    def has_files(self) -> bool:
        return self.path is not None and self.digest is not None
