"""Resolve URLs as a browser does, and give each page's URL one spelling, so that it is fetched once."""

import re
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from ada_url import join_url
lazy from w3lib.url import safe_url_string  # it is slow to load, and few URLs get this far

SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
SESSION_PARAMETERS = r"phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken"
"""These parameters always hold a session id, and never mean anything else."""
PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sid)=[\w.!:%+-]*|/\((?:[A-Z]\([\w-]+\))*[SAF]\([\w-]{20,}\)\)", re.IGNORECASE
)
_UNSAFE_SCHEMES = ("javascript:", "vbscript:", "data:", "blob:", "about:")
_IGNORED = re.compile(r"^[\x00-\x20]+|(?<![\x00-\x20])[\x00-\x20]++$|[\t\r\n]")
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|[gdf]b?clid|[gw]braid|msclkid|yclid|twclid|ttclid|igshid|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|mkt_tok"
    rf"|{SESSION_PARAMETERS})(?:=|$)",
    re.IGNORECASE,
)
_ESCAPE = re.compile("%[0-9a-fA-F]{2}")
_NEEDS_NO_ESCAPE = re.compile(r"[A-Za-z0-9._~()-]")
_PLAIN = re.compile(r"https?://[a-z0-9.-]+(?::\d+)?/[A-Za-z0-9._~/-]*")
_IS_NORMAL = re.compile(r"https?://(?:[a-z0-9-]++\.)*[a-z][a-z0-9-]*+/[A-Za-z0-9_./?=&#,+~-]*+")
_ROUTE_ANCHOR = re.compile(r"\?id=[^&]*$|(?:#|%23).*")  # a place within a routed page
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_TYPED_HOST = re.compile(
    r"(?://)?(?P<host>localhost|\[[0-9a-f:]+\]|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:\d))(?P<port>:\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*")


def resolve(base: str | None, reference: str) -> str | None:
    """Return the URL that `reference` means, or None if it is broken or leads nowhere.

    Without a base, a relative reference stays relative.
    """
    if _IS_NORMAL.fullmatch(reference) and "/." not in reference and "xn--" not in reference:
        return reference
    try:
        if base is not None:
            url = join_url(base, reference)
        else:
            url = _IGNORED.sub("", reference)
            if SCHEME.match(url):
                url = join_url(url, url)
    except ValueError:
        return None
    if not url or url.startswith(_UNSAFE_SCHEMES):
        return None
    return url


def is_route(fragment: str) -> bool:
    """Return whether a fragment names a page of a single-page app, like `#/guide`."""
    return fragment.startswith(("/", "!"))


@lru_cache(maxsize=16384)
def page_url(url: str) -> str | None:
    """Return the URL without login, tracking, session id and fragment, or None if it is not a valid http(s) URL."""
    normal = resolve(url, url)
    if not normal or _PLAIN.fullmatch(normal):
        return normal
    if not normal.startswith(("http://", "https://")):
        return None
    try:
        parts = urlsplit(safe_url_string(_ESCAPE.sub(_normalize_escape, normal)))
    except ValueError:
        return None
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _NOISE_PARAMETER.match(pair))
    route = _ROUTE_ANCHOR.sub("", parts.fragment) if is_route(parts.fragment) else ""
    return parts._replace(
        netloc=parts.netloc.rpartition("@")[2],
        path=PATH_SESSION.sub("", parts.path) or "/",
        query=query,
        fragment=route if route.strip("!/") else "",
    ).geturl()


def _normalize_escape(match: re.Match[str]) -> str:
    character = unquote(match[0])
    return character if _NEEDS_NO_ESCAPE.fullmatch(character) else match[0].upper()


def typed_url(text: str) -> str | None:
    """Return the URL that a person means by what they typed, or None if it is not a valid http(s) URL.

    A missing scheme becomes https, or http for a machine that is unlikely to have TLS.
    """
    text = text.strip().strip("<>\"'")
    if not _HAS_SCHEME.match(text):
        match = _TYPED_HOST.match(text)
        if match is None:
            return None
        host, port = match["host"], match["port"]
        is_local = host.lower() == "localhost" or port not in (None, ":443") or _IP_ADDRESS.fullmatch(host)
        scheme = "http" if is_local else "https"
        text = f"{scheme}://{text.removeprefix('//')}"
    return resolve(text, text) if page_url(text) else None


def origin_of(url: str) -> str:
    """Return the scheme, the host and the port, which is all that comes before the third slash."""
    return "/".join(url.split("/", 3)[:3])


def path_and_query(url: str) -> str:
    return "/" + url.split("/", 3)[-1]


def shared_folders(paths: list[list[str]]) -> list[str]:
    """Return the folders that all of these paths start with."""
    shared = []
    for names in zip(*paths, strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return shared


def host_of(url: str) -> str:
    """Return the host with its port, in lower case and without `www.`."""
    return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")


def is_same_site(site: str, url: str) -> bool:
    """Return whether `url` has the origin of `site`, allowing for www and for a move to https."""
    ours, theirs = (origin_of(either).replace("://www.", "://", 1) for either in (site, url))
    return theirs in (ours, ours.replace("http://", "https://", 1))


def parameters_of(url: str) -> list[tuple[str, str]]:
    """Return the name and the value of each query parameter, as they are spelled and in their order."""
    query = url.partition("#")[0].partition("?")[2]
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return [(name, value) for name, _, value in pairs]


def without_parameters(url: str, names: Container[str]) -> str:
    address, hash_sign, route = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names)
    address = f"{path}?{kept}" if kept else path
    return address + hash_sign + route


def without_login(text: str) -> str:
    """Take any `user:password@` out of something that was meant to be a URL, so that it can be shown."""
    return re.sub("(?<![^/])[^/]*@", "", text)
