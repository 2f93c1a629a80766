"""Take session ids and logins out of a page before it is read, so that nothing that is made of it holds them."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from urllib.parse import quote, unquote

from ripperoni_scrapy.urls import PATH_SESSION, SESSION_PARAMETERS, is_same_site, parameters_of, resolve

_SHORTEST_ID = 8
_MOST_IDS = 32
_AMBIGUOUS = r"sid|sess(?:ion)?[_-]?(?:id|key|token)?"
"""These may name a page too, such as a talk at a conference."""

_IS_SESSION = re.compile(SESSION_PARAMETERS, re.IGNORECASE).fullmatch
_MAY_BE_SESSION = re.compile(_AMBIGUOUS, re.IGNORECASE).fullmatch
_SECRET_NAME = re.compile(r"sess|token|auth(?!or)|login|jwt|secret|(?:sid|key)$", re.IGNORECASE)
_RANDOM = re.compile(r"(?<![a-z0-9])(?:(?=[a-z]*+\d)(?=\d*+[a-z])[a-z0-9]{12}|[a-z0-9]{20})", re.IGNORECASE)
_WORDS_OR_NUMBERS = re.compile(r"\D{,19}|[\d\W]{,19}")
"""A page's text may hold such a value by chance."""
# One pattern for each separator, as a search for one character is several times as quick as that for any of three.
_SIGNS = [re.compile(rf"{separator}(?i:{SESSION_PARAMETERS}|{_AMBIGUOUS})=") for separator in (r"\?", "&", ";")]
_PATH_SIGN = re.compile(r"\((?<=/\()[A-Za-z]\(")
_LOGIN = re.compile(r"""//[^\s/?#"'<>]+@""")
_TAG = re.compile(r"<([a-zA-Z]\w*+)(\s[^<>]*+)>")
_ADDRESS = re.compile(
    r"""\s(?:href|(?:data-)?src(?:set)?|action|poster|content)\s*+=\s*+(?:"([^"]*+)|'([^']*+)|(\S++))""", re.IGNORECASE
)
_QUERY = re.compile(r"""\?((?:&#0*38;|[^\s"'<>#\\])++)""")
_SEPARATOR = re.compile(r"(&amp;|&#0*38;|[&;])")
_PATH_PARAMETER = re.compile(r""";([\w.-]++=[^\s/?#;&"'<>\\]*+)""")


def secrets_among(cookies: Mapping[str, str], given: Collection[str], text: str) -> list[str]:
    """The values that are secret, unlike a language or the page last seen. `given` names the user's own cookies."""
    secrets: list[str] = []
    for name, quoted in cookies.items():
        value = quoted.strip('"')
        if len(value) < _SHORTEST_ID:
            continue
        is_random = _RANDOM.search(value) and (name in given or f"{name}={value}" in text)
        is_named_so = _SECRET_NAME.search(name) and (name in given or not _WORDS_OR_NUMBERS.fullmatch(value))
        if is_random or is_named_so or _stands_as_session(value, text):
            secrets += dict.fromkeys((value, unquote(value), quote(value, safe="")))
    return secrets


def _stands_as_session(value: str, text: str) -> bool:
    signs = (sign for pattern in _SIGNS for sign in pattern.finditer(text))
    return value in text and any(text.startswith(value, sign.end()) for sign in signs)


def without_sessions(markup: str, url: str) -> str:
    """Only what the page's own addresses hold is taken out, so that a text about session ids keeps its examples."""
    may_have_login = "@" in markup and _LOGIN.search(markup)
    if not may_have_login and not any(sign.search(markup) for sign in (*_SIGNS, _PATH_SIGN)):
        return markup
    addresses = _addresses_in(markup)
    in_paths = {found for _, address in addresses for found in PATH_SESSION.findall(address.partition("?")[0])}
    logins = {login for _, address in addresses if (login := _login_of(address))}
    pairs = {f"{name}={value}" for _, address in addresses for name, value in _pairs_of(address) if _IS_SESSION(name)}
    pairs |= _on_most_links([address for tag, address in addresses if tag == "a"], url)
    ids = {found.partition("=")[2] for found in pairs | in_paths}

    if in_paths:
        markup = PATH_SESSION.sub(lambda match: "" if match[0] in in_paths else match[0], markup)
    if logins:
        markup = _LOGIN.sub(lambda match: "//" if html.unescape(match[0]) in logins else match[0], markup)
    if pairs:
        markup = _without_parameters(markup, pairs.__contains__)
    # They may stand in forms, in scripts and within other parameters too.
    return without_secrets(markup, sorted(filter(_RANDOM.search, ids))[:_MOST_IDS])


def without_secrets(text: str, secrets: Collection[str]) -> str:
    """Of a page or a URL. A parameter that holds one goes as a whole."""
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
    """A redirect that only adds something like `sid` to `url` hands out a session."""
    own = {f"{name}={value}" for name, value in parameters_of(url)}
    bare = _without_parameters(target, lambda pair: pair not in own and bool(_MAY_BE_SESSION(pair.partition("=")[0])))
    return bare if bare == url else target


def _addresses_in(markup: str) -> list[tuple[str, str]]:
    """Each with the name of its tag."""
    return [
        (tag.lower(), html.unescape("".join(spellings)).strip())
        for tag, attributes in _TAG.findall(markup)
        for spellings in _ADDRESS.findall(attributes)
    ]


def _login_of(address: str) -> str | None:
    """Such as the user in `ssh://git@` is part of the address."""
    login = _LOGIN.search(address)
    if login and (":" in login[0] or address[: login.start()].lower() in ("", "http:", "https:")):
        return login[0]
    return None


def _pairs_of(address: str) -> list[tuple[str, str]]:
    return parameters_of(address.replace(";", "&"))


def _on_most_links(references: list[str], url: str) -> set[str]:
    """The parameters that may be a session id, and behave like one."""
    targets = {resolve(url or "http://site/", reference.partition("#")[0] or "about:") for reference in references}
    own = [target for target in targets if target and is_same_site(url or "http://site/", target)]
    counts = Counter(pair for target in own for pair in set(_pairs_of(target)) if _MAY_BE_SESSION(pair[0]))
    sessions = set()
    for (name, value), count in counts.items():
        # The links of a talk's page may well lead to its slides and its video, but not all of them.
        least = max(3, 0.9 * len(own)) if (name, value) in _pairs_of(url) else max(2, (len(own) + 1) / 2)
        if len(value) >= _SHORTEST_ID and not _WORDS_OR_NUMBERS.fullmatch(value) and count >= least:
            sessions.add(f"{name}={value}")
    return sessions


def _without_parameters(text: str, is_unwanted: Callable[[str], bool]) -> str:
    def clean_query(query: re.Match[str]) -> str:
        parts = ["", *_SEPARATOR.split(query[1])]
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
        kept = [part for pair in pairs if not is_unwanted(pair[1]) for part in pair]
        return "?" + "".join(kept[1:]) if kept else ""

    text = _QUERY.sub(clean_query, text)
    return _PATH_PARAMETER.sub(lambda match: "" if is_unwanted(match[1]) else match[0], text)
