"""Detect soft 404s. A page is missing only if the site gives the same answer for an address that cannot exist."""

import re

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.gfm.inline import without_targets

_IMPOSSIBLE_NAME = "ripperoni-probe-zqxj"
_NOT_FOUND = re.compile(
    r"\b404\b|not found|n.?t (?:be found|exist|find)|no longer exists|nicht gefunden|introuvable|non trouv|non trovat"
    r"|n(?:o|ão) encontrad|niet gevonden|nie znaleziono|не найден|見つかりません|未找到|不存在",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 600
_LONGEST_NOTICE_WITH_TARGETS = 10 * _LONGEST_NOTICE


def says_not_found(title: str, markdown: str) -> bool:
    text = without_targets(markdown[:_LONGEST_NOTICE_WITH_TARGETS])
    return len(text) <= _LONGEST_NOTICE and _NOT_FOUND.search(f"{title}\n{text}") is not None


def may_be_missing(facts: PageFacts) -> bool:
    """Return whether the page is as short as a notice."""
    return facts.passages.size <= _LONGEST_NOTICE and not facts.is_document


def probe_for(url: str) -> str:
    """Return an address beside this one that cannot exist."""
    address = address_of(url)
    if address.parameters:
        first_name = next(iter(address.parameters.values()))
        return f"{address.path}?{first_name}={_IMPOSSIBLE_NAME}"
    folder = address.path.rstrip("/").rpartition("/")[0]
    slash = "/" if address.path.endswith("/") else ""
    return f"{folder}/{_IMPOSSIBLE_NAME}{slash}"


def probe_of_redirect(url: str) -> str:
    """Return a name under which to request the URL only to see where it leads. Servers are not sent a fragment."""
    return f"{url}#{_IMPOSSIBLE_NAME}"


def is_probe(url: str) -> bool:
    return url.rstrip("/").endswith(_IMPOSSIBLE_NAME)
