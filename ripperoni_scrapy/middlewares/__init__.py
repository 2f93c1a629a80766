"""Each middleware has one concern. None touches an external spider's request unless that spider asks."""

from ripperoni_scrapy.middlewares.capture import CaptureMiddleware
from ripperoni_scrapy.middlewares.cookies import OfflineCookiesMiddleware
from ripperoni_scrapy.middlewares.credentials import CredentialsMiddleware
from ripperoni_scrapy.middlewares.external import ExternalDownloaderMiddleware, ExternalSpiderMiddleware
from ripperoni_scrapy.middlewares.politeness import PolitenessMiddleware
from ripperoni_scrapy.middlewares.public_only import PublicOnlyMiddleware
from ripperoni_scrapy.middlewares.readable_only import ReadableOnlyMiddleware
from ripperoni_scrapy.middlewares.release import ReleaseMiddleware
from ripperoni_scrapy.middlewares.render import RenderMiddleware
from ripperoni_scrapy.middlewares.revalidate import RevalidateMiddleware
from ripperoni_scrapy.middlewares.robots import RobotsMiddleware
from ripperoni_scrapy.middlewares.sessions import SessionsMiddleware
from ripperoni_scrapy.middlewares.whole_body import WholeBodyMiddleware

__all__ = [
    "CaptureMiddleware",
    "CredentialsMiddleware",
    "ExternalDownloaderMiddleware",
    "ExternalSpiderMiddleware",
    "OfflineCookiesMiddleware",
    "PolitenessMiddleware",
    "PublicOnlyMiddleware",
    "ReadableOnlyMiddleware",
    "ReleaseMiddleware",
    "RenderMiddleware",
    "RevalidateMiddleware",
    "RobotsMiddleware",
    "SessionsMiddleware",
    "WholeBodyMiddleware",
]
