"""A signature covers all that pages depend on besides their sources: options, the user's code, and the visitor."""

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
    return Signature.of(options, (_name_of(type(crawler.spider)), arguments, _pipelines_of(crawler), visitor))


def runs_users_code(crawler: Crawler) -> bool:
    """Return whether the spider or any of the item pipelines is the user's own."""
    names = [_name_of(type(crawler.spider)), *_pipelines_of(crawler)]
    return not all(name.startswith("ripperoni_scrapy.") for name in names)


def _pipelines_of(crawler: Crawler) -> list[str]:
    orders = crawler.settings.getdict("ITEM_PIPELINES")
    return sorted(_name_of(pipeline) for pipeline, order in orders.items() if order is not None)


def _name_of(component: Any) -> str:
    loaded = load_object(component)
    return f"{loaded.__module__}.{loaded.__qualname__}"
