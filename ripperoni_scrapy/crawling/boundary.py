"""Where a site's crawl may go. That is settled when its start page arrives, and shared through the ledger."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from ripperoni_scrapy.classify.coverage import Home
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.crawling.scope import Scope, default_prefix
from ripperoni_scrapy.store.states import Failed, Reason
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import host_of, origin_of, path_and_query, shared_folders

_FEWEST_STRAYS = 3


@dataclass(frozen=True)
class Site:
    """What the user asked for."""

    start: str
    scope: str | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    save: Sequence[str] = ()
    max_pages: int | None = None
    max_depth: int | None = None
    sitemap: str = "auto"
    cut_traps: bool = True
    saves_all: bool = False
    documents: bool = True
    has_login: bool = False
    is_quick: bool = False
    is_dry_run: bool = False


class Boundary:
    def __init__(self, site: Site, store: Store, announce: Callable[[str], None]) -> None:
        self._site, self._announce = site, announce
        self._ledger, self._names, self._run = store.ledger, store.names, store.run.number
        self._scope: Scope | None = None
        self._home = Home()

    def scope(self) -> Scope | None:
        """None until the start page has arrived, here or at another worker."""
        if self._scope is None:
            run, prefix = self._stored()
            if run == self._run:
                self._scope = Scope(prefix, self._site.include, self._site.exclude, self._site.save)
                self._home = msgspec.json.decode(self._ledger.fact(f"home {self._site.start}") or "[]", type=Home)
        return self._scope

    def home(self) -> Home:
        self.scope()
        return self._home

    def fault_of_start(self, url: str, target: str) -> Failed | None:
        """Refuse a new redirect on the way to the start page that would take the crawl to some other site."""
        _, prefix = self._stored()
        earlier_target = self._ledger.record(url).alias_of or ""
        if not prefix or earlier_target.partition("?")[0] == target.partition("?")[0]:
            return None
        earlier, asked = Scope(prefix), self._site.scope
        if earlier.normalize(target) in earlier or (asked and Scope(asked).is_below(target)):
            return None
        # A start such as /latest only points to the scope, and may point to another on the same host.
        may_roam = bool(asked) or earlier.normalize(url) not in earlier
        if may_roam and host_of(target) == host_of(prefix):
            return None
        return Failed(Reason.START_MOVED, f"{target}, outside {prefix}")

    def _stored(self) -> tuple[int, str]:
        """The last run that found the scope, and its prefix."""
        run, _, prefix = (self._ledger.fact(f"scope {self._site.start}") or "0").partition(" ")
        return int(run), prefix

    def draw(self, reached: str, facts: PageFacts) -> Scope:
        site = self._site
        prefix = site.scope or default_prefix(site.start, reached, facts.links)
        if origin_of(prefix) == origin_of(site.start):
            prefix = origin_of(reached) + prefix.removeprefix(origin_of(prefix))
        self._names.set_first_host(reached)
        self._home = Home(reached, facts.title, facts.noindex, facts.platform, facts.offers_log_out)
        self._ledger.put_first("facts", "home", reached)
        self._ledger.set_fact(f"home {site.start}", msgspec.json.encode(self._home).decode())
        self._ledger.set_fact(f"scope {site.start}", f"{self._run} {prefix}")
        if self._scope is None:  # a start page that was held back comes a second time
            self._announce(f"Scope: {prefix}")
        self._scope = Scope(prefix, site.include, site.exclude, site.save)
        return self._scope

    def admit(self, urls: Iterable[str]) -> None:
        """Take in the entries of a feed or an archive, wherever on the site they are, unless the user gave a scope."""
        scope = self.scope()
        if scope and not self._site.scope:
            scope.entries.update(scope.on_its_host(urls))

    def admit_documents(self, urls: Iterable[str]) -> None:
        """Uploads seldom lie under the scope, so they are taken from anywhere on its host."""
        scope = self.scope()
        if scope and self._site.documents:
            scope.attachments.update(url for url in scope.on_its_host(urls) if not scope.is_below(url))

    def advice_on_strays(self, home: PageFacts) -> str | None:
        """Name a scope for the pages outside this one that the start page lists, or that share a menu with ours."""
        scope = self.scope()
        if scope is None or self._site.scope:
            return None
        listed = scope.on_its_host(home.entries)
        strays = [url for url in listed if not scope.reaches(url)]
        if len(strays) >= _FEWEST_STRAYS and 2 * len(strays) > len(listed):
            return _advice("Most of the start page's links lie", strays, scope)
        for menu in home.menus:
            pages = [url for url in scope.on_its_host(menu) if url in home.links]
            strays = [url for url in pages if not scope.reaches(url) and path_and_query(url) != "/"]
            if strays and 2 * len(strays) <= len(pages):
                return _advice("The site's menu has pages", strays, scope)
        return None


def _advice(subject: str, strays: list[str], scope: Scope) -> str:
    paths = [path_and_query(url).partition("?")[0].split("/")[:-1] for url in (scope.prefix, *strays)]
    return (
        f"  {subject} outside the scope, such as {strays[0]}; --scope {'/'.join(shared_folders(paths))}/ takes them in"
    )
