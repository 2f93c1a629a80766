"""Tell from a short page's HTML whether its scripts are to supply its content."""

import copy
import re
from typing import Literal

from turbohtml import Document, Element

from ripperoni_scrapy.html.elements import words_of

type Shell = Literal["blank shell", "shell", "partial"]
"""A "blank shell" shows nothing at all, a "shell" only its navigation, and a "partial" page some of its content."""

_BARE_PAGE = 150
_FULL_PAGE = 1000
_SCRIPTS = "script:is(:not([type]), [type=''], [type*=script i], [type=module], [type='text/babel'])"
_WIDGET = re.compile(r"search|comment|disqus|modal|toc\b|cookie|\bads?\b|footer|header|year", re.IGNORECASE)
_BYSTANDERS = re.compile(r"gtag|googletag|analytics|_paq|fbq\(|adsbygoogle|getFullYear|cdn-cgi|hotjar|plausible|disqus")
_CONTENT_PLACES = "main, [role=main], article, #content, #main, #main-content"
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, app-root, [ng-view], [ui-view]"
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|needs?|without|turn on|activ\w+)\W+(?:\w+\W+){0,3}javascript"
    r"|javascript\W+(?:\w+\W+){0,3}(?:enabled|disabled|required|aktivier)",
    re.IGNORECASE,
)
_LOADING = re.compile(
    r"(?:loading|please wait|wird geladen|chargement|cargando|加载中|読み込み中)[\w ]{0,24}\W*", re.IGNORECASE
)
_LOADS_POLYFILL = re.compile(r"""\|\|\s*document\.write\(\s*["']<scr""")
_WRITES_PAGE = re.compile(
    r"document\.write|\.(?:inner(?:HTML|Text)|textContent)\s*\+?=|\.(?:append|insertAdjacent|html\(|replaceChildren|attachShadow)"
)


def kind_of_shell(dom: Document, text: str) -> Shell | None:
    """`text` is the page's main content."""
    scripts = [
        script for script in dom.select(_SCRIPTS) if not _BYSTANDERS.search(script.attr("src") or script.text[:800])
    ]
    if not scripts or (body := dom.select_one("body")) is None:
        return None
    body = _shown_part(body)
    shown = words_of(body)
    if len(shown) < _BARE_PAGE and len(text) < 3 * _BARE_PAGE and _is_blank(body, shown):  # a long <noscript> is a page
        return "blank shell"
    places = body.select(_CONTENT_PLACES)
    if places and all(map(_shows_nothing, places)):
        return "shell"
    if any(map(_shows_nothing, body.select(_MOUNT_POINTS))):
        return "shell" if len(shown) < _BARE_PAGE else "partial"
    if len(shown) > _FULL_PAGE:  # around a short text there are always widgets that load something
        return "partial" if any(map(_says_loading, body.select("main > *, article > *"))) else None
    return "partial" if _awaits_content(body, scripts, is_bare=len(shown) < _BARE_PAGE) else None


def _says_loading(element: Element) -> bool:
    return bool(_LOADING.fullmatch(element.text.strip()))


def _is_blank(body: Element, shown: str) -> bool:
    return _shows_nothing(body) or (bool(_ASKS_FOR_SCRIPTS.search(shown)) and not body.select_one("a[href^='/'], h2"))


def _awaits_content(body: Element, scripts: list[Element], *, is_bare: bool) -> bool:
    slots = [slot for slot in body.select("div, section, ul, tbody, p, span") if len(slot) < 2 and _shows_nothing(slot)]
    if any(
        _says_loading(slot) and not slot.closest("form, nav, header, footer, [hidden], [style*=none]") for slot in slots
    ):
        return True
    names = [
        name
        for slot in slots
        if slot.tag != "span"
        and (name := slot.attr("id"))
        and not slot.closest("form, nav")
        and not _WIDGET.search(name)
    ]
    if is_bare and names and any(script.attr("src") for script in scripts):
        return True
    code = _LOADS_POLYFILL.sub("", " ".join(script.text for script in scripts))
    has_target = any(re.search(rf"""["'#]{re.escape(name)}["']""", code) for name in names[:50])
    writes_anywhere = "document.write" in code or (is_bare and ("fetch(" in code or "document.body" in code))
    return (has_target or writes_anywhere) and bool(_WRITES_PAGE.search(code))


def is_vacant(element: Element) -> bool:
    return _shows_nothing(_shown_part(element))


def _shown_part(element: Element) -> Element:
    return copy.deepcopy(element).remove("script, style, template, noscript, svg")


def _shows_nothing(element: Element) -> bool:
    text = element.text.strip()
    return (not text or bool(_LOADING.fullmatch(text))) and not element.select_one("img, video, iframe[src], input")
