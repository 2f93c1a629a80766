"""CPU milliseconds a page for one engine. The pages come as JSON lines on standard input."""

import json
import sys
import time

XPATH = "//a[@href]"


def engine(name):
    if name.startswith("ripperoni"):
        from ripperoni_scrapy import Document, MarkdownConverter

        return {
            "ripperoni content": lambda html, url: Document(html, url).content(),
            "ripperoni convert": MarkdownConverter.convert,
            "ripperoni symbols": lambda html, url: Document(html, url).symbols(),
            "ripperoni xpath": lambda html, url: Document(html, url).query("xpath", XPATH),
        }[name]
    if name == "trafilatura":
        from trafilatura import extract

        options = {"include_links": True, "include_images": True, "include_formatting": True, "include_comments": False}
        return lambda html, url: extract(html, url=url, output_format="markdown", **options)
    if name == "html-to-markdown":
        from html_to_markdown import convert

        return lambda html, url: convert(html)
    if name == "markdownify":
        from markdownify import markdownify

        return lambda html, url: markdownify(html)
    from parsel import Selector

    if name == "parsel xpath":
        return lambda html, url: [(found.get(), found.root.sourceline) for found in Selector(html).xpath(XPATH)]
    return lambda html, url: [
        (found.root.tag, found.xpath("normalize-space()").get(), found.root.sourceline)
        for found in Selector(html).css("h1, h2, h3, h4, h5, h6, pre")
    ]


pages, run = [json.loads(line) for line in sys.stdin], engine(sys.argv[1])
run(*pages[0])
started = time.process_time()
for page in pages:
    run(*page)
print((time.process_time() - started) / len(pages) * 1000)
