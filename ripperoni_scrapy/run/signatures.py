"""A signature covers all that pages depend on besides their sources: options, the user's code, and the visitor."""

import inspect
import sys
from contextlib import suppress
from typing import Any

from scrapy.crawler import Crawler
from scrapy.utils.misc import load_object

from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.signature import Signature


def signature_of(
    crawler: Crawler, options: Options, credentials: Credentials, task_name: str, arguments: list[Any] | None
) -> Signature:
    """Return the run's signature. `arguments` are those that a subclass of a bundled spider has added."""
    settings = crawler.settings
    headers = settings.getdict("DEFAULT_REQUEST_HEADERS").items()
    public_headers = sorted((name, value) for name, value in headers if name not in credentials.from_scrapy)
    user_agent = None if options.redis_url else settings["USER_AGENT"]  # each worker may have its own
    visitor = user_agent, public_headers, credentials.digest(salt=task_name)
    code = [_describe(component) for component in _components_of(crawler)]
    return Signature.of(options, (code, arguments, visitor))


def runs_users_code(crawler: Crawler) -> bool:
    """Return whether the spider or any of the item pipelines is the user's own."""
    return not all(map(_is_ours, _components_of(crawler)))


def _components_of(crawler: Crawler) -> list[Any]:
    orders = crawler.settings.getdict("ITEM_PIPELINES")
    pipelines = [load_object(pipeline) for pipeline, order in orders.items() if order is not None]
    return [type(crawler.spider), *sorted(pipelines, key=_name_of)]


def _is_ours(component: Any) -> bool:
    return _name_of(component).startswith("ripperoni_scrapy.")


def _name_of(component: Any) -> str:
    return f"{component.__module__}.{component.__qualname__}"


def _describe(component: Any) -> str:
    """Return a component's name, with the source of its module if it is the user's, so that an edit takes effect."""
    if not _is_ours(component):
        with suppress(OSError, TypeError, KeyError):  # code that was typed into a shell has no source
            return _name_of(component) + inspect.getsource(sys.modules[component.__module__])
    return _name_of(component)
