"""Where a site's crawl may go. That is settled when its start page arrives, and shared through the ledger."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.classify.attachments import names_document
from ripperoni_scrapy.classify.coverage import Home
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.platforms import PLATFORMS, UNKNOWN
from ripperoni_scrapy.crawling.scope import Scope, default_prefix
from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.store.states import Failed, Reason
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.store.task_state import Move, Start
from ripperoni_scrapy.urls import host_of, is_same_site, origin_of, page_url, path_and_query, shared_folders

_FEWEST_STRAYS = 3


@dataclass(frozen=True)
class Site:
    """This is the crawl that the user asked for."""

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
    only_start_edition: bool = False
    documents: bool = True
    has_login: bool = False
    is_forced: bool = False
    is_quick: bool = False
    is_dry_run: bool = False

    @property
    def seeks_orphans(self) -> bool:
        """Return whether to look for pages that no link leads to. A limit on depth forbids it, as theirs is unknown."""
        return self.sitemap == "auto" and self.max_depth is None


class Boundary:
    def __init__(
        self, site: Site, store: Store, announce: Callable[[str], None], follows: Callable[[str], bool] | None
    ) -> None:
        self._site = site
        self._store = store
        self._start = store.state.start(site.start)
        self._announce = announce
        self._scope: Scope | None = None
        self._home = Home()
        self.follows = follows or self.contains
        """This has the last word on whether a URL is in scope."""
        self.outside_links: dict[str, str] = {}
        """A dry run has here the links that lie outside the scope or the filters, each with its reason."""

    # The start page.

    def scope(self) -> Scope | None:
        """Return None until the start page has arrived, here or at another worker."""
        if self._scope is None:
            known = self._start.get()
            if known.run == self._store.run.number:
                self._scope = Scope(known.prefix, self._site.include, self._site.exclude, self._site.save)
                self._home = known.home
        return self._scope

    def home(self) -> Home:
        self.scope()
        return self._home

    def draw(self, reached: str, facts: PageFacts) -> Scope:
        """Settle the scope by the page at which the start's redirects have ended."""
        site = self._site
        moves = self._start.get().moves
        asked = next((move.target for move in moves if move.start == site.start), site.start)
        prefix = self._on_origin_of(reached, site.scope or default_prefix(asked, reached, facts.links))
        self._home = Home(reached, facts.title, facts.noindex, facts.platform, facts.offers_log_out)
        self._store.set_first_host(reached)
        self._store.state.home_url.set_once(reached)
        self._start.set(Start(prefix, self._store.run.number, self._home, moves))
        if self._scope is None:  # a start page that was held back comes a second time
            self._announce(f"Scope: {prefix}")
        self._scope = Scope(prefix, site.include, site.exclude, site.save)
        return self._scope

    def fault_of_start(self, url: str, target: str) -> Failed | None:
        """Refuse a new redirect on the way to the start page that would take the crawl to some other site."""
        prefix = self._start.get().prefix
        earlier_target = self._store.pages.record(url).alias_of or ""
        if not prefix or earlier_target.partition("?")[0] == target.partition("?")[0]:
            return None
        earlier = Scope(prefix)
        if earlier.normalize(target) in earlier:
            return None
        # A start such as /latest only points to the scope, and may point to another on the same host.
        if earlier.normalize(url) not in earlier and host_of(target) == host_of(prefix):
            return None
        return self._follow_move(Move(self._site.start, prefix, target))

    def _follow_move(self, move: Move) -> Failed | None:
        site = self._site
        place = f"{move.target}, outside {move.prefix}"
        is_asked_for = site.scope is not None and Scope(site.scope).is_below(move.target)
        if site.scope and not Scope(self._on_origin_of(move.target, site.scope)).is_below(move.target):
            return Failed(Reason.START_MOVED, f"{place}; if the site has moved, give its new --scope")
        if site.has_login and not is_same_site(site.start, move.target):  # a login goes to the start's origin alone
            return Failed(Reason.START_MOVED, f"{place}; if the site has moved, start from there")
        if not (site.is_forced or is_asked_for):
            return Failed(Reason.START_MOVED, f"{place}; if the site has moved, run again with --force")
        self._store.note_move(site.start, move)
        return None

    def _on_origin_of(self, url: str, prefix: str) -> str:
        """Let a scope that was given on the start's origin follow the start's redirects."""
        if origin_of(prefix) != origin_of(self._site.start):
            return prefix
        return origin_of(url) + prefix.removeprefix(origin_of(prefix))

    # Links.

    def contains(self, url: str) -> bool:
        scope = self.scope()
        return scope is not None and url in scope

    def normalize(self, url: str) -> str:
        """Spell a URL as this site spells its own."""
        scope = self.scope()
        return scope.normalize(url) if scope else url

    def spelled(self, links: Iterable[str]) -> list[str]:
        return [self.normalize(url) for url in map(page_url, links) if url]

    def in_scope(self, links: Iterable[str]) -> list[str]:
        """Return the links that the crawl follows, as it spells them."""
        scope = self.scope()
        if scope is None:
            return []
        nearby = filter(None, map(page_url, filter(scope.is_near, links)))
        inside = []
        for url in map(scope.normalize, nearby):
            if self.follows(url):
                inside.append(url)
            elif self._site.is_dry_run and is_same_site(scope.prefix, url):
                is_filtered = scope.reaches(url)
                self.outside_links[url] = "left out by include or exclude" if is_filtered else "outside the scope"
        return inside

    def is_wanted(self, url: str) -> bool:
        """Return whether `--save` asks for the URL."""
        scope = self.scope()
        return scope is not None and scope.is_wanted(url)

    def is_platform_view(self, url: str) -> bool:
        """Return whether the URL is left out as a view that the start page's software is known to have."""
        if self._site.saves_all or self.is_wanted(url):
            return False
        return PLATFORMS.get(self.home().platform, UNKNOWN).has_view_at(url)

    def is_action(self, url: str) -> bool:
        return acts_by_url(url) and not self.is_wanted(url)

    def is_attachment(self, url: str) -> bool:
        """Return whether a URL outside the scope is requested, here or by another worker, in the hope of a document."""
        scope = self.scope()
        if scope is None or scope.is_below(url) or url in scope.entries:
            return False
        if url in scope.attachments:
            return True
        return names_document(url) and not self.follows(url)

    def lets_redirect_in(self, visit: Visit, target: str) -> bool:
        """Return whether to follow a redirect. A URL that was let in from outside the scope lets its target in too."""
        if self.is_action(target):
            return False
        scope = self.scope()
        is_attachment = self.is_attachment(visit.url)
        if is_attachment or names_document(target):
            self.admit_documents([target])
        if visit.depth > 0 and scope and not scope.is_below(visit.url) and not is_attachment:
            self.admit([target])
        return visit.depth == 0 or self.follows(target)

    def admit(self, urls: Iterable[str]) -> None:
        """Take in the entries of a feed or an archive, wherever on the site they are, unless the user gave a scope."""
        scope = self.scope()
        if scope and not self._site.scope:
            scope.entries.update(scope.on_its_host(urls))

    def admit_documents(self, urls: Iterable[str]) -> None:
        """Take in documents from anywhere on the scope's host, since uploads seldom lie under the scope."""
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
    wider_scope = "/".join(shared_folders(paths)) + "/"
    return f"  {subject} outside the scope, such as {strays[0]}; --scope {wider_scope} takes them in"
