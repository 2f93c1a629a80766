"""The `site` and `pages` spiders come with the add-on."""

from ripperoni_scrapy.spiders.pages import PagesSpider
from ripperoni_scrapy.spiders.site import SiteSpider

__all__ = ["PagesSpider", "SiteSpider"]
