"""This package holds what the Scrapy components of one run share."""
