"""Which of a page's links are requested at once, which go on trial, and which are never requested."""

from collections.abc import Iterator

from ripperoni_scrapy.classify.actions import acts_by_url, without_tokens
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.novelty import is_fresh
from ripperoni_scrapy.classify.rules import Rule
from ripperoni_scrapy.classify.trials import arrival_of, is_past_limits
from ripperoni_scrapy.crawling.boundary import Boundary, Site
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.unrequested import Unrequested
from ripperoni_scrapy.crawling.visits import Visit
from ripperoni_scrapy.store.states import Failed, Omitted, Reason, Redirected
from ripperoni_scrapy.store.store import Store


class Leads:
    def __init__(self, site: Site, store: Store, frontier: Frontier, boundary: Boundary) -> None:
        self._site = site
        self._store = store
        self._frontier = frontier
        self._boundary = boundary
        self._actions: set[int] = set()
        self._past_limits: dict[str, int] = {}

    def to_request_now(self, page: Seen, depth: int) -> list[str]:
        """Return the links that need no trial, and hand the others in for theirs."""
        site = self._site
        facts = page.facts
        links = self._boundary.in_scope(facts.links)
        options = self._boundary.in_scope(facts.options)
        if not self._is_logged_in(facts):
            links += self._boundary.in_scope(facts.controls)
        if site.saves_all:
            links += options + self._boundary.in_scope(facts.views + facts.sources)
            options = []
        refused = list(self._refusals_of(page))
        self._actions.update(hash(url) for url, state in refused if state.rule is Rule.ACTION)
        wanted = []
        if site.save:
            candidates = [*links, *options, *(url for url, _ in refused)]
            wanted = list(filter(self._boundary.is_wanted, candidates))
        if not site.cut_traps:
            return links + options + wanted
        links = self._within_limits(self._frontier.unseen(links), depth + 1)
        options = self._within_limits(self._frontier.unseen(options), depth + 1)
        has_new_entry = facts.is_list and not set(links).isdisjoint(self._boundary.in_scope(facts.entries))
        is_new = is_fresh(page, self._boundary.home(), self._frontier.count_new, has_new_entry=has_new_entry)
        has_news = is_new or depth == 0
        waiting = options if has_news else links + options
        self._frontier.note_arrival(arrival_of(page, depth, self._boundary.home(), waiting, is_fresh=has_news))
        return links + wanted if has_news else wanted

    def next_round(self) -> list[Visit]:
        with self._frontier.trials() as trials:
            chosen = trials.next_round(self._frontier.unseen, self._end_of)
        return [Visit(url, depth) for url, depth in chosen.items()]

    def rule_against(self, url: str) -> Rule | None:
        """Judge a URL that an earlier run saved, and that no link has led to in this one."""
        if self._boundary.is_wanted(url):
            return None
        if hash(url) in self._actions or acts_by_url(url):
            return Rule.ACTION
        return Rule.PLATFORM if self._boundary.is_platform_view(url) else None

    def record_unrequested(self) -> None:
        unrequested = Unrequested(self._store)
        for record in self._store.visited():
            if record.depth == self._site.max_depth:
                continue
            for url, state in self._refusals_of(Seen(record.url, record.cached.facts)):
                is_action = state.rule is Rule.ACTION
                unrequested.add(without_tokens(url) if is_action else url, record.depth + 1, state)
        for url, depth in sorted(self._past_limits.items()):
            unrequested.add(url, depth, Omitted(Rule.LIMIT, was_requested=False), family="any")
        with self._frontier.trials() as trials:
            for family, url, depth in trials.unrequested():
                unrequested.add(url, depth, Omitted(Rule.SPENT, was_requested=False), family)
        unrequested.close()

    def _refusals_of(self, page: Seen) -> Iterator[tuple[str, Omitted]]:
        facts = page.facts
        kinds: list[tuple[list[str], Rule, str | None]] = [(facts.actions, Rule.ACTION, None)]
        if self._is_logged_in(facts):
            kinds.append((facts.controls, Rule.ACTION, None))
        if not self._site.saves_all:
            kinds += [(facts.views, Rule.PLATFORM, None), (facts.sources, Rule.SOURCE, page.url)]
        for links, rule, covered_by in kinds:
            if not links:
                continue
            for url in self._boundary.in_scope(links):
                yield url, Omitted(rule, covered_by, was_requested=False)

    def _is_logged_in(self, facts: PageFacts) -> bool:
        return self._site.has_login or facts.offers_log_out or self._boundary.home().offers_log_out

    def _within_limits(self, urls: list[str], depth: int) -> list[str]:
        self._past_limits |= {url: depth for url in urls if is_past_limits(url, depth)}
        return [url for url in urls if url not in self._past_limits]

    def _end_of(self, url: str) -> str | None:
        """Return the URL that a request ended at, "" if it failed, or None if it has not been answered yet."""
        pages = self._store.pages
        for record in pages.aliases_from(pages.record(url)):
            if not self._store.run.has_visited(record):
                return None if record.url == url else url
            if isinstance(record.state, Failed) and record.state.reason is not Reason.LOGIN_REDIRECT:
                return ""
            if not isinstance(record.state, Redirected):
                return record.url
        return url
