"""Walk a site that is only a dictionary: no server, and no Scrapy."""

from collections import deque

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.crawling.boundary import Site
from ripperoni_scrapy.crawling.frontier import LocalFrontier
from ripperoni_scrapy.crawling.site_policy import SitePolicy
from ripperoni_scrapy.crawling.sitemaps import is_xml_sitemap
from ripperoni_scrapy.crawling.walk import Walk
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from ripperoni_scrapy.store.states import Failed, Reason
from tests.server import Reply
from tests.store.tasks import ORIGIN

MOST_REQUESTS = 1000


def walk(task, pages, start="/", *, backwards=False, prune=False, force=False, **arguments):
    """The paths of the pages that were requested. `pages` is a dictionary or a function, of HTML and of redirects."""
    reply_to = pages if callable(pages) else pages.get
    requested, task.said = [], []
    with task.run(prune=prune, force=force) as store:
        frontier = LocalFrontier()
        task.policy = SitePolicy(Site(ORIGIN + start, **arguments), store, frontier, announce=task.said.append)
        walker = Walk(task.policy, store, frontier)
        queue = deque(walker.start())
        while queue or queue.extend(walker.idle() or ()) or queue:
            visit = queue.pop() if backwards else queue.popleft()
            path = (visit.address or visit.url).removeprefix(ORIGIN)
            requested += [] if visit.is_sitemap or visit.is_released else [path]
            assert len(requested) < MOST_REQUESTS
            queue += _answer(walker, store, visit, None if visit.is_sitemap and callable(pages) else reply_to(path))
        task.said += task.policy.summary()
        task.start_fault = task.policy.start_fault()
    return requested


def _answer(walker, store, visit, reply):
    if reply is None:
        walker.failed(visit, Failed(Reason.HTTP_STATUS, "404"), 404)
        return []
    reply = reply if isinstance(reply, Reply) else Reply(reply)
    if "Location" in reply.headers:
        return walker.redirected(visit, reply.status, ORIGIN + reply.headers["Location"])
    if visit.is_sitemap or is_xml_sitemap(reply.body.encode()):
        return walker.sitemap(visit, visit.url, reply.body.encode())
    is_incomplete = "X-Incomplete" in reply.headers  # as if a request of its scripts had failed
    source = Source(
        visit.url, reply.body, status=200, headers=reply.headers, depth=visit.depth, is_incomplete=is_incomplete
    )
    page = convert(source, Options())
    visits, is_wanted = walker.read(source, page, None if visit.is_released else bytes)
    if is_wanted:
        store.save(source, page)
    return visits
