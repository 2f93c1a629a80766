"""The parts of a walk that are not Scrapy components."""
