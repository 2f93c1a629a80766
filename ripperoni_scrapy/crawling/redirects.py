"""A walk follows redirects itself, to check each hop's scope, to fetch each target once, and to record moves."""

import re
from urllib.parse import unquote

from ripperoni_scrapy.classify.actions import acts_by_url
from ripperoni_scrapy.classify.attachments import names_document
from ripperoni_scrapy.crawling.boundary import Boundary
from ripperoni_scrapy.crawling.frontier import Frontier
from ripperoni_scrapy.crawling.visits import Redirect, Visit
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.ledger import MAX_REDIRECTS
from ripperoni_scrapy.store.states import Failed, LeftOut, Reason, Redirected
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.urls import is_same_site, page_url, parameters_of

PERMANENT_STATUSES = (301, 308)
_TEMPORARY_STATUSES = (302, 303, 307)
_BOUNCE = re.compile(r"cookie|session", re.IGNORECASE)
_LOGIN_PAGE = re.compile(
    r"/(?:wp-|users?[-_])?(?:log[-_]?[io]n|sign[-_]?in|sessions?/new)(?:\.\w+)?/?(?:[?#]|$)", re.IGNORECASE
)
_LOGIN_WORD = re.compile(r"(?<![a-z])(?:log-?in|sign-?in|o?auth(?:orize|enticate)?|sso|saml)(?![a-z])", re.IGNORECASE)
_WAY_BACK = re.compile(r"[?&](?:next|return|redirect|continue|client_id|saml)", re.IGNORECASE)


class Redirects:
    """Without a boundary, a redirect may lead anywhere."""

    def __init__(self, store: Store, frontier: Frontier, boundary: Boundary | None) -> None:
        self._store = store
        self._frontier = frontier
        self._boundary = boundary

    def take(self, visit: Visit, redirect: Redirect) -> list[Visit]:
        """Record the redirect, and return the visit to its target if that is to be requested."""
        source = Source(visit.url, status=redirect.status, depth=visit.depth)
        if not redirect.location:
            self._store.settle(source, Failed(Reason.BAD_REDIRECT))
            return []
        target = page_url(redirect.location)
        if target is None:
            self._store.settle(source, LeftOut(Reason.BAD_REDIRECT))
            return []
        if self._boundary and visit.depth > 0:
            target = self._boundary.normalize(target)
        if fault := self._fault_of(visit, redirect.status, target):
            self._store.settle(source, fault)
            return []

        via = (*visit.via, visit.url)
        if target == visit.url:  # sites send a visitor back, with a session id or after setting a cookie
            address = None if "@" in redirect.location else redirect.location
            return [visit._replace(via=via, address=address)]
        is_temporary = redirect.status in _TEMPORARY_STATUSES
        is_detour = self._is_signed_download(visit, target) or self._is_bounce(visit, redirect, target)
        if is_temporary and is_detour:
            return [visit._replace(via=via, address=redirect.location)]
        visits = self.follow(visit, target)
        leaves_scope = not self._may_follow(visit, target)
        self._store.settle(source, Redirected(target, is_permanent=not is_temporary, leaves_scope=leaves_scope))
        return visits

    def follow(self, visit: Visit, target: str) -> list[Visit]:
        onward = Visit(target, visit.depth, via=(*visit.via, visit.url))
        if target in visit.via:  # the frontier has met it, but a site may send a visitor round once
            return [onward] if len(visit.via) <= MAX_REDIRECTS else []
        return self._frontier.add([onward]) if self._may_follow(visit, target) else []

    def _may_follow(self, visit: Visit, target: str) -> bool:
        return self._boundary is None or self._boundary.lets_redirect_in(visit, target)

    def _is_signed_download(self, visit: Visit, target: str) -> bool:
        """Return whether the target is good for one visit. A document there keeps the name of the link to it."""
        names_a_document = names_document(visit.url) or names_document(target)
        return "?" in target and names_a_document and _is_new_place(visit, target) and self._may_follow(visit, target)

    def _is_bounce(self, visit: Visit, redirect: Redirect, target: str) -> bool:
        """Return whether the visitor is likely sent out of scope only to get a cookie, and then sent back."""
        if not is_same_site(visit.url, target) or not _is_new_place(visit, target) or self._may_follow(visit, target):
            return False
        name = unquote(visit.url.partition("?")[0].rstrip("/").rpartition("/")[2])
        names_the_way_back = any(name in unquote(value) for _, value in parameters_of(target))
        return redirect.sets_cookie or names_the_way_back or bool(_BOUNCE.search(target))

    def _fault_of(self, visit: Visit, status: int, target: str) -> LeftOut | Failed | None:
        if _leads_to_login(visit.url, target, status):
            is_needed = visit.depth == 0 or self._store.pages.record(visit.url).copy is not None
            return Failed(Reason.LOGIN_REDIRECT) if is_needed else LeftOut(Reason.LOGIN_REDIRECT)
        if len(visit.via) >= MAX_REDIRECTS or self._closes_loop(visit, target):
            return Failed(Reason.REDIRECT_LOOP)
        if self._boundary and visit.depth == 0:
            return self._boundary.fault_of_start(visit.url, target)
        return None

    def _closes_loop(self, visit: Visit, target: str) -> bool:
        """Return whether redirects that other visits of this run have met lead back here."""
        if target == visit.url or target in visit.via:
            return False
        pages = self._store.pages
        for record in pages.aliases_from(pages.record(target)):
            if record.url == visit.url:
                return True
            if not self._store.run.has_visited(record) or not isinstance(record.state, Redirected):
                break
        return False


def _is_new_place(visit: Visit, target: str) -> bool:
    return target != page_url(visit.address or visit.url) and not acts_by_url(target)


def _leads_to_login(url: str, target: str, status: int) -> bool:
    """Return whether a redirect asks for a login. A page about logins moves for good, and names no way back."""
    if _LOGIN_PAGE.search(url):
        return False
    if _LOGIN_WORD.search(target) and _WAY_BACK.search(target):
        return True
    return status not in PERMANENT_STATUSES and _LOGIN_PAGE.search(target) is not None
