"""The source of a small project that has the add-on."""

ADDON = {"ripperoni_scrapy.Addon": 500}
HEAD = """
import dataclasses, os
import scrapy
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

SPIDER_MODULES, LOG_LEVEL, ORIGIN = ["host"], "WARNING", os.environ["ORIGIN"]
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""
OWN = """
from ripperoni_scrapy import PageItem

class Own(scrapy.Spider):
    name, meta = "own", {{"ripperoni_revalidate": {revalidate}}}

    async def start(self):
        yield scrapy.Request(ORIGIN + "/", meta=self.meta)

    def parse(self, response):
        {items}
        yield from response.follow_all(css="nav a", meta=self.meta)
"""


def own(items="yield PageItem.from_response(response)", revalidate=False):
    return OWN.format(items=items, revalidate=revalidate)
