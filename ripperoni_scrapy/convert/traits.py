"""What an HTML page tells a crawl: where its links lead and what they do, and what it says of itself."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from turbohtml import Document as Dom
from turbohtml import Element

from ripperoni_scrapy import actions
from ripperoni_scrapy.convert.fingerprints import fingerprint_of
from ripperoni_scrapy.convert.page import Kind, Traits
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.document.elements import part_of
from ripperoni_scrapy.document.urls import base_url, link_target
from ripperoni_scrapy.platforms import PLATFORMS, UNKNOWN, Platform
from ripperoni_scrapy.urls import adds_options, page_url, resolve

_BY_MARKUP = {name: platform.markup for name, platform in PLATFORMS.items() if platform.markup}
_ANY_MARKUP = ", ".join(_BY_MARKUP.values())
_FURTHER_PAGES = "link:is([rel~=next i], [rel~=prev i], [rel~=alternate i][hreflang])[href]"
_FEEDS = "link[rel~=alternate i]:is([type*='rss+xml' i], [type*='atom+xml' i])[href]"
_ROBOTS = "meta[name=robots i]"
_SCRIPTED = ("data-method", "data-turbo-method", "data-confirm", "data-turbo-confirm")
_NOINDEX = re.compile(r"(?:^|,)\s*(?:noindex|none)\b", re.IGNORECASE)
_CANONICAL_HEADER = re.compile(r"<([^<>]*)>[^<>]*?rel\s*=\s*\"?canonical", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]\n]*)\]\((http[^)\s]*)\)")
_SUBHEADING = re.compile(r"^(?:[-*] |\d+\. )?#{2,6} (.*)", re.MULTILINE)
_NOT_FOUND = re.compile(
    r"\W*(?:(?:oops|sorry|error|fehler|erreur|404)\W*)*(?:404|(?:(?:the|this|that) )?(?:\w+ )?"
    r"(?:not found|(?:could|can) ?n.?t be found|does ?n.?t exist(?: yet)?)|(?:seite )?nicht gefunden"
    r"|page (?:introuvable|non trouvée)"
    r"|página n(?:o|ão) encontrada|pagina (?:non trovata|niet gevonden)|nie znaleziono strony|страница не найдена"
    r"|ページが見つかりません\w*|页面(?:未找到|不存在))(?:\W+(?:404|error))*\W*(?:$|[-|–·] )",
    re.IGNORECASE,
)
_ABOUT_ERRORS = re.compile(r"404|not.?found|error|status", re.IGNORECASE)
_LONGEST_NOTICE = 600
_LONGEST_LISTING = 100_000
_LONGEST_LABEL = 60


def traits_of(source: Source, dom: Dom, markdown: str, title: str, links: list[str]) -> Traits:
    base, head = base_url(dom, source.url or None), part_of(dom, "head")
    name = _platform_of(dom, head)
    platform = PLATFORMS.get(name, UNKNOWN)
    acting, views = _sort_links(dom, base, source.url, markdown, links)
    views |= set(_targets(dom, platform.view_links, base))
    kind = _kind_of(dom, platform, source.url, markdown, title)
    is_link_list = _is_link_list(markdown)
    is_start = source.depth == 0
    robots = (source.headers.get("x-robots-tag", ""), *(tag.attr("content") or "" for tag in head.select(_ROBOTS)))
    return Traits(
        links=[url for url in links if url not in acting and url not in views] + _targets(head, _FURTHER_PAGES, base),
        actions=sorted(acting),
        views=sorted(views - acting),
        entries=_content_links(markdown) if is_start or is_link_list or kind == "listing" else [],
        indexes=_indexes(dom, platform, base, is_start=is_start),
        feeds=_targets(head, _FEEDS, base)[:1] if is_start else [],
        title=title,
        canonical=_canonical_of(source, head, base),
        noindex=platform.has_true_noindex and any(map(_NOINDEX.search, robots)),
        platform=name,
        kind=kind,
        is_link_list=is_link_list,
        fingerprint=fingerprint_of(markdown, source.url),
    )


def _platform_of(dom: Dom, head: Element) -> str:
    for tag in head.select("meta[name=generator i]"):
        generator = (tag.attr("content") or "").lower()
        for name, platform in PLATFORMS.items():
            if platform.generator and generator.startswith(platform.generator.lower()):
                return name
    marked = dom.select_one(_ANY_MARKUP)
    return next(name for name, markup in _BY_MARKUP.items() if marked.matches(markup)) if marked else ""


def _targets(scope: Dom | Element, selector: str, base: str | None) -> list[str]:
    references = (link.attr("href") for link in scope.select(selector)) if selector else ()
    urls = (resolve(base, reference.partition("#")[0]) for reference in references if reference)
    return list(dict.fromkeys(url for url in urls if url and url.startswith("http")))


def _sort_links(dom: Dom, base: str | None, own_url: str, markdown: str, links: list[str]) -> tuple[set[str], set[str]]:
    """The links that act, and those that the page marks as other ways to look at itself."""
    acting: set[str] = set()
    views: set[str] = set()
    folders: Counter[str] | None = None
    for anchor in dom.iter_elements("a"):
        reference = (anchor.attr("href") or "").partition("#")[0]
        if not reference or not (url := _resolved(base, reference)):
            continue
        label = _label_of(anchor)
        if len(anchor.attrs) > 1 and _is_scripted(anchor):
            acting.add(url)
        elif actions.may_act(url, label):
            folders = folders or Counter(map(_folder_of, links))
            is_in_content = f"]({link_target(base, reference)}" in markdown and not anchor.closest(
                "nav, header, footer"
            )
            is_code = bool(anchor.closest("code, pre") or anchor.select_one("code"))
            if actions.acts(actions.Link(url, label, is_in_content, is_code, folders[_folder_of(url)] - 1)):
                acting.add(url)
        if "?" in reference and "nofollow" in (anchor.attr("rel") or "") and adds_options(url, own_url):
            views.add(url)
    return acting, views


@lru_cache(maxsize=4096)
def _resolved(base: str | None, reference: str) -> str | None:
    url = resolve(base, reference)
    return url if url and url.startswith("http") else None


def _label_of(anchor: Element) -> str:
    text = anchor.text
    if not text or text.isspace():
        image = anchor.select_one("img[alt]")
        return anchor.attr("aria-label") or anchor.attr("title") or (image and image.attr("alt")) or ""
    return " ".join(text.split())[:_LONGEST_LABEL]


def _is_scripted(anchor: Element) -> bool:
    """A script is meant to send it as a form, or to ask first."""
    return any((anchor.attr(name) or "get").lower() != "get" for name in _SCRIPTED)


def _folder_of(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[0]


def _kind_of(dom: Dom, platform: Platform, url: str, markdown: str, title: str) -> Kind | None:
    selectors: dict[Kind, str] = {"missing": platform.missing, "view": platform.views, "listing": platform.listings}
    for kind, selector in selectors.items():
        if selector and dom.select_one(selector):
            return kind
    if len(markdown) > _LONGEST_NOTICE or _ABOUT_ERRORS.search(url.split("/", 3)[-1]):
        return None
    headline = markdown.partition("\n")[0].lstrip("# ")
    return "missing" if _NOT_FOUND.match(title) or _NOT_FOUND.match(headline) else None


def _is_link_list(markdown: str) -> bool:
    """Whether it is teasers of other pages, or little else than links to them."""
    if len(markdown) > _LONGEST_LISTING or "](" not in markdown:
        return False
    headings = _SUBHEADING.findall(markdown)
    teasers = {link[1] for link in map(_MARKDOWN_LINK.match, headings) if link and "#" not in link[2]}
    if teasers and len(teasers) > len(headings) / 2:
        return True
    links = _MARKDOWN_LINK.findall(markdown)
    below_title = markdown.partition("\n")[2]
    text = len(below_title) - below_title.count("\n") - sum(len(f"[]({target})") for _, target in links)
    return len(links) > 1 and sum(len(label) for label, _ in links) > text / 2


def _content_links(markdown: str) -> list[str]:
    return list(dict.fromkeys(target.partition("#")[0] for _, target in _MARKDOWN_LINK.findall(markdown)))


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
