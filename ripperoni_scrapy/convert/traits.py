"""What an HTML page tells a crawl: where its links lead and what they do, and what it says of itself."""

import re
from itertools import filterfalse

from turbohtml import Document as Dom
from turbohtml import Element

from ripperoni_scrapy import actions
from ripperoni_scrapy.convert.attachments import documents_linked_in, is_twin
from ripperoni_scrapy.convert.fingerprints import fingerprint_of
from ripperoni_scrapy.convert.kinds import content_links, evident_kind, is_link_list, revisions_in
from ripperoni_scrapy.convert.page import Kind, Traits
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.document.elements import part_of
from ripperoni_scrapy.document.urls import base_url, link_target, resolve_link
from ripperoni_scrapy.platforms import PLATFORMS, UNKNOWN, Platform
from ripperoni_scrapy.urls import adds_options, host_of, page_url, resolve

_BY_MARKUP = {name: platform.markup for name, platform in PLATFORMS.items() if platform.markup}
_ANY_MARKUP = ", ".join(_BY_MARKUP.values())
_FURTHER_PAGES = "link:is([rel~=next i], [rel~=prev i], [rel~=alternate i][hreflang])[href]"
_FEEDS = "link[rel~=alternate i]:is([type*='rss+xml' i], [type*='atom+xml' i])[href]"
_ROBOTS = "meta[name=robots i]"
# A script is meant to send these as forms, or to ask first.
_SCRIPTED = "a:is([data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm]):not([data-method=get i])"
_NOFOLLOW = "a[rel~=nofollow i][href*='?']"
_LINKS_BUT_HTML = "a[href]:not([href^='#'], [href*='.html'])"
_MENUS = "ul, ol, dl, table, nav, aside, header, footer, main"
_NOINDEX = re.compile(r"(?:^|,)\s*(?:noindex|none)\b", re.IGNORECASE)
_CANONICAL_HEADER = re.compile(r"<([^<>]*)>[^<>]*?rel\s*=\s*\"?canonical", re.IGNORECASE)
_LONGEST_LABEL = 60


def traits_of(source: Source, dom: Dom, markdown: str, title: str, links: list[str]) -> Traits:
    base, head = base_url(dom, source.url or None), part_of(dom, "head")
    name = _platform_of(dom, head)
    platform = PLATFORMS.get(name, UNKNOWN)
    kind = _declared_kind(dom, platform) or evident_kind(source.url, markdown, title)
    is_start = source.depth == 0
    # No crawl leaves its domain, so other links need no judging. A start page's log-out link may lead anywhere.
    domain = "" if is_start else ".".join(host_of(source.url).split(".")[-2:])
    links = [url for url in links if domain in url]
    acting = _actions_of(dom, base, markdown, links, domain)
    views = {url for url in _targets(dom, _NOFOLLOW, base) if adds_options(url, source.url)}
    views.update(_targets(dom, platform.view_links, base), revisions_in(source.url, markdown))
    views.update(url for url in links if is_twin(url, source.url))
    documents = documents_linked_in(markdown, links)
    lists_links = is_link_list(markdown)
    robots = (source.headers.get("x-robots-tag", ""), *(tag.attr("content") or "" for tag in head.select(_ROBOTS)))
    return Traits(
        links=[url for url in links if url not in acting and url not in views] + _targets(head, _FURTHER_PAGES, base),
        actions=sorted(acting),
        views=sorted(views - acting),
        entries=content_links(markdown) if is_start or lists_links or kind == "listing" else [],
        indexes=_indexes(dom, platform, base, is_start=is_start),
        feeds=_targets(head, _FEEDS, base)[:1] if is_start else [],
        documents=[url for url in documents if url not in acting and url not in views],
        title=title,
        canonical=_canonical_of(source, head, base),
        noindex=platform.has_true_noindex and any(map(_NOINDEX.search, robots)),
        platform=name,
        kind=kind,
        is_link_list=lists_links,
        fingerprint=fingerprint_of(markdown, source.url),
    )


def _platform_of(dom: Dom, head: Element) -> str:
    for tag in head.select("meta[name=generator i]"):
        generator = (tag.attr("content") or "").lower()
        for name, platform in PLATFORMS.items():
            if platform.generator and generator.startswith(platform.generator.lower()):
                return name
    body = part_of(dom, "body")
    outermost = (element for element in (body.parent, body, *body.children) if isinstance(element, Element))
    marked = head.select_one(_ANY_MARKUP) or next((box for box in outermost if box.matches(_ANY_MARKUP)), None)
    return next(name for name, markup in _BY_MARKUP.items() if marked.matches(markup)) if marked else ""


def _targets(scope: Dom | Element, selector: str, base: str | None) -> list[str]:
    references = (link.attr("href") for link in scope.select(selector)) if selector else ()
    urls = (_resolved(base, reference.partition("#")[0]) for reference in references if reference)
    return list(dict.fromkeys(filter(None, urls)))


def _actions_of(dom: Dom, base: str | None, markdown: str, links: list[str], domain: str) -> set[str]:
    acting = set(_targets(dom, _SCRIPTED, base))
    menus: dict[Element | None, actions.Menu] = {}
    content: set[str] | None = None
    has_doubtful_html = any(".html" in url for url in filterfalse(actions.is_plain_file, links))
    for anchor in dom.select("a[href]" if has_doubtful_html else _LINKS_BUT_HTML):
        reference = (anchor.attr("href") or "").partition("#")[0]
        if not reference or actions.is_plain_file(reference) or not (url := _resolved(base, reference)):
            continue
        if domain not in url:
            continue
        label = _label_of(anchor)
        if not actions.may_act(url, label):
            continue
        box = anchor.closest(_MENUS)
        if box not in menus:
            menus[box] = actions.Menu(_targets(box, "a", base) if box else ())
        if content is None:
            content = set(content_links(markdown))
        is_in_content = link_target(base, reference) in content and not anchor.closest("nav, header, footer")
        is_code = bool(anchor.closest("code, pre") or anchor.select_one("code"))
        if actions.acts(actions.Link(url, label, is_in_content, is_code, menus[box])):
            acting.add(url)
    return acting


def _resolved(base: str | None, reference: str) -> str | None:
    url = resolve_link(base, reference)
    return url if url and url.startswith("http") else None


def _label_of(anchor: Element) -> str:
    text = anchor.text
    if not text or text.isspace():
        image = anchor.select_one("img[alt]")
        return anchor.attr("aria-label") or anchor.attr("title") or (image and image.attr("alt")) or ""
    return " ".join(text.split())[:_LONGEST_LABEL]


def _declared_kind(dom: Dom, platform: Platform) -> Kind | None:
    selectors: dict[Kind, str] = {"missing": platform.missing, "view": platform.views, "listing": platform.listings}
    return next((kind for kind, selector in selectors.items() if selector and dom.select_one(selector)), None)


def _indexes(dom: Dom, platform: Platform, base: str | None, *, is_start: bool) -> list[str]:
    urls = _targets(dom, platform.index_links, base)
    if is_start and platform.all_pages:
        selector, pattern, replacement = platform.all_pages
        urls += [re.sub(pattern, replacement, url, count=1) for url in _targets(dom, selector, base)[:1]]
    return urls


def _canonical_of(source: Source, head: Element, base: str | None) -> str | None:
    in_header = _CANONICAL_HEADER.search(source.headers.get("link", ""))
    urls = [resolve(base, in_header[1])] if in_header else _targets(head, "link[rel~=canonical i]", base)
    return page_url(urls[0]) if urls and urls[0] else None
