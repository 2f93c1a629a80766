"""Random trees keep their text and structure through Markdown and back."""

import random
from html import escape

import pytest
import turbohtml

from ripperoni_scrapy import MarkdownConverter
from tests.rendering import render

WORDS = ["alpha", "b", "snake_case", "漢字", "é", "10", "x1"]
TRICKY = [
    *"*_`~[]()<>#|\\&!-+=:.,'\"。「€",
    "**",
    "1.",
    "2)",
    "&amp;",
    "<b>",
    "---",
    "```",
    "[x]",
    "[^1]",
    "[a]: b",
    ":-:",
    "~~",
]
STRUCTURE = ("h2", "h3", "pre", "blockquote", "li", "table", "td", "hr", "img")


class Trees:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def some(self, make, most=3):
        return "".join(make() for _ in range(self.random.randint(1, most)))

    def text(self):
        return escape(self.some(lambda: self.random.choice(self.random.choice([WORDS, WORDS, TRICKY, TRICKY, " "])), 4))

    def inline(self, depth=0, banned=()):
        tag = self.random.choice(["", "", "", "b", "i", "del", "code", "a", "span", "br", "img"] if depth < 3 else [""])
        if not tag or tag in banned:
            return self.text()
        if tag in ("br", "img"):
            return "<br>" if tag == "br" else f'<img src="/i_(1).png" alt="{self.text()}">'
        if tag == "code":
            return f"<code>{self.text()}<span>{self.text()}</span></code>"
        inner = self.some(lambda: self.inline(depth + 1, (*banned, "a") if tag == "a" else banned))
        return f'<a href="/a b_c">w{inner}</a>' if tag == "a" else f"<{tag}>{inner}</{tag}>"

    def line(self):
        return self.some(self.inline) + self.random.choice(WORDS) + self.inline()

    def block(self, depth=0):
        tag = self.random.choice(
            ["p", "p", "h2", "h3", "pre", "hr", "table", *["ul", "ol", "blockquote", "div"] * (depth < 3)]
        )
        if tag == "hr":
            return "<hr>"
        if tag == "pre":
            lines = self.some(lambda: self.random.choice(["", "  "]) + self.text() + self.random.choice(["\n", "\n\n"]))
            return f"<pre>start\n{lines}end</pre>"
        if tag == "table":
            return f"<table><tr><th>{self.line()}<th>b{self.some(lambda: f'<tr><td>{self.line()}<td>{self.line()}')}</table>"
        if tag in ("ul", "ol"):
            inner = self.some(lambda: f"<li>{self.line()}{self.random.choice(['', self.block(depth + 1)])}</li>")
            if "<h2>" in inner or "<h3>" in inner:
                tag = "ol"  # bullets with headings would become sections
        elif tag in ("blockquote", "div"):
            inner = f"<p>{self.line()}</p>{self.some(lambda: self.block(depth + 1))}"
        else:
            inner = self.line()
        return f"<{tag}>{inner}</{tag}>"


def facts(html):
    body = turbohtml.parse(html).select_one("body")
    in_links = "".join("".join(link.text for link in body.select("a")).split())
    code = [block.text.strip("\n") for block in body.select("pre")]
    structure = [(element.tag, len(element.select("li"))) for element in body.iter_elements(STRUCTURE)]
    for element in body.select("br, p, li, td, th, div, blockquote, pre, h2, h3"):
        element.insert_before(turbohtml.Text(" "))
        element.insert_after(turbohtml.Text(" "))
    return body.text.split(), structure, code, in_links


def letters_in(html, selector):
    return "".join(c for element in turbohtml.parse(html).select(selector) for c in element.text if c.isalnum())


@pytest.mark.parametrize("serializer", ["turbohtml", "markdownify"])
def test_text_and_structure_survive(serializer):
    for seed in range(1000 if serializer == "turbohtml" else 300):
        trees = Trees(seed)
        html = f"<p>first</p>{trees.some(trees.block)}<p>last</p>"  # a rule at either end would go
        markdown = MarkdownConverter.convert(html, "https://example.com/", serializer=serializer)
        assert facts(render(markdown)) == facts(html), f"seed {seed}\n{html}\n{markdown}"


def test_emphasis_between_spaces_always_survives():
    for seed in range(500):
        trees = Trees(seed)
        html = " ".join(f"<{tag}>{trees.text()}</{tag}>" for tag in trees.random.choices(["strong", "em", "del"], k=4))
        rendered = render(MarkdownConverter.convert(html))
        for tag in ("strong", "em", "del"):
            assert letters_in(rendered, tag) == letters_in(html, tag), html
