"""`Document` and `MarkdownConverter` are the ways into this package."""

import copy
from functools import cached_property
from typing import Any, NamedTuple, Protocol, runtime_checkable

import msgspec
from turbohtml import Element

from ripperoni_scrapy.errors import QueryError
from ripperoni_scrapy.html import query as queries
from ripperoni_scrapy.html.absent_panels import controls_without_panels, has_hole, label_of
from ripperoni_scrapy.html.class_index import ClassIndex
from ripperoni_scrapy.html.content import choose_content
from ripperoni_scrapy.html.content.choice import Choice
from ripperoni_scrapy.html.deep import DeepNode, to_deep_json, to_deep_xml
from ripperoni_scrapy.html.fragments import map_fragments
from ripperoni_scrapy.html.links import find_links
from ripperoni_scrapy.html.markdown import to_markdown
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.markup import Markup
from ripperoni_scrapy.html.metadata import Metadata, read_metadata
from ripperoni_scrapy.html.positions import Locator
from ripperoni_scrapy.html.query import DIALECTS, Match
from ripperoni_scrapy.html.records import Records
from ripperoni_scrapy.html.style import Style, style_from
from ripperoni_scrapy.html.symbols import SYMBOL_TAGS, Symbol, find_symbols
from ripperoni_scrapy.html.terms import describe_terms, find_terms
from ripperoni_scrapy.html.urls import base_url
from ripperoni_scrapy.html.view_counts import label_view_counts

_TRACKED_TAGS = (*SYMBOL_TAGS, "p")


@runtime_checkable
class Response(Protocol):
    """This is as much of Scrapy's `TextResponse` as is needed."""

    headers: Any

    @property
    def url(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def encoding(self) -> str: ...


class Problem(NamedTuple):
    """A problem is an error that the parser recovered from, under its name in the HTML standard."""

    code: str
    line: int
    column: int


class Content(NamedTuple):
    markdown: str
    method: str
    confidence: float
    lines: dict[Element, int]
    """This gives the line in the Markdown of each heading and code block that reached it."""
    terms: list[dict[str, Any]]
    posts: list[dict[str, Any]]
    product: dict[str, Any]


class _Selection(NamedTuple):
    """A selection is a copy of the page, cut down to its content."""

    tree: Tree
    choice: Choice
    originals: dict[Element, Element]
    """This maps each heading, code block and paragraph of the copy to that of the page."""
    kept: list[Element]
    """These are the page's own headings, code blocks and paragraphs that are content."""
    records: Records
    absent_panels: list[str]
    has_hole: bool
    classes: ClassIndex
    """These are the classes of the whole page."""


class MarkdownConverter:
    @staticmethod
    def convert(html: str | bytes, base_url: str | None = None, **style: Any) -> str:
        """Return the whole of `html` as GitHub-Flavored Markdown. `style` is as for `Document`."""
        chosen = style_from(style)
        tree = Tree(Markup(html).parse(located=False), base_url)
        markdown, _ = to_markdown(tree, chosen.load_serializer(), chosen.load_rules())
        return markdown


class Document:
    """A document parses a page once, and tells what it says and where each thing stands in its source.

    `style` takes the settings that shape the Markdown, in lower case: `keep=[".price"]`, `extractor="trafilatura"`.
    A Scrapy response brings its own URL and encoding. Otherwise `encoding` is the one that text came in, and that the
    queries of its links are spelled in.
    """

    def __init__(
        self,
        html: str | bytes | Response,
        url: str | None = None,
        *,
        xhtml: bool = False,
        encoding: str = "utf-8",
        **style: Any,
    ) -> None:
        if not isinstance(html, str | bytes) and isinstance(html, Response):
            if not xhtml:
                content_type = html.headers.get("Content-Type") or b""
                xhtml = b"xhtml" in content_type
            url = url or html.url
            encoding = html.encoding
            html = html.text
        self.url = url
        self.style = style_from(style)
        source = Markup(html, xhtml=xhtml, encoding=encoding)
        self.html = source.original
        self.dom = source.parse()
        self._locator = Locator(source)

    def content(self) -> str | None:
        """Return the main content as GitHub-Flavored Markdown, or None when there is nothing to read."""
        return self.converted.markdown or None

    def symbols(self) -> list[Symbol]:
        return list(self.symbols_by_element.values())

    def metadata(self) -> Metadata:
        selection = self._selection
        return read_metadata(self.dom, self.url, selection.kept, selection.records.first_post, selection.classes)

    def links(self) -> list[str]:
        return find_links(self.dom, base_url(self.dom, self.url))

    def deep_json(self) -> DeepNode:
        return to_deep_json(self.dom.root or Element("html"), self._locator)

    def deep_xml(self) -> str:
        return to_deep_xml(self.deep_json())

    def query(self, dialect: str, pattern: str) -> list[Match]:
        """Return the matches of a pattern.

        Their lines are those of the source, except for `regex` and `glob`, which search `content()`.
        """
        match dialect:
            case "xpath":
                return queries.query_xpath(self.dom, self._locator, pattern)
            case "css":
                return queries.query_css(self.dom, self._locator, pattern)
            case "jsonpath":
                return queries.query_jsonpath(self.deep_json(), pattern)
            case "regex":
                return queries.query_regex(self.converted.markdown, pattern)
            case "glob":
                return queries.query_glob(self.converted.markdown, pattern)
        raise QueryError(f"unknown dialect {dialect!r}: use one of {', '.join(DIALECTS)}")

    def absent_panels(self) -> list[str]:
        """Return the labels of the content's tabs and accordions whose panels only a browser can open."""
        return self._selection.absent_panels

    def has_hole(self) -> bool:
        """Return whether the content has a place that only a browser fills, such as that of a diagram."""
        return self._selection.has_hole

    def validate(self) -> list[Problem]:
        return [Problem(error.code, error.line, error.col + 1) for error in self.dom.errors]

    def headings_by_fragment(self) -> dict[str, int]:
        """Map each of the page's fragments to the line in `content()` of the heading that it falls under."""
        return map_fragments(self.dom, self.converted.lines)

    @cached_property
    def symbols_by_element(self) -> dict[Element, Symbol]:
        return find_symbols(self.dom, self._locator)

    @cached_property
    def converted(self) -> Content:
        content = self._convert(self._selection)
        if not content.markdown and self.style.content == "main":
            whole = self._select(msgspec.structs.replace(self.style, content="full"))
            return self._convert(whole)._replace(confidence=0.0)
        return content

    @cached_property
    def _selection(self) -> _Selection:
        return self._select(self.style)

    def _select(self, style: Style) -> _Selection:
        dom = copy.deepcopy(self.dom)
        originals = dict(zip(dom.iter_elements(_TRACKED_TAGS), self.dom.iter_elements(_TRACKED_TAGS), strict=True))
        tree = Tree(dom, self.url)
        classes = tree.class_index
        label_view_counts(tree.root)
        closed = controls_without_panels(tree.root)
        choice, records = choose_content(tree, style)
        for node in choice.dropped:
            node.extract()
        absent_panels = [label_of(control) for control in closed if tree.root in control.ancestors]
        records = records.lay_out(tree)
        kept = [originals[element] for element in tree.root.iter_elements(_TRACKED_TAGS) if element in originals]
        return _Selection(tree, choice, originals, kept, records, absent_panels, has_hole(tree), classes)

    def _convert(self, selection: _Selection) -> Content:
        tree, choice, originals, _, records, *_ = selection
        symbols = [element for element in tree.root.iter_elements(SYMBOL_TAGS) if element in originals]
        numbers = {element: number for number, element in enumerate(symbols)}
        sources = [originals[element] for element in symbols]
        terms = find_terms(tree.root)
        for term in terms:
            numbers.setdefault(term.element, len(numbers))
            if term.next_paragraph:
                numbers.setdefault(term.next_paragraph, len(numbers))
        for post in records.posts:
            numbers[post.heading] = len(numbers)
        markdown, lines = to_markdown(tree, self.style.load_serializer(), self.style.load_rules(), numbers)
        symbol_lines = {sources[number]: line for number, line in lines.items() if number < len(sources)}
        all_lines = {element: lines[number] for element, number in numbers.items() if number in lines}
        posts = [
            post.fields | {"markdown_line": all_lines[post.heading]}
            for post in records.posts
            if post.heading in all_lines
        ]
        product = records.product.fields if records.product else {}
        described = describe_terms(terms, all_lines)
        return Content(markdown, choice.method, choice.confidence, symbol_lines, described, posts, product)
