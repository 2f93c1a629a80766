"""Score each corpus by its own measure, taken on the text that cmark-gfm renders from the Markdown."""

import re
from collections import Counter
from statistics import fmean

import cmarkgfm
import turbohtml

from ripperoni_scrapy.html.elements import BLOCKS
from training.examples import words


def rendered_text(markdown):
    options = cmarkgfm.Options.CMARK_OPT_FOOTNOTES | cmarkgfm.Options.CMARK_OPT_UNSAFE
    page = turbohtml.parse(
        cmarkgfm.markdown_to_html_with_extensions(markdown, options, ["table", "strikethrough", "tasklist"])
    )
    for element in list(page.iter_elements(BLOCKS | {"br"})):
        element.insert_after(turbohtml.Text(" "))
    return " ".join(page.text.split())


def f1(precision, recall):
    return 2 * precision * recall / (precision + recall)


def by_words(results):
    counts = [(Counter(words(text)), Counter(words(page["text"]))) for page, text in results]
    return fmean(
        2 * (got & wanted).total() / (got.total() + wanted.total()) if got or wanted else 1 for got, wanted in counts
    )


def by_shingles(results):
    def shingles(text):
        tokens = re.findall(r"\w+", text)
        return Counter(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))

    counts = [(shingles(text), shingles(page["text"])) for page, text in results]
    precision = fmean((got & wanted).total() / got.total() for got, wanted in counts if got)
    return f1(precision, fmean((got & wanted).total() / wanted.total() for got, wanted in counts if wanted))


def by_snippets(results):
    right, wrong = (
        sum(" ".join(snippet.split()) in text for page, text in results for snippet in page[key])
        for key in ("with", "without")
    )
    return f1(right / (right + wrong), right / sum(len(page["with"]) for page, _ in results))


def report(pages, markdowns):
    groups = {}
    for page, markdown in zip(pages, markdowns, strict=True):
        result = page, rendered_text(markdown)
        groups.setdefault(page["corpus"], []).append(result)
        if page["type"] != page["corpus"]:
            groups.setdefault(f"{page['corpus']}: {page['type']}", []).append(result)
    for name, results in sorted(groups.items()):
        first_page, _ = results[0]
        measure = {"news": by_shingles, "multilingual": by_snippets}.get(first_page["type"], by_words)
        print(f"{name:22} {len(results):5} pages  F1 {measure(results):.3f}")
