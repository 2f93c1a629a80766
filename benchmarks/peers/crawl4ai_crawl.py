"""Crawl4AI's deep crawl over plain HTTP, with its content filter, as its docs set it up."""

import asyncio
import sys
from pathlib import Path

from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig, DefaultMarkdownGenerator, PruningContentFilter
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from crawl4ai.deep_crawling import BFSDeepCrawlStrategy


async def main(url, out):
    config = CrawlerRunConfig(
        deep_crawl_strategy=BFSDeepCrawlStrategy(max_depth=50),
        markdown_generator=DefaultMarkdownGenerator(content_filter=PruningContentFilter()),
        cache_mode=CacheMode.BYPASS,
        stream=True,
        verbose=False,
    )
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy(), base_directory=f"{out}/.state") as crawler:
        async for result in await crawler.arun(url, config=config):
            if result.success:
                name = result.url.partition("://")[2].replace("/", "_")
                Path(out, f"{name}.md").write_text(result.markdown.fit_markdown or "", "utf-8")  # noqa: ASYNC240


asyncio.run(main(*sys.argv[1:]))
