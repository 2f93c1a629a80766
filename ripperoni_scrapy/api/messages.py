"""What passes between a caller and the process that crawls for it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ripperoni_scrapy.errors import SetupError
lazy from ripperoni_scrapy.mirror.reader import Mirror


class Call(NamedTuple):
    spider: Literal["site", "pages", "fetch"]
    keywords: dict[str, Any]
    """Spider arguments, and settings in either letter case."""


@dataclass(frozen=True)
class CrawlReport:
    """What `crawl` gives."""

    folder: str | None
    """None after a dry run."""
    faults: list[str]
    """What went wrong with the run as a whole. The command would exit with 1 for any."""
    counts: Counter[str] = field(default_factory=Counter)
    """URLs by their outcome in the manifest."""
    summary: str = ""
    seconds: float = 0
    preview: str = ""
    """What a dry run would save and leave out."""

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def mirror(self) -> Mirror:
        if self.folder is None:
            raise SetupError("the run wrote no folder")
        return Mirror(self.folder)
