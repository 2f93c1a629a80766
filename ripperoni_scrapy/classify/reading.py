"""Read a page's facts: from its DOM where its links lead and what they do, and from its Markdown what it says."""

import re
from collections.abc import Mapping
from functools import lru_cache

from turbohtml import Document as Dom
from turbohtml import Element

from ripperoni_scrapy.classify import actions
from ripperoni_scrapy.classify.addresses import Address, address_of
from ripperoni_scrapy.classify.attachments import embedded_documents, is_twin, leads_to_document
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.missing import says_not_found
from ripperoni_scrapy.classify.passages import passages_of, run_together
from ripperoni_scrapy.classify.platforms import PLATFORMS, UNKNOWN, Platform, platform_of
from ripperoni_scrapy.gfm.inline import without_targets
from ripperoni_scrapy.html.elements import part_of
from ripperoni_scrapy.html.urls import base_url, resolve_link
from ripperoni_scrapy.urls import host_of, origin_of, page_url, resolve

_FURTHER_PAGES = "link:is([rel~=next i], [rel~=prev i], [rel~=alternate i][hreflang])[href]"
_FEEDS = "link[rel~=alternate i]:is([type*='rss+xml' i], [type*='atom+xml' i])[href]"
_EXPORTS = "link[rel~=alternate i]:is([type^='text/' i], [type$=xml i], [type$=json i]):not([type*=html i])"
# A script is meant to send these as forms, or to ask first.
_SCRIPTED = "a:is([data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm]):not([data-method=get i])"
_LINKS_BUT_PLAIN_FILES = "a[href]:not([href^='#'], [href*='.html']), a[href*='?'], a[href*='out.html']"
_MENUS = "ul, ol, dl, table, nav, aside, header, footer, main"
_BOILERPLATE = "nav, header, footer, aside"
_FIELDS = f"form :is(input:not([type=hidden i], [type=submit i]), textarea):not(:is({_BOILERPLATE}) *)"
_NOINDEX = re.compile(r"(?:^|,)\s*+(?:noindex|none)\b", re.IGNORECASE)
_CANONICAL_HEADER = re.compile(r"<([^<>]*)>[^<>]*?rel\s*=\s*\"?canonical", re.IGNORECASE)
_LINK = re.compile(r"\[(?<!!\[)([^\[\]\n]*+)\]\((http[^()\s#]*+)[^()\s]*+\)")
_TEASER = re.compile(r"\n(?:[-*] |\d+\. )?#{1,6} (?:\d+\. )?\[[^\[\]\n]*+\]\((http[^()\s#]*+)\)")
_LONGEST_LABEL = 60
_LONGEST_LIST = 100_000
_LONGEST_INTRODUCTION = 300
_LONGEST_ENTRY = 120
_LONGEST_LINKED_ENTRY = 500
"""This is the longest entry of a list, counting the targets of its links and images."""
_LONGEST_FORM = 600
_LONGEST_FORM_WITH_TARGETS = 10 * _LONGEST_FORM


def read_facts(
    url: str, headers: Mapping[str, str], dom: Dom, links: list[str], markdown: str, title: str, *, is_start: bool
) -> PageFacts:
    base = base_url(dom, url or None)
    head = part_of(dom, "head")
    name = platform_of(head, part_of(dom, "body"))
    platform = PLATFORMS.get(name, UNKNOWN)
    # No crawl leaves its domain, so other links need no judging. A start page's log-out link may lead anywhere.
    domain = "" if is_start else ".".join(host_of(url).split(".")[-2:])
    links = [link for link in links if domain in link] + _targets(head, _FURTHER_PAGES, base)
    anchors = _Anchors(dom, base, domain)
    views = {*_targets(dom, platform.view_links, base), *filter(platform.has_view_at, links)}.intersection(links)
    exports = [link for link in _targets(head, _EXPORTS, base) if address_of(link).path == address_of(url).path]
    sources = {link for link in links if is_twin(link, url) or link in exports}
    links += anchors.embedded
    refused = anchors.actions | views | sources
    options = {link for link in links if _may_be_view(link, url)}
    not_plain = refused | anchors.controls | options
    teasers, entries = _teasers_and_entries(markdown, url)
    robots = [tag.attr("content") or "" for tag in head.select("meta[name=robots i]")]
    return PageFacts(
        links=[link for link in dict.fromkeys(links) if link not in not_plain],
        options=sorted(options - refused - anchors.controls),
        actions=sorted(anchors.actions),
        controls=sorted(anchors.controls - refused),
        views=sorted(views - anchors.actions),
        sources=sorted(sources - anchors.actions - views),
        entries=content_links(markdown) if is_start else entries,
        teasers=teasers,
        menus=_menus(dom, base) if is_start else [],
        indexes=_indexes(dom, platform, base, is_start=is_start),
        feeds=_targets(head, _FEEDS, base)[:1] if is_start else [],
        sitemaps=_targets(head, "link[rel~=sitemap i][href]", base) if is_start else [],
        documents=[link for link in anchors.documents if link not in refused and link not in anchors.controls],
        title=title,
        canonical=_canonical_of(headers, head, base),
        noindex=any(map(_NOINDEX.search, [headers.get("x-robots-tag", ""), *robots])),
        platform=name,
        is_platform_view=bool(platform.views and dom.select_one(platform.views)),
        is_list=bool(entries),
        is_form=_is_only_a_form(dom, markdown, url, title),
        says_not_found=says_not_found(title, markdown),
        offers_log_out=anchors.offers_log_out,
        passages=passages_of(markdown, url, title, is_list=bool(entries)),
    )


def read_document_facts(url: str, markdown: str, title: str) -> PageFacts:
    documents = [target for label, target in _LINK.findall(markdown) if leads_to_document(target, label)]
    return PageFacts(
        documents=list(dict.fromkeys(documents)),
        title=title,
        is_document=True,
        passages=passages_of(markdown, url, title),
    )


def content_links(markdown: str) -> list[str]:
    return list(dict.fromkeys(target for _, target in _LINK.findall(markdown)))


class _Anchors:
    """This sorts the links of a page that their label or their place tells something about."""

    def __init__(self, dom: Dom, base: str | None, domain: str) -> None:
        self._base = base
        self._menus: dict[Element, list[str]] = {}
        self.actions = set(_targets(dom, _SCRIPTED, base))
        self.controls: set[str] = set()
        self.documents: dict[str, None] = {}
        self.offers_log_out = False
        self.embedded = [url for url in embedded_documents(dom, base) if domain in url]
        self.documents |= dict.fromkeys(self.embedded)
        for anchor in dom.select(_LINKS_BUT_PLAIN_FILES):
            url = _resolved(base, anchor.attr("href"))
            if url and domain in url:
                self._read(anchor, url, _label_of(anchor))

    def _read(self, anchor: Element, url: str, label: str) -> None:
        if leads_to_document(url, label) and not anchor.closest(_BOILERPLATE):
            self.documents[url] = None
        if not actions.may_act(url, label):
            return
        is_in_content = bool(anchor.closest("main, article, [role=main], p")) and not anchor.closest(_BOILERPLATE)
        is_code = bool(anchor.closest("code, pre") or anchor.select_one("code"))
        link = actions.Link(url, label, is_in_content, is_code, self._menu_around(anchor))
        if url in self.actions or actions.acts(link):
            self.actions.add(url)
            self.offers_log_out |= actions.logs_out(link)
        elif actions.acts_with_login(link):
            self.controls.add(url)

    def _menu_around(self, anchor: Element) -> list[str]:
        box = anchor.closest(_MENUS)
        if box is None:
            return []
        if box not in self._menus:
            self._menus[box] = _targets(box, "a", self._base)
        return self._menus[box]


def _may_be_view(link: str, page: str) -> bool:
    """Return whether the link has options, or only adds a word such as "print" to the page's own path."""
    if "?" in link and address_of(link).options:
        return True
    return _has_view_segment(link) and bool(address_of(link).view_words_added_to(address_of(page)))


@lru_cache(maxsize=16384)
def _has_view_segment(url: str) -> bool:
    return bool(Address(url).view_segments)


def _teasers_and_entries(markdown: str, url: str) -> tuple[list[str], list[str]]:
    """Return the headings that link to other pages, and all of the page's links if it is a list of other pages."""
    origin = origin_of(url) + "/"
    if len(markdown) > _LONGEST_LIST or origin not in markdown:
        return [], []
    headings = _TEASER.finditer("\n" + markdown)
    teasers = [match for match in headings if match[1].startswith(origin) and not _leads_up(match[1], url)]
    teaser_urls = [match[1] for match in teasers]
    if teasers:
        introduction = without_targets(markdown[: teasers[0].start()])
        if len(introduction) < _LONGEST_INTRODUCTION:
            return teaser_urls, _own_links(markdown, url)
    return teaser_urls, _links_if_dense(markdown, url)


def _links_if_dense(markdown: str, url: str) -> list[str]:
    """Return the page's links within the site if it has little text besides them, or else none."""
    most_links = markdown.count(f"]({origin_of(url)}/") - markdown.count(f"]({url}#")
    if len(markdown) > _LONGEST_LINKED_ENTRY * most_links:  # this spares most pages the search for their links
        return []
    links = _own_links(markdown, url)
    if len(links) > 1 and len(without_targets(markdown)) < _LONGEST_ENTRY * len(links):
        return links
    return []


def _own_links(markdown: str, url: str) -> list[str]:
    origin = origin_of(url) + "/"
    return [link for link in content_links(markdown) if link.startswith(origin) and link != url]


def _leads_up(link: str, url: str) -> bool:
    """Return whether the link is to the page itself or to one above it, as the site's name in a banner is."""
    if link == url:
        return True
    target, page = address_of(link), address_of(url)
    return not target.parameters and page.segments[: len(target.segments)] == target.segments


def _is_only_a_form(dom: Dom, markdown: str, url: str, title: str) -> bool:
    """Return whether all that the page says is links, and the labels of a form's fields and buttons."""
    text = without_targets(markdown[:_LONGEST_FORM_WITH_TARGETS])
    if len(text) > _LONGEST_FORM or not dom.select_one(_FIELDS):
        return False
    labels = run_together(" ".join(part.text for part in dom.select("form :is(label, legend, button, select)")))
    return all(remark in labels for _, remark in passages_of(markdown, url, title, is_list=True).remarks)


def _targets(scope: Dom | Element, selector: str, base: str | None) -> list[str]:
    if not selector:
        return []
    urls = (_resolved(base, link.attr("href")) for link in scope.select(selector))
    return list(dict.fromkeys(filter(None, urls)))


def _resolved(base: str | None, reference: str | None) -> str | None:
    address = (reference or "").partition("#")[0]
    if not address:
        return None
    url = resolve_link(base, address)
    if url and url.startswith("http"):
        return url
    return None


def _label_of(anchor: Element) -> str:
    text = anchor.text
    if text and not text.isspace():
        return " ".join(text.split())[:_LONGEST_LABEL]
    if label := anchor.attr("aria-label") or anchor.attr("title"):
        return label
    if image := anchor.select_one("img[alt]"):
        return image.attr("alt") or ""
    return ""


def _menus(dom: Dom, base: str | None) -> list[list[str]]:
    return [_targets(menu, "a", base) for menu in dom.select(":is(nav, aside, ul):not(:is(nav, aside, ul) *)")]


def _indexes(dom: Dom, platform: Platform, base: str | None, *, is_start: bool) -> list[str]:
    urls = _targets(dom, platform.index_links, base)
    if is_start and platform.all_pages:
        selector, pattern, replacement = platform.all_pages
        urls += [re.sub(pattern, replacement, url, count=1) for url in _targets(dom, selector, base)[:1]]
    return urls


def _canonical_of(headers: Mapping[str, str], head: Element, base: str | None) -> str | None:
    if in_header := _CANONICAL_HEADER.search(headers.get("link", "")):
        url = resolve(base, in_header[1])
    else:
        url = next(iter(_targets(head, "link[rel~=canonical i]", base)), None)
    return page_url(url) if url else None
