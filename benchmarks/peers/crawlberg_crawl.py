"""crawlberg with no delay and no browser, at its default concurrency, and held to the loopback site."""

import asyncio
import json
import sys
from pathlib import Path
from urllib.parse import urlsplit

from crawlberg import BrowserConfig, ContentConfig, CrawlConfig, HostMatcher, SsrfPolicy, crawl_stream, create_engine


async def main():
    async for event in crawl_stream(create_engine(config), url):
        page = json.loads(str(event))["result"] if event.type == "page" else None
        if page and page["markdown"] and page["status_code"] == 200:
            name = page["url"].partition("://")[2].replace("/", "_")
            Path(out, f"{name}.md").write_text(page["markdown"]["content"], "utf-8")  # noqa: ASYNC240


url, out, *depth = sys.argv[1:]
config = CrawlConfig(
    max_depth=int(depth[0]) if depth else 50,
    rate_limit_ms=0,
    respect_robots_txt=True,
    stay_on_domain=True,
    download_documents=False,
    content=ContentConfig(include_document_structure=False),  # which it has no use for here, and is slow
    browser=BrowserConfig(mode="never"),
    ssrf=SsrfPolicy(allowlist=[HostMatcher.cidr(f"{urlsplit(url).hostname}/32")]),
)
asyncio.run(main())
