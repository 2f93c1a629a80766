"""Recognize the things that servers send in place of a page: app shells, bot challenges and login forms."""

from __future__ import annotations

import copy
import re
from typing import Literal

from turbohtml import Document, Element

from ripperoni_scrapy.document.elements import words_of

StandIn = Literal["challenge", "login", "shell", "maybe shell", "hollow"]
"""A "shell" has nothing to read without its scripts. A "maybe shell" has some text, and scripts that add to it.
A "hollow" page has its navigation, but nothing where its content belongs."""

_SHORT_PAGE = 1200
_BARE_PAGE = 150
_CHALLENGE_TITLE = re.compile(
    r"just a moment|attention required|checking your browser|access denied|are you a (?:robot|human)|captcha$"
    r"|security check(?:point)?$|pardon our interruption|(?:please )?verif(?:y|ying) (?:that )?you(?: are|'re) "
    r"|making sure you're not a bot|ddos-guard$|bot verification|human verification|one more step",
    re.IGNORECASE,
)
_CHALLENGE_PARTS = (
    "#challenge-form, #challenge-running, #challenge-error-text, #cf-challenge-running, .cf-browser-verification,"
    " #px-captcha, #anubis_challenge, iframe[src*=_Incapsula_], script[src*='captcha-delivery.']"
)
_CHALLENGE_TEXT = re.compile(
    r"human|robot|\bbot\b|browser|javascript|captcha|cookies|reference #|ray id", re.IGNORECASE
)
_SCRIPTS = "script:is(:not([type]), [type=''], [type*=script i], [type=module], [type='text/babel'])"
_CONTENT_PLACES = "main, [role=main], article, #content, #main, #main-content, .content"
_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, app-root, [ng-view], [ui-view], [data-reactroot]"
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|needs?|without|turn on|activ\w+)\W+(?:\w+\W+){0,3}javascript"
    r"|javascript\W+(?:\w+\W+){0,3}(?:enabled|disabled|required|aktivier)",
    re.IGNORECASE,
)
_LOADING = re.compile(
    r"\W*(?:(?:loading|please wait|wird geladen|chargement|cargando|加载中|読み込み中)[\w ]{0,24}\W*)*", re.IGNORECASE
)
_WRITES_PAGE = re.compile(
    r"document\.write|\.(?:inner(?:HTML|Text)|textContent)\s*\+?=|\.(?:append|appendChild|insertAdjacentHTML|html|replaceChildren)\("
)
_ANALYTICS = re.compile(r"gtag|googletag|analytics|_paq|fbq\(|adsbygoogle|getFullYear|cdn-cgi|hotjar|plausible|disqus")


def stands_in_for_page(dom: Document, text: str) -> StandIn | None:
    """`text` is the page's main content."""
    if len(text) > _SHORT_PAGE:
        return None
    title = dom.select_one("title")
    if dom.select_one(_CHALLENGE_PARTS) or (
        title
        and _CHALLENGE_TITLE.match(title.text.strip())
        and (len(text) < _BARE_PAGE or _CHALLENGE_TEXT.search(text))
    ):
        return "challenge"
    scripts = [
        script for script in dom.select(_SCRIPTS) if not _ANALYTICS.search(script.attr("src") or script.text[:2000])
    ]
    if scripts and (shell := _kind_of_shell(dom, text, scripts)):
        return shell
    if len(text) < 3 * _BARE_PAGE and dom.select_one("input[type=password i]:not(header *, nav *, aside *, footer *)"):
        return "login"
    places = dom.select("main, [role=main]")
    return "hollow" if places and all(map(_is_vacant, places)) else None


def _kind_of_shell(dom: Document, text: str, scripts: list[Element]) -> StandIn | None:
    body = dom.select_one("body") or Element("body")
    shown = _shown_text(body)
    if (
        len(shown) < _BARE_PAGE
        and (_LOADING.fullmatch(shown) or _ASKS_FOR_SCRIPTS.search(shown))
        and not body.select_one("img:not(noscript *)")
    ):
        return "shell" if len(text) < 3 * _BARE_PAGE else None  # a long <noscript> is the page itself
    places = dom.select(_CONTENT_PLACES)
    if any(map(_is_vacant, dom.select(_MOUNT_POINTS))) or (places and all(map(_is_vacant, places))):
        return "shell" if len(shown) < _BARE_PAGE or (places and all(map(_is_vacant, places))) else "maybe shell"
    if len(text) > 3 * _BARE_PAGE:
        return None
    if any(_ASKS_FOR_SCRIPTS.search(notice.text) for notice in dom.select("noscript")) and len(shown) < _BARE_PAGE:
        return "maybe shell"
    slots = [
        slot
        for slot in body.select(":is(div, section, ul, tbody, p, main, article)")
        if len(slot) < 2 and _is_vacant(slot)
    ]
    if any(
        slot.text.strip() and _LOADING.fullmatch(slot.text.strip()) and slot.text.strip()[0].isalpha() for slot in slots
    ):
        return "maybe shell"
    code = " ".join(script.text for script in scripts)
    fills_slot = any((name := slot.attr("id")) and name in code for slot in slots)
    writes_body = len(shown) < _BARE_PAGE and re.search(r"document\.(?:write|body)", code)
    has_loader = (
        len(shown) < _BARE_PAGE
        and any(slot.attr("id") for slot in slots)
        and any(script.attr("src") for script in scripts)
    )
    return "maybe shell" if has_loader or ((fills_slot or writes_body) and _WRITES_PAGE.search(code)) else None


def _shown_text(element: Element) -> str:
    return words_of(copy.deepcopy(element).remove("script, style, template, noscript, svg"))


def _is_vacant(element: Element) -> bool:
    shown = _shown_text(element) if len(element) else ""
    return len(shown) < 100 and bool(_LOADING.fullmatch(shown)) and not element.select_one("img, video, iframe, input")
