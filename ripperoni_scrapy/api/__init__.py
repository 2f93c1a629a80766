"""`fetch` and `crawl` for Python programs. Scrapy runs in a process of its own, which leaves the caller's alone."""
