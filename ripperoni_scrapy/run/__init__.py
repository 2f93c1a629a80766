"""What the Scrapy components of one run share."""
