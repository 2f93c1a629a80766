"""A floor under the choice of content: seeded, model-written pages whose content is known word for word."""

import random
import re
from collections import Counter
from statistics import fmean

import pytest
import turbohtml

from ripperoni_scrapy import Document
from tests.rendering import render

WORDS = """the board met on Tuesday and agreed that an old pier will be rebuilt before winter storms reach our harbour
while local crews repair nets boats with care because each season brings new work for people who live there""".split()  # noqa: SIM905


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        # One site in three has class names that say nothing, as a CSS framework makes them.
        self.has_names = seed % 3 != 0

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count)).capitalize()

    def paragraphs(self, count):
        sentences = (" ".join(f"{self.words(14)}." for _ in range(self.random.randint(2, 4))) for _ in range(count))
        return "".join(f"<p>{text}</p>" for text in sentences)

    def box(self, name, inside):
        return f'<div class="{name if self.has_names else f"css-{sum(name.encode()):x}"}">{inside}</div>'

    def links(self, count, length):
        items = (f"<li><a href=/{number}>{self.words(length)}</a>" for number in range(count))
        return f"<ul>{''.join(items)}</ul>"

    def exhibit(self):
        return self.random.choice(
            [
                f"<h2>{self.words(3)}</h2>",
                self.box("table-wrap", f"<table><tr><th>Part <th>Sum <tr><td>{self.words(2)} <td>4 </table>"),
                f"<figure><img src=/a.jpg><figcaption>{self.words(6)}</figcaption></figure>",
                f"<ul><li>{self.words(4)} <li>{self.words(5)} </ul>",
                f"<pre>{self.words(4)}</pre>",
            ]
        )

    def post(self):
        parts = (self.exhibit() + self.paragraphs(2) for _ in range(self.random.randint(1, 4)))
        body = self.paragraphs(2) + "".join(parts)
        comments = "".join(self.box("comment", f"<b>{self.words(1)}</b>{self.paragraphs(1)}") for _ in range(3))
        after = self.box("related", f"<h3>Related</h3>{self.links(4, 7)}")
        after += f"<section id=comments><h3>3 comments</h3>{comments}<form><textarea></textarea></form></section>"
        return body, f"<article>{self.box('entry-content', body)}</article>{after}"

    def thread(self):
        posts = [self.paragraphs(self.random.randint(1, 2)) for _ in range(6)]
        poster = self.box("user-info", "<a href=/u>skipper</a> <span>Posts: 31</span>")
        return "".join(posts), "".join(self.box("post", poster + self.box("post-body", post)) for post in posts)

    def page(self, kind):
        """Its HTML, and that of its content."""
        title = f"<h1>{self.words(5)}</h1>"
        content, markup = getattr(self, kind)()
        header = f"<header><a href=/>Harbour</a><nav>{self.links(9, 1)}</nav></header>"
        sidebar = self.box("sidebar", self.box("widget", f"<h3>Popular</h3>{self.links(6, 6)}"))
        footer = f"<footer><p>Copyright 2024 Harbour. All rights reserved.</p>{self.links(8, 2)}</footer>"
        extra = self.box("share", "<a href=/s>Share</a>")
        return header + self.box(
            "wrap", self.box("content", title + markup) + sidebar
        ) + extra + footer, title + content


def words_in(html):
    return Counter(re.findall(r"\w+", turbohtml.parse(html.replace("<", " <")).text.lower()))


@pytest.mark.parametrize(("kind", "floor"), [("post", 0.97), ("thread", 0.95)])
def test_the_mean_f1_stays_above_its_floor(kind, floor):
    scores = []
    for seed in range(30):
        html, content = Author(seed).page(kind)
        got, wanted = words_in(render(Document(html, "https://example.com/a/b").content())), words_in(content)
        scores.append(2 * (got & wanted).total() / (got.total() + wanted.total()))
    assert fmean(scores) >= floor
