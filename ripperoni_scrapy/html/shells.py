"""Tell from a short page's HTML whether its scripts are to supply its content."""

import copy
import re
from typing import Literal

lazy from turbohtml import Document, Element

lazy from ripperoni_scrapy.html.boilerplate_names import WIDGET_ID
lazy from ripperoni_scrapy.html.elements import words_of

type Shell = Literal["blank shell", "shell", "partial"]
"""A "blank shell" shows nothing at all, a "shell" only its navigation, and a "partial" page some of its content."""

_BARE_PAGE = 150
_FULL_PAGE = 1000
_LONGEST_NOSCRIPT_NOTICE = 450
"""A <noscript> with a text of this length is a page in its own right."""
_SCRIPT_OPENING = 800
_MOST_SLOTS = 50
_SCRIPTS = "script:is(:not([type]), [type=''], [type*=script i], [type=module], [type='text/babel'])"
_UNRELATED_SCRIPT = re.compile(
    r"gtag|googletag|analytics|_paq|fbq\(|adsbygoogle|getFullYear|cdn-cgi|hotjar|plausible|disqus"
)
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
    """Return the kind of shell that the page is, if any. `text` is its main content."""
    scripts = [
        script
        for script in dom.select(_SCRIPTS)
        if not _UNRELATED_SCRIPT.search(script.attr("src") or script.text[:_SCRIPT_OPENING])
    ]
    if not scripts:
        return None
    body = dom.select_one("body")
    if body is None:
        return None
    body = _shown_part(body)
    shown = words_of(body)
    is_bare = len(shown) < _BARE_PAGE
    if is_bare and len(text) < _LONGEST_NOSCRIPT_NOTICE and _is_blank(body, shown):
        return "blank shell"
    places = body.select(_CONTENT_PLACES)
    if places and all(map(_shows_nothing, places)):
        return "shell"
    if any(map(_shows_nothing, body.select(_MOUNT_POINTS))):
        return "shell" if is_bare else "partial"
    if len(shown) > _FULL_PAGE:  # around a short text there are always widgets that load something
        return "partial" if any(map(_says_loading, body.select("main > *, article > *"))) else None
    return "partial" if _awaits_content(body, scripts, is_bare=is_bare) else None


def _says_loading(element: Element) -> bool:
    return bool(_LOADING.fullmatch(element.text.strip()))


def _is_blank(body: Element, shown: str) -> bool:
    if _shows_nothing(body):
        return True
    return bool(_ASKS_FOR_SCRIPTS.search(shown)) and not body.select_one("a[href^='/'], h2")


def _awaits_content(body: Element, scripts: list[Element], *, is_bare: bool) -> bool:
    """Return whether the scripts are to fill one of the page's slots, its empty elements, or to write elsewhere."""
    slots = [slot for slot in body.select("div, section, ul, tbody, p, span") if len(slot) < 2 and _shows_nothing(slot)]
    for slot in slots:
        if _says_loading(slot) and not slot.closest("form, nav, header, footer, [hidden], [style*=none]"):
            return True
    slot_ids = []
    for slot in slots:
        name = slot.attr("id")
        if name and slot.tag != "span" and not slot.closest("form, nav") and not WIDGET_ID.search(name):
            slot_ids.append(name)
    if is_bare and slot_ids and any(script.attr("src") for script in scripts):
        return True
    code = _LOADS_POLYFILL.sub("", " ".join(script.text for script in scripts))
    if not _WRITES_PAGE.search(code):
        return False
    if "document.write" in code:
        return True
    if is_bare and any(sign in code for sign in ("fetch(", "document.body")):
        return True
    return any(re.search(rf"""["'#]{re.escape(name)}["']""", code) for name in slot_ids[:_MOST_SLOTS])


def is_vacant(element: Element) -> bool:
    return _shows_nothing(_shown_part(element))


def _shown_part(element: Element) -> Element:
    return copy.deepcopy(element).remove("script, style, template, noscript, svg")


def _shows_nothing(element: Element) -> bool:
    text = element.text.strip()
    if text and not _LOADING.fullmatch(text):
        return False
    return not element.select_one("img, video, iframe[src], input")
