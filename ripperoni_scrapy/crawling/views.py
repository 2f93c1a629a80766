"""Tell by its URL that a link leads to a view: by its platform, by convention, or by what this run has learnt."""

import re
from collections import defaultdict
from urllib.parse import unquote

from ripperoni_scrapy.platforms import PLATFORMS, UNKNOWN
from ripperoni_scrapy.urls import names_a_page, parameters_of, path_and_query, without_parameters

_CERTAIN = re.compile(
    r"[?&](?:replytocom|oldid|printable)=|/search(?:\.\w+)?/?\?(?:.*&)?(?:q|s|query|search|keywords?)="
)
_VIEW_WORDS = "history|revisions?|diff|compare|print|raw|backlinks?|reply|search"
_SUSPECT_PARAMETER = re.compile(
    rf"(?:{_VIEW_WORDS}|rev\w*|sort\w*|order\w*|dir|filter\S*|facet\S*|limit|per_?page|highlight|ref|q|s|query)=.*"
    rf"|\w+=(?:{_VIEW_WORDS}|source|info)",
    re.IGNORECASE,
)
_SUSPECT_FOLDER = re.compile(rf"/[_+]?(?:{_VIEW_WORDS}|amp|[a-z]{{1,4}}(?:history|diff))(?=[/.]|$)", re.IGNORECASE)
_TOKEN = re.compile(r"\d{10,}|(?=.*\d)(?:[0-9a-f-]{8,}|\w{20,})|0\.\d{6,}", re.IGNORECASE)
_RANDOM_LETTERS = re.compile(r"(?=.*[a-z][A-Z0-9])[A-Za-z0-9]{8,}")
_VIEWS_ON_ONE_PATH, _PATHS_WITH_VIEWS = 3, 5


def is_known_view(url: str, platform: str) -> bool:
    pattern = PLATFORMS.get(platform, UNKNOWN).view_urls
    if not pattern and "?" not in url:
        return False
    address = unquote(path_and_query(url))
    return bool(_CERTAIN.search(address) or (pattern and re.search(pattern, address, re.IGNORECASE)))


def suspect_parameters(url: str) -> set[str]:
    """Those that often only sort, filter or date a page. That alone proves nothing: `?sort=quick` may be a page."""
    return {name for name, value in parameters_of(url) if _SUSPECT_PARAMETER.fullmatch(f"{name}={value}")}


def token_parameters(url: str) -> set[str]:
    """Those whose values look made up for the occasion."""
    options = ((name, value) for name, value in parameters_of(url) if not names_a_page(name))
    return {name for name, value in options if _TOKEN.fullmatch(value) or _RANDOM_LETTERS.fullmatch(value)}


def suspect_folder(url: str) -> str | None:
    """A word that views often have in their path, and its place: /*/history for /Goblin/history. So may a page."""
    match = _SUSPECT_FOLDER.search(path_and_query(url.partition("?")[0]))
    return "/*" * match.string.count("/", 0, match.start()) + match[0] if match else None


def options_between(url: str, original: str) -> set[tuple[str, str]]:
    """The parameters that make `url` of `original`, if it is on the same path."""
    if url.partition("?")[0] != original.partition("?")[0]:
        return set()
    return {pair for pair in set(parameters_of(url)) - set(parameters_of(original)) if not names_a_page(pair[0])}


class LearntViews:
    """The parameters and folders that have led to several views, and never to a page.

    A parameter counts by its name, and by its name and value, since `do=history` may go with a harmless `do=show`.
    """

    def __init__(self) -> None:
        self._views: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._with_pages: set[str] = set()

    def note_page(self, url: str) -> None:
        for name, value in parameters_of(url):
            if not names_a_page(name) and name not in token_parameters(url):
                self._with_pages.update((name, f"{name}={value}"))
        if folder := suspect_folder(url):
            self._with_pages.add(folder)

    def note_view(self, url: str, original: str | None) -> None:
        path = url.partition("?")[0]
        suspects = suspect_parameters(url)
        options = (
            options_between(url, original) if original else {pair for pair in parameters_of(url) if pair[0] in suspects}
        )
        features = [feature for name, value in options for feature in (name, f"{name}={value}")]
        if not options and (folder := suspect_folder(url)):
            features.append(folder)
        for feature in features:
            self._views[feature][path] += 1

    def page_behind(self, url: str) -> str | None:
        """The URL without the parameters that only make views, or None if there is no page behind it."""
        if not self._views:
            return url
        path = url.partition("?")[0]
        if (folder := suspect_folder(url)) and self._makes_views(folder, path):
            return None
        pairs = parameters_of(url)
        idle = {
            name for name, value in pairs if self._makes_views(name, path) or self._makes_views(f"{name}={value}", path)
        }
        return without_parameters(url, idle) if idle else url

    def _makes_views(self, feature: str, path: str) -> bool:
        if feature not in self._views or feature in self._with_pages:
            return False
        by_path = self._views[feature]
        return len(by_path) >= _PATHS_WITH_VIEWS or by_path.get(path, 0) >= _VIEWS_ON_ONE_PATH
