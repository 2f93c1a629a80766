"""The user's login, and the one site that may see it."""

import hashlib
import json
import re
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.settings import BaseSettings
from w3lib.encoding import html_to_unicode
from w3lib.http import basic_auth_header

from ripperoni_scrapy.convert.sessions import secrets_among, without_secrets
from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.urls import is_same_site, origin_of, page_url

_HARMLESS = ("accept", "accept-language", "accept-encoding", "user-agent", "cache-control", "from", "dnt")
_COOKIE_LINE = re.compile(
    r"(\S+)\s+(?:true|false)\s+(\S+)\s+(true|false)\s+((?:-?\d++(?:\.\d++)?)?)\s+(\S+)\s*(.*)", re.IGNORECASE
)


class Cookie(NamedTuple):
    name: str
    value: str
    domain: str = ""
    path: str = "/"
    secure: bool = False
    expires: float = 0

    def applies_to(self, url: str) -> bool:
        parts = urlsplit(url)
        domain = self.domain.lstrip(".").removeprefix("www.")
        if domain and not f".{parts.hostname}".endswith(f".{domain}"):
            return False
        if self.secure and parts.scheme != "https":
            return False
        has_expired = 0 < self.expires < time.time()
        return not has_expired and self._covers(parts.path or "/")

    def _covers(self, path: str) -> bool:
        return path == self.path or path.startswith(self.path.removesuffix("/") + "/")


class Credentials:
    def __init__(self, options: Options, settings: BaseSettings) -> None:
        self.site: str | None = None
        defaults = settings.getdict("DEFAULT_REQUEST_HEADERS")
        self.from_scrapy = {
            name: str(value) for name, value in defaults.items() if value and name.lower() not in _HARMLESS
        }
        """Scrapy would send these headers everywhere, or to every port and subdomain of a host."""
        if settings.get("HTTPAUTH_USER"):
            self.from_scrapy["Authorization"] = basic_auth_header(
                settings["HTTPAUTH_USER"], settings["HTTPAUTH_PASS"]
            ).decode()
        self._headers = self.from_scrapy | options.headers
        if options.auth:
            self._headers["Authorization"] = _basic(*options.auth.split(":", 1))
        typed = "; ".join(self._headers.pop(name) for name in list(self._headers) if name.lower() == "cookie")
        self._cookies = _parse_header(typed) + _read_cookies(options.cookies) + _read_browser_state(options.js_state)
        self._cookies.sort(key=lambda cookie: len(cookie.path))  # of two with one name, the nearer is sent
        self._logins: dict[str, str] = {}

    def take_from(self, url: str) -> str:
        """Return a start URL as the ledger will know it, and keep its login for its origin. The first is the site."""
        given = {cookie.name: cookie.value for cookie in self._cookies}
        clean = without_secrets(page_url(url) or url, secrets_among(given, given, url))
        parts = urlsplit(url)
        self.site = self.site or clean
        if parts.username:
            self._logins[origin_of(clean)] = _basic(unquote(parts.username), unquote(parts.password or ""))
        return clean

    def headers_for(self, url: str) -> dict[str, str]:
        headers = dict(self._headers) if self.are_for(url) else {}
        for origin, login in self._logins.items():
            if is_same_site(origin, url):
                headers["Authorization"] = login
        return headers

    def cookies_for(self, url: str) -> dict[str, str]:
        if not self._cookies or not self.are_for(url):
            return {}
        return {cookie.name: cookie.value for cookie in self._cookies if cookie.applies_to(url)}

    @property
    def has_login_in_url(self) -> bool:
        return bool(self._logins)

    def are_for(self, url: str) -> bool:
        return self.site is not None and is_same_site(self.site, url)

    def digest(self, salt: str) -> str:
        """Return a hash of the login. It is slow to compute, so that a password cannot be found by trying."""
        if not self:
            return ""
        cookies = sorted(cookie._replace(expires=0) for cookie in self._cookies)
        login = repr((sorted(self._headers.items()), cookies, sorted(self._logins.items())))
        return hashlib.scrypt(login.encode(), salt=salt.encode(), n=1 << 14, r=8, p=5, dklen=4).hex()

    def __bool__(self) -> bool:
        return bool(self._headers or self._cookies or self._logins)


def cookies_sent_with(request: Request) -> dict[str, str]:
    pairs = (request.headers.get("Cookie") or b"").decode("latin-1").split("; ")
    split_pairs = (pair.partition("=") for pair in pairs if pair)
    return {name: value for name, _, value in split_pairs}


def _basic(user: str, password: str) -> str:
    return basic_auth_header(user, password, "utf-8").decode()


def _parse_header(header: str) -> list[Cookie]:
    pairs = (pair.strip().partition("=") for pair in header.split(";") if "=" in pair)
    return [Cookie(name, value) for name, _, value in pairs]


def _read_cookies(setting: str | dict[str, str] | None) -> list[Cookie]:
    if isinstance(setting, dict):
        return [Cookie(name, value) for name, value in setting.items()]
    if not setting or "=" in setting:
        return _parse_header(setting or "")
    cookies = []
    # http.cookiejar refuses a file without its first comment line, and takes a session cookie for an expired one.
    for number, line in enumerate(_read_text("COOKIES", setting).splitlines(), 1):
        line = line.strip().removeprefix("#HttpOnly_")
        if match := _COOKIE_LINE.fullmatch(line):
            domain, path, secure, expires, name, value = match.groups()
            cookies.append(Cookie(name, value, domain.lower(), path, secure.lower() == "true", float(expires or 0)))
        elif line and not line.startswith("#"):
            raise SetupError(f"RIPPERONI_COOKIES: line {number} of {setting} is not in the Netscape cookies.txt format")
    return cookies


def _read_browser_state(path: str | None) -> list[Cookie]:
    """Return the cookies of a saved browser login, which the plain fetch before rendering needs too."""
    try:
        saved = json.loads(_read_text("JS_STATE", path))["cookies"] if path else []
        return [Cookie(**{name: cookie[name] for name in Cookie._fields if name in cookie}) for cookie in saved]
    except ValueError, KeyError, TypeError:
        raise SetupError(f"RIPPERONI_JS_STATE: {path} is not a Playwright storage state") from None


def _read_text(setting: str, path: str) -> str:
    try:
        return html_to_unicode(None, Path(path).expanduser().read_bytes())[1]
    except OSError as error:
        raise SetupError(f"RIPPERONI_{setting}: {path} cannot be read: {error.strerror}") from None
