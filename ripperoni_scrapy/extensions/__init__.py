"""Scrapy extensions: the life of a run, and its progress bar."""

from ripperoni_scrapy.extensions.progress import Progress
from ripperoni_scrapy.extensions.run import Run

__all__ = ["Progress", "Run"]
