"""Read what a page says about itself, in its markup or around its headline. What it does not say is absent."""

from collections.abc import Iterable
from typing import Any

from turbohtml import Document, Element

from ripperoni_scrapy.html.class_index import ClassIndex
from ripperoni_scrapy.html.metadata.authors import find_author
from ripperoni_scrapy.html.metadata.dates import find_dates
from ripperoni_scrapy.html.metadata.declarations import Declarations
from ripperoni_scrapy.html.metadata.layout import Layout
from ripperoni_scrapy.html.metadata.mail import mail_header
from ripperoni_scrapy.html.metadata.tags import find_tags
from ripperoni_scrapy.html.metadata.titles import find_title
from ripperoni_scrapy.html.metadata.versions import find_version
from ripperoni_scrapy.html.urls import base_url
from ripperoni_scrapy.printable import printable
from ripperoni_scrapy.urls import resolve

type Metadata = dict[str, Any]


def read_metadata(
    dom: Document, url: str | None, kept: list[Element], first_post: dict[str, Any], classes: ClassIndex
) -> Metadata:
    """Return the page's metadata. `kept` has the headings and paragraphs of `dom` that are its content, in order.

    A thread has the author and the date of its first post.
    """
    base = base_url(dom, url)
    declared = Declarations(dom)
    title, headline = find_title(dom, declared, kept, url)
    layout = Layout(dom, headline, kept, classes)
    language = (_first(declared.values("language")) or _language_among_alternates(dom, base, url)).replace("_", "-")
    canonical = _first(resolve(base, address) for address in declared.values("canonical"))
    published, modified = find_dates(declared, layout, language, url or canonical)
    if headline and not first_post:
        first_post = mail_header(headline)
    posted = first_post.get("published", "")
    if not (published or "").startswith(posted):  # on the same day, what is declared may have the time too
        published = posted
    metadata = {
        "title": printable(title),
        "description": _first(declared.values("description")),
        "author": first_post.get("author") or printable(find_author(declared, layout)),
        "published": published,
        "modified": modified,
        "tags": find_tags(dom, declared, layout),
        "language": language,
        "version": printable(find_version(dom, declared, url)),
        "site_name": _first(declared.values("site_name")),
        "canonical": canonical,
        "image": _first(resolve(base, address) for address in declared.values("image")),
        "json_ld": declared.json_ld.blocks,
    }
    return {field: value for field, value in metadata.items() if value}


def _language_among_alternates(dom: Document, base: str | None, url: str | None) -> str:
    alternates = dom.select("link[hreflang][href]:not([hreflang=x-default])")
    return _first(link.attr("hreflang") for link in alternates if url and resolve(base, link.attr("href") or "") == url)


def _first(values: Iterable[str | None]) -> str:
    return next(filter(None, values), "")
