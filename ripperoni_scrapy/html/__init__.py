"""HTML in, values out. Nothing here knows of Scrapy, files or the network."""
