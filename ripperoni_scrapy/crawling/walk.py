"""A walk requests each URL once, and sees to it that each gets one outcome. It is told what came back."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.classify.attachments import names_document
from ripperoni_scrapy.classify.missing import is_probe
from ripperoni_scrapy.convert.page import Page
from ripperoni_scrapy.crawling.frontier import Frontier, Visit
from ripperoni_scrapy.crawling.policy import Policy
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.ledger import MAX_REDIRECTS
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import (
    GONE_STATUSES,
    WAITING,
    Failed,
    Held,
    LeftOut,
    Reason,
    Redirected,
    Saved,
    explain,
)
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import is_same_site, page_url, parameters_of

_TEMPORARY = (302, 303, 307)
_BOUNCE = re.compile(r"cookie|session", re.IGNORECASE)
_LOGIN_PAGE = re.compile(
    r"/(?:wp-|users?[-_])?(?:log[-_]?[io]n|sign[-_]?in|sessions?/new)(?:\.\w+)?/?(?:[?#]|$)", re.IGNORECASE
)
_LOGIN_WORD = re.compile(r"(?<![a-z])(?:log-?in|sign-?in|o?auth(?:orize|enticate)?|sso|saml)(?![a-z])", re.IGNORECASE)
_WAY_BACK = re.compile(r"[?&](?:next|return|redirect|continue|client_id|saml)", re.IGNORECASE)


class Walk:
    """Each method gives the visits to request next."""

    def __init__(self, policy: Policy, store: Store, frontier: Frontier) -> None:
        self._policy, self._store, self._ledger, self._frontier = policy, store, store.ledger, frontier
        store.listeners.append(self._mark_done)

    def start(self) -> list[Visit]:
        return self._schedule(self._policy.seeds)

    def read(self, source: Source, page: Page, pack: Callable[[], bytes] | None) -> tuple[list[Visit], bool]:
        """Also whether the page is to be saved now. `pack` gives its response to keep, unless that has been kept."""
        if is_probe(source.url):
            self._policy.note_probe(source.url, page.facts)
            self._frontier.mark_done(source.url, saved=False)
            return [], False
        refusal = Failed(Reason.FOREIGN_FRAME, page.frame) if page.frame else self._store.refusal(source, page)
        if isinstance(refusal, Failed):
            self._store.settle(source, refusal)
            return [], False
        if pack and self._store.quarantine.is_wary_of(source, page):
            visits = self._schedule(self._policy.links(source, page.facts, None))
            self._store.quarantine.hold(source, page, pack())
            self._frontier.mark_done(source.url, saved=True)
            return visits, False
        state = refusal or self._policy.judge(source, page.facts)
        visits = self._schedule(self._policy.links(source, page.facts, state)) if pack else []
        if state:
            self._store.settle(source, state, page)
        elif pack and self._policy.should_wait(source, page.facts):
            self._store.wait(source, page, pack())
            self._mark_done(self._ledger.record(source.url))
            return visits, False
        return visits, state is None

    def unchanged(self, source: Source) -> list[Visit]:
        """The page is as the ledger has it, so the walk goes on from the stored links."""
        record = self._ledger.record(source.url)
        visits = self._schedule(self._policy.links(source, record.cached.facts, record.state))
        self._store.confirm(source, record)
        return visits

    def done_already(self, visit: Visit) -> list[Visit]:
        """The broken run that this one resumes gave the URL its outcome."""
        record = self._ledger.record(visit.url)
        if isinstance(record.state, Redirected):
            visits = self._follow(visit, record.state.target)
        elif record.status in GONE_STATUSES:
            visits = []
        else:
            source = Source(visit.url, depth=visit.depth)
            facts = record.state.facts if isinstance(record.state, Held) else record.cached.facts
            visits = self._schedule(self._policy.links(source, facts, record.state))
        self._mark_done(record)
        return visits

    def redirected(self, visit: Visit, status: int, location: str | None, *, sets_cookie: bool = False) -> list[Visit]:
        """A `location` of None is one that cannot be read."""
        target = page_url(location) if location else None
        if is_probe(visit.url):
            self._frontier.mark_done(visit.key, saved=False)
            if target and status in (301, 308):
                return self._frontier.add(self._policy.note_probe_redirect(visit, target))
            return []
        source = Source(visit.url, status=status, depth=visit.depth)
        if location is None or target is None:
            self._store.settle(source, (LeftOut if location else Failed)(Reason.BAD_REDIRECT))
            return []
        if visit.depth > 0:
            target = self._policy.normalize(target)
        if fault := self._fault_of_redirect(visit, status, target):
            self._store.settle(source, fault)
            return []
        if target == visit.url:  # sites send a visitor back, with a session id or after setting a cookie
            return [visit._replace(via=(*visit.via, visit.url), address=None if "@" in location else location)]
        is_detour = self._is_signed_download(visit, target) or self._is_bounce(visit, target, sets_cookie=sets_cookie)
        if status in _TEMPORARY and is_detour:
            return [visit._replace(via=(*visit.via, visit.url), address=location)]
        visits = self._follow(visit, target)
        leaves_scope = not self._policy.follows_redirect(visit, target)
        self._store.settle(source, Redirected(target, status not in _TEMPORARY, leaves_scope))
        return visits

    def _is_signed_download(self, visit: Visit, target: str) -> bool:
        """Such an address is good for one visit, so a document there keeps the name of the link to it."""
        is_download = "?" in target and (names_document(visit.url) or names_document(target))
        is_new = target != page_url(visit.address or visit.url) and not acts_by_url(target)
        return is_download and is_new and self._policy.follows_redirect(visit, target)

    def _is_bounce(self, visit: Visit, target: str, *, sets_cookie: bool) -> bool:
        """Whether the visitor is likely sent out of scope only to get a cookie, and then sent back."""
        is_own = is_same_site(visit.url, target) and not acts_by_url(target)
        if not is_own or target == page_url(visit.address or visit.url) or self._policy.follows_redirect(visit, target):
            return False
        name = unquote(visit.url.partition("?")[0].rstrip("/").rpartition("/")[2])
        names_the_way_back = any(name in unquote(value) for _, value in parameters_of(target))
        return sets_cookie or names_the_way_back or bool(_BOUNCE.search(target))

    def _follow(self, visit: Visit, target: str) -> list[Visit]:
        onward = Visit(target, visit.depth, via=(*visit.via, visit.url))
        if target in visit.via:
            return [onward] if len(visit.via) <= MAX_REDIRECTS else []
        return self._frontier.add([onward]) if self._policy.follows_redirect(visit, target) else []

    def _fault_of_redirect(self, visit: Visit, status: int, target: str) -> LeftOut | Failed | None:
        if _leads_to_login(visit.url, target, status):
            is_needed = visit.depth == 0 or self._ledger.record(visit.url).copy is not None
            return (Failed if is_needed else LeftOut)(Reason.LOGIN_REDIRECT)
        if len(visit.via) >= MAX_REDIRECTS or self._closes_loop(visit, target):
            return Failed(Reason.REDIRECT_LOOP)
        return self._policy.fault_of_redirect(visit, target)

    def _closes_loop(self, visit: Visit, target: str) -> bool:
        """Whether redirects that other visits of this run have met lead back here."""
        if target == visit.url or target in visit.via:
            return False
        for record in self._ledger.aliases_from(self._ledger.record(target)):
            if record.url == visit.url:
                return True
            if record.run != self._store.run.number or not isinstance(record.state, Redirected):
                break
        return False

    def failed(self, visit: Visit, state: LeftOut | Failed, status: int | None = None) -> None:
        if visit.is_sitemap:
            self._policy.sitemap_failed(visit.url, state, status)
        if visit.is_sitemap or is_probe(visit.url):
            self._frontier.mark_done(visit.key, saved=False)
            return
        could_not_load = isinstance(state, Failed) and state.reason is not Reason.BAD_DOCUMENT
        if could_not_load and status not in GONE_STATUSES and self._policy.is_attachment(visit.url):
            state = Failed(Reason.BAD_DOCUMENT, explain(state) or "")  # the site itself is none the worse for it
        self._store.settle(Source(visit.url, status=status, depth=visit.depth), state)

    def sitemap(self, visit: Visit, reached: str, body: bytes) -> list[Visit]:
        visits = self._schedule(self._policy.sitemap_entries(reached, body))
        if visit.is_sitemap:
            self._frontier.mark_done(visit.key, saved=False)
        else:
            self.failed(visit, LeftOut(Reason.SITEMAP), 200)
        return visits

    def idle(self) -> list[Visit] | None:
        """Nothing is under way in this process. None means that the walk is over."""
        is_our_turn = self._frontier.take_turn()
        if self._store.run.is_finished():
            return None
        if not is_our_turn:
            return []
        visits = self._onward() or self._frontier.add(self._policy.probes())
        if not visits:
            was_full = self._room() == 0
            visits = self._once_more()
            self._frontier.add_again(visits)
            if was_full and not visits:
                visits = self._onward()  # the review may have made room
        if not visits:
            self._policy.finish()
        return visits or None

    def _room(self) -> int | None:
        max_pages = self._policy.max_pages
        return None if max_pages is None else max(0, max_pages - self._frontier.saved_count())

    def _onward(self) -> list[Visit]:
        """Return the next level or the next links on trial, and when those have run out, what earlier runs saved."""
        room = self._room()
        if not self._policy.goes_by_level:
            visits = self._release(room) or self._schedule(self._policy.next_trials())
        else:
            self._schedule(self._policy.next_trials())
            visits = self._release(room)
        if not visits and room != 0:
            visits = self._schedule(self._policy.orphans()) or self._release(room)
        return visits

    def _once_more(self) -> list[Visit]:
        """At the end: the pages that were wrongly skipped, then those that were held back or have waited."""
        if skipped := self._policy.wrongly_skipped():
            return skipped
        self._policy.settle_missing_pages()
        held = self._store.quarantine.release()
        if held is None:
            return []
        released = [Visit(record.url, record.depth, is_released=True) for record in held]
        return released or self._policy.review(self._room())

    def _release(self, room: int | None) -> list[Visit]:
        waiting, unanswered = self._frontier.release(room)
        for visit in unanswered:
            self.failed(visit, LeftOut(Reason.UNANSWERED))
        return waiting

    def _schedule(self, visits: Iterable[Visit]) -> list[Visit]:
        new = self._frontier.add(visits, park=self._policy.goes_by_level)
        return [] if self._policy.goes_by_level else new

    def _mark_done(self, record: PageRecord) -> None:
        # A page that waits is likely to be saved, unless it is a list.
        is_likely = record.state == WAITING and not record.cached.facts.is_list
        self._frontier.mark_done(record.url, saved=is_likely or isinstance(record.state, Saved | Held))


def _leads_to_login(url: str, target: str, status: int) -> bool:
    """A page about logging in may move too, but then for good, and with no way back in its query."""
    if _LOGIN_PAGE.search(url):
        return False
    if _LOGIN_WORD.search(target) and _WAY_BACK.search(target):
        return True
    return status not in (301, 308) and _LOGIN_PAGE.search(target) is not None
