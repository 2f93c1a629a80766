"""A crawl policy says what to fetch and what to keep. The base class is the simplest: these URLs, and no others."""

from collections.abc import Iterable

from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.crawling.frontier import Visit
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import Failed, LeftOut, State


class Policy:
    reads_start_as_sitemap = False
    """If it turns out to be one."""

    def __init__(self, seeds: list[Visit], max_pages: int | None) -> None:
        self.seeds, self.max_pages = seeds, max_pages
        self.unrequested: dict[str, str] = {}
        """In a dry run, the links that lie outside the scope or the filters, each with its reason."""

    @property
    def goes_by_level(self) -> bool:
        """Whether to finish each depth before the next, so that limits are exact and pick the same pages each time."""
        return self.max_pages is not None

    def judge(self, source: Source, facts: PageFacts) -> LeftOut | None:
        """Why a page that was fetched is not wanted."""
        return None

    def should_wait(self, source: Source, facts: PageFacts) -> bool:
        """Return whether other pages may cover this one, so that it is judged when they have arrived."""
        return False

    def links(self, source: Source, facts: PageFacts, state: State | None) -> Iterable[Visit]:
        """Where to go from a page, which has that state unless it is about to be saved."""
        return ()

    def next_trials(self) -> list[Visit]:
        """Return the links on trial that are to be requested now that nothing is under way."""
        return []

    def probes(self) -> list[Visit]:
        """Return addresses that cannot exist, whose answers are to be compared with some of the pages."""
        return []

    def note_probe(self, url: str, facts: PageFacts) -> None:
        """A probe has been answered with a page."""

    def settle_missing_pages(self) -> None:
        """The probes have been answered."""

    def sitemap_entries(self, url: str, body: bytes) -> Iterable[Visit]:
        return ()

    def orphans(self) -> Iterable[Visit]:
        """Where to go when the links have run out."""
        return ()

    def review(self, room: int | None) -> list[Visit]:
        """Judge the pages when all else is done, and return those that are to be saved after all."""
        return []

    def finish(self) -> None:
        """The walk is over."""

    def skips(self, visit: Visit) -> bool:
        """Whether to take a page that is saved for unchanged, without a request."""
        return False

    def wrongly_skipped(self) -> list[Visit]:
        return []

    def note_accepted(self) -> str | None:
        """Take note that the run was a good one, and return the new start if the site has moved."""
        return None

    def note_probe_redirect(self, probe: Visit, target: str) -> list[Visit]:
        """Take in a probe's permanent redirect, and return what to request next."""
        return []

    def normalize(self, url: str) -> str:
        """A redirect's target as this site spells its own URLs."""
        return url

    def follows_redirect(self, visit: Visit, target: str) -> bool:
        return True

    def fault_of_redirect(self, visit: Visit, target: str) -> Failed | None:
        return None

    def is_attachment(self, url: str) -> bool:
        """Whether it is requested only in the hope of a document."""
        return False

    def sitemap_failed(self, url: str, state: LeftOut | Failed, status: int | None) -> None:
        """Only a policy that asks for sitemaps has a use for this."""

    def start_fault(self) -> str | None:
        """Why the walk never saw the site."""
        return None

    def summary(self) -> Iterable[str]:
        return ()
