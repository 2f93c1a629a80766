"""The bundled spiders."""

from ripperoni_scrapy.spiders.pages import PagesSpider
from ripperoni_scrapy.spiders.site import SiteSpider

__all__ = ["PagesSpider", "SiteSpider"]
