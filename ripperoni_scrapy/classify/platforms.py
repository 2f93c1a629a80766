"""Describe the views of the software that `make test-live` runs for real. A crawl of any other learns as it goes."""

import re
from typing import NamedTuple
from urllib.parse import unquote

lazy from turbohtml import Element

from ripperoni_scrapy.urls import path_and_query


class Platform(NamedTuple):
    """This describes one kind of site software.

    Selectors are CSS. Patterns are searched for in a URL's decoded path and query, whatever the letter case.
    """

    markup: str = ""
    """This selector identifies the platform. It matches <body> or a part of <head>."""
    view_urls: str = ""
    """This pattern matches the URLs of views, which are not requested."""
    view_links: str = ""
    """This selector finds the links to further views, whose URLs depend on the site's language."""
    views: str = ""
    """This selector matches only on a page that is a view."""
    all_pages: tuple[str, str, str] | None = None
    """These lead to the list of all pages: a selector for a link, a pattern in its URL, and the replacement."""
    index_links: str = ""
    """This selector finds the links from that list to its further parts."""

    def has_view_at(self, url: str) -> bool:
        return bool(self.view_urls and re.search(self.view_urls, unquote(path_and_query(url)), re.IGNORECASE))


_SPECIAL = (
    "special|spezial|spécial|especial|speciale|speciaal|specjalna|speciální|toiminnot|özel|служебная|спеціальна"
    "|特別|特殊|특수"
)

PLATFORMS = {
    "mediawiki": Platform(
        markup="meta[name=generator][content^=MediaWiki], body.mediawiki",
        view_urls=rf"(?:/|title=)(?:{_SPECIAL}):[^_ ]|[?&](?:action=(?!view)|(?:oldid|diff|curid|redirect"
        r"|printable|mobileaction|useskin|uselang|search|feed)=)|/(?:api|load|rest)\.php",
        view_links="a.new, :is([id^=t-], [id^=pt-], #n-randompage, #n-recentchanges) > a",
        views="body.ns-special, #mw-revision-info, body:not(.ns-14, .ns-6) .noarticletext",
        all_pages=(
            ":is(#t-specialpages, #n-recentchanges, #n-randompage) > a",
            r"[^/=:]+:[^/=:&]+$",
            "Special:AllPages",
        ),
        index_links=".mw-allpages-nav a",
    ),
    "wordpress": Platform(
        markup="meta[name=generator][content^=WordPress], link[rel='https://api.w.org/'], link[href*='/wp-includes/']",
        view_urls=r"[?&](?:replytocom|feed|rest_route|preview|share|like_comment)="
        r"|/(?:wp-json/|wp-admin/|wp-login\.php|xmlrpc\.php)",
        view_links="link[rel=alternate]:not([hreflang])",
    ),
    "gitea": Platform(
        markup="meta[name=keywords][content*=gitea]",
        view_urls=r"/(?:src|raw|commits)/(?:commit|tag)/|/(?:blame|find|rss)/(?:branch|commit|tag)/|/commits/branch/[^/]+/"
        r"|/raw/branch/.*\.(?:md|txt)$|/(?:commit|archive)/[0-9a-f]{40}|/compare/[^/]*\.\.|/activity/[a-z-]+ly$"
        r"|/_(?:new|upload|diffpatch|edit|delete)/|[?&](?:display|action=_revision|sort|labels|milestone|project|assignee|poster)\b",
    ),
    "trac": Platform(
        markup="link[href*='/css/trac.css']",
        view_urls=r"[?&](?:action|version|format|replyto|rev|order|sort)=|^(?!.*/(?:wiki|browser)/)"
        r"(?:.*/prefs\b|[^?]*/(?:timeline|query)\?)",
        view_links="a.missing",
    ),
}
UNKNOWN = Platform()

_ANY_MARKUP = ", ".join(platform.markup for platform in PLATFORMS.values())


def platform_of(head: Element, body: Element) -> str:
    marked = body if body.matches(_ANY_MARKUP) else head.select_one(_ANY_MARKUP)
    if marked is None:
        return ""
    return next(name for name, platform in PLATFORMS.items() if marked.matches(platform.markup))
