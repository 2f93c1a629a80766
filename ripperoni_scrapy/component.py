"""The base of our middlewares and pipelines."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler

from ripperoni_scrapy.extensions import Run


class Component:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = Run.of(crawler)
        self.options = self.run.options

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
