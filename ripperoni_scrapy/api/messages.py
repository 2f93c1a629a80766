"""These messages pass between a caller and the process that crawls for it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ripperoni_scrapy.errors import SetupError
lazy from ripperoni_scrapy.mirror.reader import Mirror


class Call(NamedTuple):
    spider: Literal["site", "pages", "fetch"]
    keywords: dict[str, Any]
    """These are spider arguments, and settings in either letter case."""


@dataclass(frozen=True)
class CrawlReport:
    """`crawl` returns this account of its run."""

    folder: str | None
    """The task was written here. This is None after a dry run."""
    faults: list[str]
    """These say what went wrong with the run as a whole. The command would exit with 1 for any."""
    counts: Counter[str] = field(default_factory=Counter)
    """This counts the URLs by their outcome in the manifest."""
    summary: str = ""
    seconds: float = 0
    preview: str = ""
    """A dry run lists here what it would save and leave out."""

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def mirror(self) -> Mirror:
        if self.folder is None:
            raise SetupError("the run wrote no folder")
        return Mirror(self.folder)
