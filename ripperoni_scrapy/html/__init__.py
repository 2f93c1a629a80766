"""This package turns HTML into values. Nothing here knows of Scrapy, files or the network."""
