"""What the ledger knows of one URL."""

import time
from typing import Self

import msgspec

from ripperoni_scrapy.classify.editions import Edition
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.passages import Passages
from ripperoni_scrapy.source import Source, Validators
from ripperoni_scrapy.store.states import NOT_VISITED, Duplicate, Failed, Gone, Held, Redirected, State

_LONGEST_PAUSE = 64
"""At most this many runs pass between two checks of a page that is gone."""


class Copy(msgspec.Struct, frozen=True, omit_defaults=True):
    """This describes a page's last good files."""

    suffixes: tuple[str, ...]
    digest: str | None = None
    """This is the hash of the page's Markdown, metadata and data, if they are known."""
    written: int = 0
    """The files were last written at this time, in nanoseconds. By it the exports tell that they may have changed."""
    title: str | None = None
    description: str | None = None
    site_name: str | None = None
    anchors: dict[str, str] = {}
    images: dict[str, str | None] = {}
    matched_fields: list[str] = []
    matched_selectors: list[str] = []
    spared: tuple[str, ...] = ()
    """The files with these suffixes were not written, since a user's files have their names."""
    is_doubtful: bool = False
    lacks_panels: bool = False
    is_placeholder: bool = False
    is_inherited: bool = False
    """The files are still those of the URL that had the page before."""
    is_missed: bool = False
    """A run that was accepted did not find the page, so its absence is no longer news."""
    is_retired: bool = False
    """The page is gone, has moved or is no longer wanted. It is in no whole-task output, and pruning deletes it."""
    retired_in: int = 0
    """This run retired the copy."""
    quarantined: Passages | None = None
    """The page said this instead, when a healthy run last found it odd."""

    @property
    def saved_images(self) -> dict[str, str]:
        return {url: path for url, path in self.images.items() if path}


class Cached(msgspec.Struct, frozen=True, omit_defaults=True):
    """This is what the last good response said, for when the server answers 304."""

    signature: str = ""
    """This stands for the version and the options of the conversion. If it is empty, the page is converted again."""
    validators: Validators = Validators()
    facts: PageFacts = PageFacts()


class PageRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    url: str
    state: State = NOT_VISITED
    path: str | None = None
    """This is the path of the .md. It is claimed before the files are written."""
    copy: Copy | None = None
    cached: Cached = Cached()

    run: int = 0
    """This is the last run that gave the URL a state."""
    time: int = 0
    status: int | None = None
    depth: int = 0

    @property
    def edition(self) -> Edition:
        return Edition(self.url, self.cached.facts.version, self.cached.facts.language)

    @property
    def is_listed(self) -> bool:
        return self.copy is not None and not self.copy.is_retired

    @property
    def alias_of(self) -> str | None:
        """Return the URL that this one redirects to, or duplicates."""
        match self.state:
            case Redirected(url) | Duplicate(url):
                return url
            case Failed():
                return self.state.alias_of
        return None

    @property
    def latest_facts(self) -> PageFacts:
        """Return what the page said last, even if that is held back from its copy."""
        return self.state.facts if isinstance(self.state, Held) else self.cached.facts

    def is_due(self, run: int) -> bool:
        """Return whether to check a URL that nothing links to. The longer a page has been gone, the longer it waits."""
        if not (self.copy and self.copy.is_retired and isinstance(self.state, Gone | Redirected)):
            return True
        return run - self.run > min(self.run - self.copy.retired_in, _LONGEST_PAUSE)

    def visited(self, run: int, source: Source) -> Self:
        """Return the record with what a run has just seen of the URL."""
        return msgspec.structs.replace(self, run=run, time=int(time.time()), status=source.status, depth=source.depth)
