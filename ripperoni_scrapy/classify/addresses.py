"""Parse a URL once into whole words with roles. A word may make a URL suspect, but it never condemns a page."""

import re
from functools import cached_property, lru_cache
from urllib.parse import unquote

from ripperoni_scrapy.urls import origin_of, parameters_of, path_and_query, without_parameters

_VIEW_WORDS = (
    "history|revisions?|diff|compare|print(?:able)?|raw|source|blame|backlinks?|search|amp|embed|feed"
    "|reply|edit|add|new"
)

_VIEW_SEGMENT = re.compile(rf"[_+]?(?:{_VIEW_WORDS})")
_VIEW_PARAMETER = re.compile(
    rf"(?:{_VIEW_WORDS}|rev|oldid|version|replytocom|format|view|sort\w*|order\w*|dir|filter[^=]*|\w*facets?|limit"
    rf"|per_?page|highlight|ref|next|q|s|query)=.*|\w+=(?:{_VIEW_WORDS}|info)",
    re.DOTALL,
)
_NAMING_PARAMETER = re.compile(
    r"(?!old|rev|s?ort)\w*id|session|p|n|no|nr|pg|page\w*|seite|pagina|start|offset|title|name|slug|topic|article|item"
    r"|doc|path|file|chapter|section|l|hl|lang\w*|locale|year|month|day|date"
)
_PAGE_NUMBER = re.compile(
    r"(?:[?&](?:paged?|pg|seite|pagina|page_?(?:no|num(?:ber)?))=|/(?:page|seite|pagina)[/_-]?)(?P<number>\d{1,9})(?![\w-])"
    r"|[?&](?:start|offset|limitstart|skip)=(?P<offset>\d{1,9})",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?<!\d)\d{4}[-/_](?:0?[1-9]|1[0-2])(?!\d)|[?&](?:year|month|week|date|day)=|[/=](?:19|20)\d\d(?:\d\d){0,2}(?![\w-])"
    r"|=1\d{9}(?![\w-])"
)
_ARCHIVE = re.compile(r"tags?|tagged|cat|categor(?:y|ies)|authors?|archives?|labels?")
_EDITION = re.compile(
    r"v\d+|latest|stable|current|dev(?:el)?|nightly|main|master|next|[a-z]{2}(?:[-_][a-z]{2,4})?"
    r"|[a-z-]*+\d{1,4}(?:\.[\dx]{1,3})++"
)
_LANGUAGE_PARAMETER = re.compile(r"h?l|lang\w*|locale")
_TOKEN = re.compile(r"\d{12,}|(?=[^a-f]*+[a-f])(?=\D*+\d)[0-9a-f-]{8,}|(?=\D*+\d)[a-z0-9]{20,}|0\.\d{6,}")
_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp)$")
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp)$", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")
_MOST_PARAMETERS_TRIED = 6


class Address:
    """This is a parsed URL. Its words are decoded and in lower case, and its segments have no `.html` or the like."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.path = url.partition("?")[0]
        self._local = unquote(path_and_query(url)).lower()

    @cached_property
    def segments(self) -> list[str]:
        """Return the parts of the path, followed by those of an app's route."""
        location, _, route = self._local.partition("#")
        path = _EXTENSION.sub("", location.partition("?")[0]) + route.lstrip("!")
        segments = [segment for segment in path.split("/") if segment]
        if segments[-1:] == ["index"]:
            segments.pop()
        return segments

    @cached_property
    def parameters(self) -> dict[str, str]:
        """Return each pair as `name=value`, with its name as the URL spells it."""
        return {unquote(f"{name}={value}").lower(): name for name, value in parameters_of(self.url)}

    @cached_property
    def options(self) -> dict[str, str]:
        """Return the parameters that may say how to show a page, rather than which page is meant."""
        return {pair: name for pair, name in self.parameters.items() if not _NAMING_PARAMETER.fullmatch(name.lower())}

    @cached_property
    def words(self) -> set[str]:
        return set(words_in(self._local))

    @cached_property
    def view_segments(self) -> set[str]:
        return set(filter(_VIEW_SEGMENT.fullmatch, self.segments))

    @cached_property
    def view_parameters(self) -> set[str]:
        """Return the names of the options that often only sort, filter or date a page, or that hold a random token."""
        return {
            name
            for pair, name in self.options.items()
            if _VIEW_PARAMETER.fullmatch(pair) or is_token(pair.partition("=")[2])
        }

    @property
    def has_view_word(self) -> bool:
        return bool(self.view_segments or self.view_parameters)

    @property
    def base(self) -> str:
        """Return the URL without its view parameters."""
        return without_parameters(self.url, self.view_parameters)

    @property
    def bare(self) -> str:
        """Return the URL without any option."""
        return without_parameters(self.url, self.options.values())

    def view_words_added_to(self, page: Address) -> set[str]:
        """Return the words such as "print" that its path has, where it is otherwise the page's or ends below it."""
        is_below = len(page.stem) > 1 and self.stem[: len(page.stem)] == page.stem
        is_view_below = is_below and not self.view_segments.isdisjoint(self.segments[-1:])
        if self.stem == page.stem or is_view_below:
            return self.view_segments - page.view_segments
        return set()

    @cached_property
    def has_token(self) -> bool:
        values = [pair.partition("=")[2] for pair in self.options]
        return any(map(is_token, self.segments + values))

    @cached_property
    def is_later_page(self) -> bool:
        """Return whether it is a second or later page of a listing, an article or a thread."""
        match = _PAGE_NUMBER.search(self.url)
        if match is None:
            return False
        if match["number"]:
            return int(match["number"]) > 1
        return int(match["offset"]) > 0

    @cached_property
    def pager(self) -> str:
        """Return the URL without a page number, which all pages of one listing have in common."""
        return _PAGE_NUMBER.sub("", self.url).rstrip("/")

    @cached_property
    def stem(self) -> tuple[str, ...]:
        """Return the segments that a page shares with its views and its later pages."""
        segments = self.segments
        if _PAGE_NUMBER.search(self.path):
            segments = Address(_PAGE_NUMBER.sub("", self.path) + "/").segments
        return tuple("*" if is_token(segment) else segment for segment in segments if segment not in self.view_segments)

    @property
    def template(self) -> str:
        """Return the path with a star in the place of each number and token."""
        return "/" + "/".join(map(without_numbers, self.segments))

    @property
    def section(self) -> str:
        """Return the top folder that it lies in or is, without numbers."""
        return without_numbers(self.stem[0]) if self.stem else ""

    @property
    def is_dated(self) -> bool:
        return _DATE.search(self._local) is not None

    @property
    def is_archive(self) -> bool:
        """Return whether it is spelled like a list of posts by tag, author or date."""
        names = self.segments[:-1] + [name.lower() for name in self.parameters.values()]
        is_period = self.is_dated and bool(self.segments) and self.segments[-1].isdigit()
        return is_period or any(map(_ARCHIVE.fullmatch, names))

    @cached_property
    def edition(self) -> str:
        """Return the words that name a version or a language."""
        folders = self.segments if self.path.endswith("/") else self.segments[:-1]
        words = set(filter(_EDITION.fullmatch, folders))
        for pair, name in self.parameters.items():
            value = pair.partition("=")[2]
            names_version = name.startswith("v") and _EDITION.fullmatch(value)
            if names_version or _LANGUAGE_PARAMETER.fullmatch(name):
                words.add(value)
        return " ".join(sorted(words))

    def relatives(self) -> list[str]:
        """Return the URLs of which this one may be a view: those with fewer parameters or a shorter path."""
        urls = []
        if self.parameters:
            urls += [self.base, self.path]
            names = list(self.parameters.values())[:_MOST_PARAMETERS_TRIED]
            urls += [without_parameters(self.url, [name]) for name in names]
        origin = origin_of(self.url)
        parts = self.path.removeprefix(origin).strip("/").split("/")
        plain = [part for part in parts if part.lower() not in self.view_segments]
        for shorter in (plain, parts[:-1], parts[:-2], []):
            folder = "/".join([origin, *shorter])
            urls += [folder, f"{folder}/"]
        return [url for url in dict.fromkeys(urls) if url != self.url]


address_of = lru_cache(maxsize=4096)(Address)


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def is_token(word: str) -> bool:
    """Return whether a word in lower case looks random, as a session id, a hash or a timestamp does."""
    return _TOKEN.fullmatch(word) is not None


def without_numbers(word: str) -> str:
    return "*" if is_token(word) else _DIGITS.sub("*", word)


def index_aliases(url: str) -> list[str]:
    """Return the other URLs that servers commonly give the same page under."""
    if url.endswith("/"):
        return [url[:-1], *(f"{url}index.{extension}" for extension in ("html", "htm", "php"))]
    folder = _INDEX_FILE.sub("/", url)
    if folder != url:
        return [folder]
    if re.search(r"[.?#][^/]*$", url):  # it has an extension, a query or a fragment
        return []
    return [f"{url}/"]
