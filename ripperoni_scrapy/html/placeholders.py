"""Recognize the things that servers send in place of a page: bot challenges, login forms and app shells."""

import re
from typing import Literal

lazy from turbohtml import Document

from ripperoni_scrapy.html.shells import Shell, is_vacant, kind_of_shell

type Placeholder = Literal["challenge", "login", "hollow"] | Shell
"""A "hollow" page has its navigation, but nothing where its content belongs."""

_SHORT_PAGE = 1200
_BARE_PAGE = 150
_MOST_LINKS_IN_A_CHALLENGE = 2
_LOGIN_PAGE = 450
_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|attention required|checking your browser|access denied|are you a (?:robot|human)|captcha"
    r"|(?:\w+ )?security check(?:point)?|pardon our interruption"
    r"|(?:please )?verif(?:y|ying) (?:that )?you(?: are|'re) .*"
    r"|making sure you're not a bot|ddos-guard|(?:bot|human) verification|one more step)"
    r"(?:\W*$|\W* \| Cloudflare| before)",
    re.IGNORECASE,
)
_CHALLENGE_PARTS = (
    "#challenge-form, #challenge-running, #challenge-error-text, #cf-challenge-running, .cf-browser-verification,"
    " #px-captcha, #anubis_challenge, iframe[src*=_Incapsula_]"
)
_CHALLENGE_TEXT = re.compile(
    r"\byour?\b.{0,60}(?:human|robot|\bbot\b|browser)|enable (?:javascript|cookies)|reference #|ray id", re.IGNORECASE
)


def kind_of_placeholder(dom: Document, text: str, url: str) -> Placeholder | None:
    """Return the kind of placeholder that the page is, if any. `text` is its main content."""
    if len(text) > _SHORT_PAGE:
        return None
    if dom.select_one(_CHALLENGE_PARTS) or _reads_as_challenge(dom, text, url):
        return "challenge"
    if shell := kind_of_shell(dom, text):
        return shell
    if len(text) < _LOGIN_PAGE and dom.select_one("input[type=password i]:not(header *, nav *, aside *, footer *)"):
        return "login"
    places = dom.select("main, [role=main]")
    return "hollow" if places and all(map(is_vacant, places)) else None


def _reads_as_challenge(dom: Document, text: str, url: str) -> bool:
    """Return whether the page's title and text are those of a bot challenge.

    A page about challenges has the site's navigation or its title in its URL, which a challenge never has.
    """
    title = dom.select_one("title")
    match = _CHALLENGE_TITLE.match(title.text.strip()) if title else None
    if match is None or len(dom.select("a[href]:not([href^='http'], [href^='#'])")) > _MOST_LINKS_IN_A_CHALLENGE:
        return False
    title_words = set(re.findall(r"\w+", match[0].lower()))
    url_words = set(re.findall(r"[a-z]+", url.lower()))
    if title_words <= url_words:
        return False
    return len(text) < _BARE_PAGE or _CHALLENGE_TEXT.search(text) is not None
