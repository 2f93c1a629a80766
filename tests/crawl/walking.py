"""Walk a site that is only a dictionary: no server, and no Scrapy."""

from collections import deque

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.crawl.frontier import LocalFrontier
from ripperoni_scrapy.crawl.site_policy import Site, SitePolicy
from ripperoni_scrapy.crawl.walk import Walk
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.states import Failed, Reason
from tests.server import Reply
from tests.store.tasks import ORIGIN

MOST_REQUESTS = 1000


def walk(task, pages, start="/", **arguments):
    """The paths of the pages that were requested. `pages` is a dictionary or a function, of HTML and of redirects."""
    reply_to = pages if callable(pages) else pages.get
    requested = []
    with task.run() as store:
        task.policy = SitePolicy(Site(ORIGIN + start, **arguments), store)
        walker = Walk(task.policy, store, LocalFrontier())
        queue = deque(walker.start())
        while queue or queue.extend(walker.idle() or ()) or queue:
            visit = queue.popleft()
            path = visit.url.removeprefix(ORIGIN)
            requested += [] if visit.is_sitemap else [path]
            assert len(requested) < MOST_REQUESTS
            queue += _answer(walker, store, visit, reply_to(path))
        task.start_fault = task.policy.start_fault()
    return requested


def _answer(walker, store, visit, reply):
    if reply is None:
        walker.failed(visit, Failed(Reason.HTTP_STATUS, "404"), 404)
        return []
    if isinstance(reply, Reply):
        return walker.redirected(visit, reply.status, ORIGIN + reply.headers["Location"])
    if visit.is_sitemap:
        return walker.sitemap(visit, visit.url, reply.encode())
    source = Source(visit.url, reply, status=200, depth=visit.depth)
    page = convert(source, Options())
    visits, is_wanted = walker.read(source, page)
    if is_wanted:
        store.save(source, page)
    return visits
