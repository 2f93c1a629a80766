"""The add-on wires settings, and nothing else."""

import sys
from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
lazy from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

from ripperoni_scrapy import settings as bundled
from ripperoni_scrapy.crawling.concurrency import MOST_REQUESTS
from ripperoni_scrapy.html.markup import MAX_PAGE_SIZE
from ripperoni_scrapy.logs import install_log_filter, is_quiet
from ripperoni_scrapy.processes import spare_the_collector
from ripperoni_scrapy.startup import is_scrapy_program
lazy from ripperoni_scrapy.middlewares import OfflineCookiesMiddleware, RobotsMiddleware
lazy from ripperoni_scrapy.options import Options
lazy from ripperoni_scrapy.spiders.walk import WalkSpider

_COMPONENTS = {
    # Before the feed exporter, which must not see a page's HTML.
    "EXTENSIONS": {"run.extension.Run": -10, "run.progress.Progress": 0},
    "SPIDER_MIDDLEWARES": {"middlewares.ExternalSpiderMiddleware": 5, "middlewares.CaptureMiddleware": 10},
    "DOWNLOADER_MIDDLEWARES": {
        "middlewares.PublicOnlyMiddleware": 90,
        "middlewares.RenderMiddleware": 520,
        "middlewares.RevalidateMiddleware": 530,
        "middlewares.ExternalDownloaderMiddleware": 610,  # it sees a redirect before Scrapy follows it
        "middlewares.CredentialsMiddleware": 720,
    },
    "ITEM_PIPELINES": {
        "pipelines.ConvertPipeline": 800,
        "pipelines.ImagesPipeline": 810,
        "pipelines.MarkdownWriterPipeline": 820,
        "pipelines.JsonWriterPipeline": 840,
    },
}
_COMMANDS_THAT_ONLY_LOOK = ("shell", "fetch", "view", "check", "parse")
_WALK_MIDDLEWARES = {
    "middlewares.ReleaseMiddleware": 80,
    "middlewares.SessionsMiddleware": 85,  # after all that may queue the request again, with its meta
    "middlewares.WholeBodyMiddleware": 595,  # it sees a response just before Scrapy unpacks it
    "middlewares.ReadableOnlyMiddleware": 940,
    "middlewares.PolitenessMiddleware": 950,
}
_WALK_HANDLERS = dict.fromkeys(("http", "https"), "ripperoni_scrapy.middlewares.handler.DownloadHandler")
_WALK_DEFAULTS = {
    "ROBOTSTXT_PARSER": "ripperoni_scrapy.middlewares.robots.RobotsParser",
    "USER_AGENT": bundled.USER_AGENT,
    "ROBOTSTXT_OBEY": bundled.ROBOTSTXT_OBEY,
    "CONCURRENT_REQUESTS_PER_DOMAIN": MOST_REQUESTS,  # PolitenessMiddleware finds each host's own limit
    "CONCURRENT_REQUESTS": 2 * MOST_REQUESTS,  # so that a request is ready whenever a place comes free
    "DOWNLOAD_VERIFY_CERTIFICATES": bundled.DOWNLOAD_VERIFY_CERTIFICATES,
    "DOWNLOAD_MAXSIZE": MAX_PAGE_SIZE,
    "DOWNLOAD_TIMEOUT": 60,
    "RESPONSE_MAX_ACTIVE_SIZE": MAX_PAGE_SIZE,  # at Scrapy's 5 MB, two large pages leave the workers idle
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # the summary reports failures
    "URLLENGTH_LIMIT": 0,  # the walk has a limit of its own for links, and none for the URLs that it is given
    "MEDIA_CACHE_SIZE": 10_000,
}


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._is_walk = issubclass(crawler.spidercls, WalkSpider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        install_log_filter()
        modules = settings.getlist("SPIDER_MODULES")
        if bundled.SPIDER_MODULES[0] not in modules:
            # First, so that a project's own spider called "site" or "pages" wins.
            modules = bundled.SPIDER_MODULES + modules
            settings.set("SPIDER_MODULES", modules, settings.getpriority("SPIDER_MODULES") or 0)

    def update_settings(self, settings: BaseSettings) -> None:
        if _scrapy_command() in _COMMANDS_THAT_ONLY_LOOK:
            return
        for name, components in _COMPONENTS.items():
            _add(settings, name, components)
        if self._is_walk:
            _set_up_walk(settings)


def _set_up_walk(settings: BaseSettings) -> None:
    if settings["BOT_NAME"] == bundled.BOT_NAME:
        if _scrapy_command() == "crawl":  # the process does nothing else
            spare_the_collector()
        # Scrapy makes a record of each response and each item, even if the log is not going to show it.
        settings["LOG_LEVELS"].setdefault("scrapy", settings["LOG_LEVEL"], "addon")
        if is_quiet(settings):
            settings.set("LOG_VERSIONS", [], "addon")  # they take a while to look up
    _add(settings, "DOWNLOADER_MIDDLEWARES", _WALK_MIDDLEWARES)
    _replace(settings, RobotsTxtMiddleware, RobotsMiddleware)
    _replace(settings, CookiesMiddleware, OfflineCookiesMiddleware)
    if settings.getbool("TWISTED_REACTOR_ENABLED"):
        for scheme, handler in _WALK_HANDLERS.items():
            settings["DOWNLOAD_HANDLERS"].setdefault(scheme, handler, "addon")
    settings.setdict(_WALK_DEFAULTS, "addon")
    if settings.get("RIPPERONI_REDIS_URL") and not Options.from_settings(settings).dry_run:
        settings.set("SCHEDULER", "ripperoni_scrapy.scheduler.SharedScheduler", "spider")


def _replace(settings: BaseSettings, builtin: type, ours: type) -> None:
    """Put our middleware in the place of Scrapy's, unless the project has turned that off."""
    name = "DOWNLOADER_MIDDLEWARES"
    for component, priority in settings.get_component_priority_dict_with_base(name).items():
        if priority is not None and load_object(component) is builtin:
            settings.set_in_component_priority_dict(name, builtin, None)
            settings.setdefault_in_component_priority_dict(name, ours, priority)


def _scrapy_command() -> str | None:
    """Return the command that the `scrapy` program was given, or None in any other program."""
    if not is_scrapy_program():
        return None
    # Scrapy tells an add-on nothing of the command, and takes it out of `sys.argv`.
    arguments = sys.orig_argv[-len(sys.argv) :]
    return next((word for word in arguments if not word.startswith("-")), None)


def _add(settings: BaseSettings, name: str, components: dict[str, int]) -> None:
    for path, priority in components.items():
        settings.setdefault_in_component_priority_dict(name, load_object(f"ripperoni_scrapy.{path}"), priority)
