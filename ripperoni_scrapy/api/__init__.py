"""Python programs call `fetch` and `crawl`. Scrapy runs in a process of its own, and leaves the caller's alone."""
