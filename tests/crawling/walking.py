"""Walk a site that is only a dictionary. The spider's own sorter and walk run, with no server and no reactor."""

from collections import deque
from contextlib import nullcontext

from scrapy import Request
from scrapy.http import HtmlResponse

from ripperoni_scrapy import meta
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.crawling.boundary import Site
from ripperoni_scrapy.crawling.frontier import LocalFrontier
from ripperoni_scrapy.crawling.site_walk import SiteWalk
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.spiders.sorting import ResponseSorter
from tests.server import Reply
from tests.store.tasks import ORIGIN

MOST_REQUESTS = 1000
OPTIONS = Options(js="never")


class InlineConverter:
    in_backlog = nullcontext

    async def convert(self, source):
        return convert(source, OPTIONS)


def walk(task, pages, start="/", *, backwards=False, prune=False, force=False, **arguments):
    """Return the paths of the pages that were requested. `pages` is a dictionary or a function, of HTML or replies."""
    reply_to = pages if callable(pages) else pages.get
    sorter = ResponseSorter(InlineConverter(), None, None, OPTIONS, None)
    requested, task.said = [], []
    with task.run(prune=prune, force=force) as store:
        walker = SiteWalk(Site(ORIGIN + start, **arguments), store, LocalFrontier(), announce=task.said.append)
        queue = deque(walker.start())
        while queue or queue.extend(walker.idle() or ()) or queue:
            visit = queue.pop() if backwards else queue.popleft()
            path = (visit.address or visit.url).removeprefix(ORIGIN)
            if not visit.is_sitemap and not visit.is_released:
                requested.append(path)
            assert len(requested) < MOST_REQUESTS
            reply = None if visit.is_sitemap and callable(pages) else reply_to(path)
            visit = visit._replace(may_be_sitemap=visit.depth == 0)
            answer, _ = _result_of(sorter.sort(visit, _response(ORIGIN + path, reply)))
            step = walker.take(visit, answer)
            if step.saves_page:
                store.save(answer.source, answer.page)
            queue += step.visits
        task.said += walker.conclude().remarks
        task.start_fault = walker.start_fault()
    return requested


def _response(url, reply):
    if not isinstance(reply, Reply):
        reply = Reply(status=404) if reply is None else Reply(reply)
    flags = [meta.INCOMPLETE] if "X-Incomplete" in reply.headers else []  # as if a request of its scripts had failed
    headers = {"Content-Type": reply.type} | reply.headers
    return HtmlResponse(
        url, status=reply.status, headers=headers, body=reply.body, encoding="utf-8", flags=flags, request=Request(url)
    )


def _result_of(coroutine):
    """Run a coroutine that never has to wait."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    raise AssertionError("it waited")
