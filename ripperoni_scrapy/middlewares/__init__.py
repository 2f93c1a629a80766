"""Middlewares, one concern each. None touches a request of another project's spider unless it asks."""

from ripperoni_scrapy.middlewares.capture import CaptureMiddleware
from ripperoni_scrapy.middlewares.credentials import CredentialsMiddleware
from ripperoni_scrapy.middlewares.html_only import HtmlOnlyMiddleware
from ripperoni_scrapy.middlewares.politeness import PolitenessMiddleware
from ripperoni_scrapy.middlewares.public_only import PublicOnlyMiddleware
from ripperoni_scrapy.middlewares.reconsider import ReconsiderMiddleware
from ripperoni_scrapy.middlewares.render import RenderMiddleware
from ripperoni_scrapy.middlewares.revalidate import RevalidateMiddleware
from ripperoni_scrapy.middlewares.sources import SourceMiddleware

__all__ = [
    "CaptureMiddleware",
    "CredentialsMiddleware",
    "HtmlOnlyMiddleware",
    "PolitenessMiddleware",
    "PublicOnlyMiddleware",
    "ReconsiderMiddleware",
    "RenderMiddleware",
    "RevalidateMiddleware",
    "SourceMiddleware",
]
