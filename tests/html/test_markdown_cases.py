"""Hard cases, model-written after public bug reports and the markup of site generators."""

import json
from pathlib import Path

import lxml.html
import pytest

from ripperoni_scrapy import Document, MarkdownConverter
from tests.rendering import render

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent.parent / "data/markdown-cases.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("serializer", ["turbohtml", "markdownify"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, serializer):
    if case.get("through") == "content":
        markdown = Document(case["html"], case["url"], serializer=serializer).content()
    else:
        markdown = MarkdownConverter.convert(case["html"], case["url"], serializer=serializer)
    rendered = lxml.html.document_fromstring(f"<html><body>{render(markdown)}</body></html>")
    for check in case["expect"]:
        if "xpath" in check:
            assert rendered.xpath(f"boolean({check['xpath']})"), markdown
        elif "md_contains" in check:
            assert check["md_contains"] in markdown
        else:
            assert check["md_lacks"] not in markdown
