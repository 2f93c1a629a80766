"""Decode a page's source text, and parse it."""

import html
import re

from w3lib.encoding import html_to_unicode
lazy import turbohtml

from ripperoni_scrapy.errors import PageTooLargeError
lazy from ripperoni_scrapy.html.urls import encode_queries

MAX_PAGE_SIZE = 32 * 1024 * 1024
MAX_TAGS = 2_000_000

_XHTML_START = re.compile(r"""<\?xml\s|<html\s[^<>]*xmlns\s*=\s*["']http://www\.w3\.org/1999/xhtml""")
_XHTML_START_WITHIN = 1000
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_VOID_TAG = re.compile(rf"<(?:{_VOID})\b")
_INTERNAL_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*+\[")
_XML_ONLY = re.compile(
    rf"""<(?: (?=[^<>]*+(?<=/)>)(?!(?:{_VOID})\b)(?P<tag>[a-z][\w:.-]*+)
              (?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+(?P<slash>/>)
            | !\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
            | !DOCTYPE[^<>\[]*+(?P<subset>\[.*?(?:\](?=\s*>)|\Z))
            | !--.*?(?:-->|\Z)
            | (?P<raw>script|style)\b(?:[^<]++|<(?!/(?P=raw)))*+ )""",
    re.DOTALL | re.VERBOSE,
)


class Markup:
    """`text` is what the parser reads. `shifts` says where it is longer than the `original`, and by how much so far."""

    def __init__(self, markup: str | bytes, *, xhtml: bool = False, encoding: str = "utf-8") -> None:
        self.encoding, text = decode(markup, encoding)
        if len(text) > MAX_TAGS and text.count("<") > MAX_TAGS:
            raise PageTooLargeError(f"the page has more than the limit of {MAX_TAGS:,} tags")
        self.original = self.text = text
        self.shifts: list[tuple[int, int]] = []
        if xhtml or _XHTML_START.search(text, 0, _XHTML_START_WITHIN):
            self.original = normalize_newlines(text)
            self.text = _XML_ONLY.sub(self._as_html, self.original) if _may_need_xml(text) else self.original

    def parse(self, *, located: bool = True) -> turbohtml.Document:
        dom = turbohtml.parse(
            self.text, positions=located, source_locations=located, allow_declarative_shadow_roots=False
        )
        encode_queries(dom, self.encoding)
        return dom

    def _as_html(self, match: re.Match[str]) -> str:
        """Respell what only XML understands. No XML parser runs, so no entity is ever fetched or expanded."""
        if match["slash"]:
            spelled = f"{match[0][:-2]}></{match['tag']}>"
        elif match["cdata"] is not None:
            spelled = html.escape(match["cdata"], quote=False)
        elif match["subset"]:
            spelled = match[0].replace(match["subset"], re.sub(r".", " ", match["subset"]))
        else:
            return match[0]
        shift = len(spelled) - len(match[0])
        if self.shifts:
            _, earlier_shift = self.shifts[-1]
            shift += earlier_shift
        self.shifts.append((match.end() + shift, shift))
        return spelled


def _may_need_xml(text: str) -> bool:
    """Most XHTML is written so that it reads as HTML too: it has no CDATA, and closes only void elements with `/>`."""
    if "<![CDATA[" in text or _INTERNAL_SUBSET.search(text):
        return True
    return not all(_VOID_TAG.match(before, before.rfind("<")) for before in text.split("/>")[:-1])


def decode(markup: str | bytes, encoding: str) -> tuple[str, str]:
    """Return the markup's encoding and its text. Bytes tell their own encoding."""
    if not isinstance(markup, str | bytes):
        raise TypeError(f"a page must be str, bytes or a text response, not {type(markup).__name__}")
    if len(markup) > MAX_PAGE_SIZE:
        raise PageTooLargeError(f"the page is larger than the limit of {MAX_PAGE_SIZE >> 20} MiB")
    if isinstance(markup, bytes):
        return html_to_unicode(None, markup)
    return encoding, markup.removeprefix("\ufeff")


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
