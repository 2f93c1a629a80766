"""The tree that rules get, and the plug-ins that work on it."""

import markdownify
import pytest

from ripperoni_scrapy import Choice, Document, MarkdownConverter
from ripperoni_scrapy.errors import SetupError

WAITING = '<!--$?--><template id="B:0"></template><p>Wait</p><!--$-->more<!--/$--><!--/$-->'
ASSEMBLED = {
    "a segment with another number": (
        f'{WAITING}<p>end</p><div hidden id="S:4"><p>late</p></div><script>$RC("B:0","S:4")</script>',
        "late\n\nend",
    ),
    "a segment in a segment": (
        f'{WAITING}<p>end</p><div hidden id="S:0">a <template id="P:1"></template></div><div hidden id="S:1">b</div>',
        "a b\n\nend",
    ),
    "streamed rows": (
        '<table><tr><th>a<th>b</tr><template id="P:1"></template></table><table hidden><tbody id="S:1"><tr><td>1<td>2',
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
    ),
    "a segment that never came": (WAITING, "Wait\n\nmore"),
    "a segment that holds its own place": ('<div id="S:0">a<template id="B:0"></template></div>', "a"),
    "slots and their defaults": (
        "<x-a><template shadowrootmode=open><h2><slot name=t>No</slot></h2><slot></slot><p><slot name=f>Yes</slot></p>"
        "</template><p>Body</p><span slot=t>Title</span></x-a>",
        "## Title\n\nBody\n\nYes",
    ),
    "a slot passed on": (
        "<x-a><template shadowrootmode=open><x-b><template shadowrootmode=open><h2><slot></slot></h2></template>"
        "<slot></slot></x-b></template>Title</x-a>",
        "## Title",
    ),
}


@pytest.mark.parametrize("name", ASSEMBLED)
def test_parts_are_put_in_place(name):
    html, markdown = ASSEMBLED[name]
    assert MarkdownConverter.convert(f"<body>{html}") == markdown


def test_a_moved_heading_keeps_its_line():
    page = Document(f'<body>{WAITING}<h2 id=b>B</h2><div hidden id="S:0"><h2 id=a>A</h2></div>', content="full")
    assert {heading.text: line for heading, line in page.converted.lines.items()} == {"A": 1, "B": 3}


def test_a_class_that_a_rule_adds_counts_whatever_the_extractor_asked():
    def curious(tree):
        assert not tree.class_names
        return Choice([], "curious")

    def mark_tips(tree):
        tree.select("div")[0].add_class("tip")

    assert Document("<div>Rest it.</div>", extractor=curious, rules=mark_tips).content() == "> [!TIP]\n> Rest it."


def test_a_serializer_may_be_a_class():
    class Marking(markdownify.MarkdownConverter):
        def convert_mark(self, el, text, parent_tags):
            return f"=={text}=="

    assert MarkdownConverter.convert("<mark>a</mark>", serializer=Marking) == "==a=="


@pytest.mark.parametrize("style", [{"keep": "p["}, {"drop": [">>"]}, {"rules": [3]}, {"serializer": len}])
def test_a_bad_option_is_a_setup_error(style):
    with pytest.raises(SetupError):
        Document("<p>a</p>", **style).content()
