"""Find a page's base URL, and spell its link targets for Markdown."""

import re
from functools import lru_cache
from urllib.parse import quote

from turbohtml import Document

from ripperoni_scrapy.urls import SCHEME, resolve

_PLAIN = re.compile(r"(?P<origin>https?://[a-z][a-z0-9.-]*/)?[A-Za-z0-9_./?=&#,+~-]*")
_COMMON_REFERENCE = re.compile(r"(?P<rooted>/|https?://)|[\w.-]++(?:[/?#]|$)")
# Encoding these lets a URL stand bare in a Markdown link, in a table cell too.
_AWKWARD = re.compile(r"""[\x00-\x20\x7f"<>\\`|()\ufdd0-\ufdef]""")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_LINKING = ("a", "area", "link", "img", "frame", "iframe")


def resolve_link(base: str | None, reference: str) -> str | None:
    """Resolve a reference as `resolve` does, with a cache.

    The cache's key has only as much of the base as matters, since a site's pages share most of their links.
    """
    kind = _COMMON_REFERENCE.match(reference)
    bases = _folder_and_root(base) if base else None
    if kind is None or bases is None:
        return resolve(base, reference)
    folder, root = bases
    return _cached_resolve(root if kind["rooted"] else folder, reference)


_cached_resolve = lru_cache(maxsize=8192)(resolve)


@lru_cache(maxsize=16)
def _folder_and_root(base: str) -> tuple[str, str] | None:
    folder = resolve(base, "./")
    root = resolve(base, "/")
    return (folder, root) if folder and root else None


def link_target(base: str | None, reference: str) -> str | None:
    """Resolve a reference, and spell it so that it needs no brackets or escapes in Markdown."""
    plain = _PLAIN.fullmatch(reference) if base else None
    if plain is None or "/." in reference:
        return _spelled(base, reference)
    if plain["origin"]:
        return reference
    address, hash_sign, fragment = reference.partition("#")
    page = _spelled(base, address)
    if not page:
        return page
    return page + hash_sign + fragment


@lru_cache(maxsize=1024)
def _spelled(base: str | None, reference: str) -> str | None:
    url = resolve_link(base, reference)
    if not url:
        return url
    return _AWKWARD.sub(lambda match: quote(match[0], safe=""), url)


def encode_queries(dom: Document, encoding: str) -> None:
    """Spell the query of each link as a browser sends it: in the page's encoding, though its path is in UTF-8."""
    if encoding.startswith("utf"):
        return

    def escape(characters: re.Match[str]) -> str:
        return quote(characters[0], safe="", encoding=encoding, errors="xmlcharrefreplace")

    for element in dom.iter_elements(_LINKING):
        name = "href" if "href" in element.attrs else "src"
        reference = element.attr(name) or ""
        address, hash_sign, fragment = reference.partition("#")
        path, _, query = address.partition("?")
        if query.isascii():
            continue
        if not SCHEME.match(path) or path.lower().startswith(("http:", "https:")):
            element.attrs[name] = f"{path}?{_NOT_ASCII.sub(escape, query)}{hash_sign}{fragment}"


def base_url(dom: Document, url: str | None) -> str | None:
    """Return the URL that the page's relative URLs are relative to."""
    can_be_base = url and SCHEME.match(url) and _folder_and_root(url)
    if not can_be_base:
        url = None
    bases = (base for base in dom.select("base") if base.matches("[href]:not(template *, svg *)"))
    if base := next(bases, None):
        declared = resolve(url, base.attr("href") or "")
        if declared and declared.startswith(("http:", "https:")):
            return declared
    return url
