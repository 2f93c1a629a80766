"""Find the pages that a page points to."""

import re

from turbohtml import Document

from ripperoni_scrapy.html.urls import resolve_link
from ripperoni_scrapy.urls import is_route, is_same_site, resolve

_REFRESH = re.compile(
    r"\s*+(?=[\d.])(?P<delay>\d*+)[\d.]*+(?:$|(?=[\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(?P<target>.*))",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_SCRIPT_REDIRECT = re.compile(
    r"""\s*(?:(?:window\.)?(?:setTimeout\(|onload\s*=)\s*(?:function\s*)?\(\)\s*+(?:=>)?\s*+\{?\s*+)?
        (?:(?:window|document|top|self)\.)*location(?:\.href\s*=|\s*=|\.(?:replace|assign)\()\s*
        (["'])(?P<url>[^"'\n]+)\1(?:\s*\+\s*(?:window\.)?location\.(?:hash|search))*[\s\d,;)}]*""",
    re.VERBOSE,
)
_LONGEST_REDIRECT_SCRIPT = 2000
_LONGEST_REDIRECT_DELAY = 10


def find_links(dom: Document, base: str | None) -> list[str]:
    """Return absolute http(s) URLs in order of appearance, each once, and without fragments other than routes."""
    elements = dom.iter_elements(("a", "area", "frame", "iframe"))
    references: dict[str, None] = {}
    for reference in dict.fromkeys([element.attr("href") or element.attr("src") or "" for element in elements]):
        address, _, fragment = reference.partition("#")
        if fragment and is_route(fragment):
            references[reference] = None
        else:
            references[address] = None
    urls = (resolve_link(base, reference) for reference in references if reference)
    return list(dict.fromkeys(url for url in urls if url and url.startswith(("http:", "https:"))))


def find_foreign_frame(dom: Document, url: str, links: list[str]) -> str | None:
    """Return the page of another site that this one only frames, as a parked domain does."""
    frames = dom.select("frame[src], iframe[src]:not(noscript *)")
    has_own_text = any(element.text.strip() for element in dom.select(":is(h1, h2, p):not(noframes *, noscript *)"))
    if len(frames) != 1 or has_own_text or any(is_same_site(url, link) for link in links):
        return None
    target = resolve(url or None, frames[0].attr("src") or "")
    return target if target in links else None


def find_refresh(dom: Document, base: str | None) -> str | None:
    """Return where a <meta> refresh sends the reader straight away."""
    instructions = (tag.attr("content") or "" for tag in dom.select("meta[http-equiv=refresh i]:not(noscript *)"))
    return refresh_target(next(filter(_REFRESH.match, instructions), ""), base)


def refresh_target(instruction: str, base: str | None) -> str | None:
    """Return where the value of a <meta> refresh, or of a Refresh header, sends the reader straight away."""
    match = _REFRESH.match(instruction)
    if match is None or float(match["delay"] or 0) > _LONGEST_REDIRECT_DELAY:
        return None
    target = match["target"] or ""
    if target.startswith(("'", '"')):
        quote = target[0]
        target, _, _ = target[1:].partition(quote)
    return resolve(base, target) if target.strip() else None  # with no URL, the page reloads itself


def find_script_redirect(dom: Document, base: str | None) -> str | None:
    """Return where a script that does nothing else sends the reader."""
    for script in dom.select("script:not([src])"):
        if len(script.text) >= _LONGEST_REDIRECT_SCRIPT:
            continue
        if match := _SCRIPT_REDIRECT.fullmatch(script.text):
            return resolve(base, match["url"].replace("\\/", "/"))
    return None
