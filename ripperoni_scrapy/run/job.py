"""Describe a crawl's arguments and settings as its task remembers them."""

from typing import Any

import msgspec
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from ripperoni_scrapy import settings as bundled
from ripperoni_scrapy.crawling.credentials import Credentials
from ripperoni_scrapy.options import PREFIX, Options
from ripperoni_scrapy.store.files import encode_json
from ripperoni_scrapy.store.jobs import LOGINS_IN_URLS, PLAIN_SCRAPY_SETTINGS, SCRAPY_SECRETS, Job, split_options
from ripperoni_scrapy.urls import origin_of

_COMPONENTS = ("ITEM_PIPELINES", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES")


def describe_job(spider: Any, options: Options, settings: BaseSettings, credentials: Credentials) -> Job:
    kept, needs = split_options(options)
    for name in PLAIN_SCRAPY_SETTINGS:
        if is_set_by_user(settings, name) and settings[name] != getattr(bundled, name, None):
            kept[name] = _as_text(settings[name])
    needs += [name for name in SCRAPY_SECRETS if is_set_by_user(settings, name)]
    needs += [name for name in _COMPONENTS if _has_users_component(settings, name)]
    start, arguments = spider.describe_start()
    if credentials.has_login_in_url and "url" in arguments and not options.auth:
        needs.append(f"{PREFIX}AUTH")
    elif credentials.has_login_in_url and isinstance(arguments.get("urls"), list):  # a file still has them
        needs.append(LOGINS_IN_URLS)
    has_own_spider = not type(spider).__module__.startswith("ripperoni_scrapy.")
    origin = origin_of(credentials.site) if credentials.site else None
    return Job(start, spider.name, msgspec.json.decode(encode_json(arguments)), kept, needs, has_own_spider, origin)


def is_set_by_user(settings: BaseSettings, name: str) -> bool:
    return (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["addon"]


def _as_text(value: Any) -> str:
    """Return a value as the command line spells it, so that it is the same whichever way it was given."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, str | int | float) else encode_json(value).decode()


def _has_users_component(settings: BaseSettings, name: str) -> bool:
    """Return whether the user has added a component to this setting, or turned one of ours off."""
    for component, order in settings.getdict(name).items():
        path = component if isinstance(component, str) else component.__module__
        is_ours = path.startswith("ripperoni_scrapy.")
        is_enabled = order is not None
        if is_ours and not is_enabled:
            return True
        if is_enabled and not is_ours:
            return True
    return False
