"""Take session ids and logins out of a page before it is read, so that nothing that is made of it holds them."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from urllib.parse import quote, unquote

from ripperoni_scrapy.urls import PATH_SESSION, SESSION_PARAMETERS, is_same_site, parameters_of, resolve

_SHORTEST_ID = 8
_MAX_IDS = 32
_AMBIGUOUS = r"sid|sess(?:ion)?[_-]?(?:id|key|token)?"
"""These parameters may hold a session id, but may also name a page, such as a talk at a conference."""

_IS_SESSION = re.compile(SESSION_PARAMETERS, re.IGNORECASE).fullmatch
_MAY_BE_SESSION = re.compile(_AMBIGUOUS, re.IGNORECASE).fullmatch
_SECRET_NAME = re.compile(r"sess|token|auth(?!or)|login|jwt|secret|(?:sid|key)$", re.IGNORECASE)
_RANDOM = re.compile(r"(?<![a-z0-9])(?:(?=[a-z]*+\d)(?=\d*+[a-z])[a-z0-9]{12}|[a-z0-9]{20})", re.IGNORECASE)
_WORDS_OR_NUMBERS = re.compile(r"\D{,19}|[\d\W]{,19}")
"""A page's text may hold such a value by chance."""
# Each separator has its own pattern, as a search for one character is several times as quick as one for any of three.
_SESSION_MARKERS = [
    re.compile(rf"{separator}(?i:{SESSION_PARAMETERS}|{_AMBIGUOUS})=") for separator in (r"\?", "&", ";")
]
_PATH_MARKER = re.compile(r"\((?<=/\()[A-Za-z]\(")
_LOGIN = re.compile(r"""//[^\s/?#"'<>]+@""")
_TAG = re.compile(r"<([a-zA-Z]\w*+)(\s[^<>]*+)>")
_ADDRESS = re.compile(
    r"""\s(?:href|(?:data-)?src(?:set)?|action|poster|content)\s*+=\s*+(?:"([^"]*+)|'([^']*+)|(\S++))""", re.IGNORECASE
)
_QUERY = re.compile(r"""\?((?:&#0*38;|[^\s"'<>#\\])++)""")
_SEPARATOR = re.compile(r"(&amp;|&#0*38;|[&;])")
_PATH_PARAMETER = re.compile(r""";([\w.-]++=[^\s/?#;&"'<>\\]*+)""")
_FALLBACK_URL = "http://site/"
"""The links of a page that has no URL are resolved against this one."""


def secrets_among(cookies: Mapping[str, str], given: Collection[str], text: str) -> list[str]:
    """Return the values of the cookies that are secret, unlike a language or the page last seen.

    `given` names the user's own cookies.
    """
    secrets: list[str] = []
    for name, quoted in cookies.items():
        value = quoted.strip('"')
        if len(value) < _SHORTEST_ID:
            continue
        if _looks_secret(name, value, text, is_given=name in given) or _is_session_value(value, text):
            secrets += dict.fromkeys((value, unquote(value), quote(value, safe="")))
    return secrets


def _looks_secret(name: str, value: str, text: str, *, is_given: bool) -> bool:
    is_random = bool(_RANDOM.search(value))
    has_secret_name = bool(_SECRET_NAME.search(name))
    if is_given:
        return is_random or has_secret_name
    if is_random and f"{name}={value}" in text:
        return True
    return has_secret_name and not _WORDS_OR_NUMBERS.fullmatch(value)


def _is_session_value(value: str, text: str) -> bool:
    """Return whether the text has this value in a parameter that may hold a session id."""
    markers = (marker for pattern in _SESSION_MARKERS for marker in pattern.finditer(text))
    return value in text and any(text.startswith(value, marker.end()) for marker in markers)


def without_sessions(markup: str, url: str) -> str:
    """Return the markup without its session ids and logins.

    Only what the page's own addresses hold is taken out, so that a text about session ids keeps its examples.
    """
    if not _may_have_login(markup) and not any(marker.search(markup) for marker in (*_SESSION_MARKERS, _PATH_MARKER)):
        return markup
    addresses = _addresses_in(markup)
    in_paths = {found for _, address in addresses for found in PATH_SESSION.findall(address.partition("?")[0])}
    logins = {_login_of(address) for _, address in addresses} - {None}
    pairs = {f"{name}={value}" for _, address in addresses for name, value in _pairs_of(address) if _IS_SESSION(name)}
    pairs |= _sessions_on_most_links([address for tag, address in addresses if tag == "a"], url)
    ids = {found.partition("=")[2] for found in pairs | in_paths}

    if in_paths:
        markup = PATH_SESSION.sub(lambda match: "" if match[0] in in_paths else match[0], markup)
    if logins:
        markup = _LOGIN.sub(lambda match: "//" if html.unescape(match[0]) in logins else match[0], markup)
    if pairs:
        markup = _without_parameters(markup, pairs.__contains__)
    # The ids may stand in forms, in scripts and within other parameters too.
    return without_secrets(markup, sorted(filter(_RANDOM.search, ids))[:_MAX_IDS])


def _may_have_login(markup: str) -> bool:
    """Look only behind each `@`, since a page has far fewer of those than slashes."""
    start = 0
    while (end := markup.find("@", start) + 1) > 0:
        slash = markup.rfind("/", start, end)
        if slash > 0 and _LOGIN.match(markup, slash - 1, end):
            return True
        start = end
    return False


def without_secrets(text: str, secrets: Collection[str]) -> str:
    """Return a page or a URL without these secrets. A parameter that holds one is removed as a whole."""
    present = sorted((secret for secret in secrets if secret in text), key=len, reverse=True)
    if not present:
        return text

    def holds_one(part: str) -> bool:
        return any(secret in part for secret in present)

    text = PATH_SESSION.sub(lambda match: "" if holds_one(match[0]) else match[0], text)
    text = _without_parameters(text, holds_one)
    for secret in present:
        if not _WORDS_OR_NUMBERS.fullmatch(secret):
            text = text.replace(f"/{secret}/", "/").replace(secret, "")
    return text


def without_added_session(target: str, url: str) -> str:
    """Return a redirect's target, or `url` if the target only adds something like `sid` to hand out a session."""
    own = {f"{name}={value}" for name, value in parameters_of(url)}

    def is_added_session(pair: str) -> bool:
        name = pair.partition("=")[0]
        return pair not in own and bool(_MAY_BE_SESSION(name))

    bare = _without_parameters(target, is_added_session)
    return bare if bare == url else target


def _addresses_in(markup: str) -> list[tuple[str, str]]:
    """Return each address in the markup's attributes, as a pair of its tag's name and the address."""
    return [
        (tag.lower(), html.unescape("".join(spellings)).strip())
        for tag, attributes in _TAG.findall(markup)
        for spellings in _ADDRESS.findall(attributes)
    ]


def _login_of(address: str) -> str | None:
    """Return the `//user:password@` of an address. A bare user of another scheme, as in `ssh://git@`, is no login."""
    login = _LOGIN.search(address)
    if login is None:
        return None
    has_password = ":" in login[0]
    scheme = address[: login.start()].lower()
    if has_password or scheme in ("", "http:", "https:"):
        return login[0]
    return None


def _pairs_of(address: str) -> list[tuple[str, str]]:
    return parameters_of(address.replace(";", "&"))


def _sessions_on_most_links(references: list[str], url: str) -> set[str]:
    """Return the parameters that may be a session id and behave like one: most links within the site carry them."""
    base = url or _FALLBACK_URL
    # A link to a place on this page becomes `about:`, which is on no site.
    targets = {resolve(base, reference.partition("#")[0] or "about:") for reference in references}
    own = [target for target in targets if target and is_same_site(base, target)]
    counts = Counter((name, value) for target in own for name, value in set(_pairs_of(target)) if _MAY_BE_SESSION(name))
    sessions = set()
    for (name, value), count in counts.items():
        if len(value) < _SHORTEST_ID or _WORDS_OR_NUMBERS.fullmatch(value):
            continue
        if (name, value) in _pairs_of(url):
            # The links of a talk's page may well lead to its slides and its video, but not all of them.
            is_on_enough_links = count >= 3 and count >= 0.9 * len(own)
        else:
            is_on_enough_links = count >= 2 and count > len(own) / 2
        if is_on_enough_links:
            sessions.add(f"{name}={value}")
    return sessions


def _without_parameters(text: str, is_unwanted: Callable[[str], bool]) -> str:
    def clean_query(query: re.Match[str]) -> str:
        parts = ["", *_SEPARATOR.split(query[1])]  # separators and parameters, in turn
        kept: list[str] = []
        for separator, parameter in zip(parts[::2], parts[1::2], strict=True):
            if not is_unwanted(parameter):
                kept += (separator if kept else "?", parameter)
        return "".join(kept)

    text = _QUERY.sub(clean_query, text)
    return _PATH_PARAMETER.sub(lambda match: "" if is_unwanted(match[1]) else match[0], text)
