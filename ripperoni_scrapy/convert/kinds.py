"""What a page's Markdown shows it to be, on any software: a notice, a list of links, or a list of revisions."""

import re

from ripperoni_scrapy.convert.fingerprints import without_targets
from ripperoni_scrapy.convert.page import Kind
from ripperoni_scrapy.urls import path_and_query

_LINK = re.compile(r"\[(?<!!\[)([^\[\]\n]*)\]\((http[^)\s]*)\)")
_SUBHEADING = re.compile(r"\n(?:[-*] |\d+\. )?#{2,6} (.*)")
_NO_TEASER = re.compile(r"#|/(?:u|users?|members?|profiles?|people)[/.?]")  # as in the headings of a thread's posts

_THING = r"(?:page|article|post|product|item|topic|thread|content|document)"
_NOT_FOUND = re.compile(
    rf"\W*(?:(?:oops|sorry|error|fehler|erreur|404)\W*)*(?:404|(?:(?:the|this|that) )?(?:{_THING} )?"
    r"(?:not found|(?:could|can) ?n.?t be found|does ?n.?t exist(?: yet)?)|(?:seite )?nicht gefunden"
    r"|page (?:introuvable|non trouvée)"
    r"|página n(?:o|ão) encontrada|pagina (?:non trovata|niet gevonden)|nie znaleziono strony|страница не найдена"
    r"|ページが見つかりません\w*|页面(?:未找到|不存在))(?:\W+(?:404|error))*\W*(?:$|[-|–·] )",
    re.IGNORECASE,
)
_APOLOGY = re.compile(
    rf"(?:^|[.!,] )(?:(?:this|that) {_THING}|the (?:requested {_THING}|{_THING} you[\w' ]{{5,25}}?)) "
    r"(?:(?:could|can|was) ?n.?t (?:be )?found|does ?n.?t exist|no longer exists)"
    rf"|we (?:could|can) ?n.?t find (?:this|that|the) {_THING}",
    re.IGNORECASE | re.MULTILINE,
)
_ABOUT_ERRORS = re.compile(r"404|not.?found|error|status", re.IGNORECASE)
_NO_RESULTS = re.compile(
    r"^[^\w\n]*+(?:sorry\W+)?(?:there are )?"
    r"(?:no (?:more |matching )?(?:results|matches|posts|items|products|entries|articles)"
    r"|nothing (?:was )?(?:found|here|to show)|keine (?:ergebnisse|treffer|einträge)|aucun résultat|sin resultados)",
    re.IGNORECASE | re.MULTILINE,
)

_HISTORY_URL = re.compile(r"(?:history|revisions|versions)(?:/?$|[/?&])(?!.*\.html$)", re.IGNORECASE)
_REVISION = re.compile(r"\d:\d\d|\bago\b|\[(?:diff|compare|prev|cur)\]", re.IGNORECASE)
_DIGIT = re.compile(r"\d")

_LONGEST_NOTICE = 600
_LONGEST_APOLOGY = 250
_LONGEST_ENTRY = 350
_LONGEST_LISTING = 100_000


def evident_kind(url: str, markdown: str, title: str) -> Kind | None:
    address = url.split("/", 3)[-1]
    if revisions_in(url, markdown):
        return "view"
    if len(markdown) > _LONGEST_NOTICE or _ABOUT_ERRORS.search(address):
        return None
    if _NOT_FOUND.match(title) or _NOT_FOUND.match(markdown.partition("\n")[0].lstrip("# ")):
        return "missing"
    text = without_targets(markdown)
    if len(text) > _LONGEST_APOLOGY:
        return None
    if _APOLOGY.search(text):
        return "missing"
    return "listing" if _DIGIT.search(address) and _NO_RESULTS.search(text) else None


def revisions_in(url: str, markdown: str) -> list[str]:
    """The links to revisions and diffs, if it is a page's history. A club's history has no times of day."""
    if not _HISTORY_URL.search(path_and_query(url)):
        return []
    lines = [line for line in markdown.split("\n") if not line.startswith("#") and line.strip("|-: ")]
    rows = [line for line in lines if "](" in line and _REVISION.search(without_targets(line))]
    if 2 * sum(map(len, rows)) <= sum(map(len, lines)):
        return []
    return [link for link in content_links("\n".join(rows)) if _DIGIT.search(path_and_query(link))]


def is_link_list(markdown: str) -> bool:
    """Whether it is teasers of other pages, or little else than links to them."""
    if len(markdown) > _LONGEST_LISTING or "](" not in markdown:
        return False
    headings = _SUBHEADING.findall("\n" + markdown) if "# [" in markdown else []
    teasers = {link[1] for link in map(_LINK.match, headings) if link and not _NO_TEASER.search(link[2])}
    if len(teasers) > len(headings) / 2:
        return True
    if len(markdown) > markdown.count("](") * _LONGEST_ENTRY:
        return False
    links = _LINK.findall(markdown)
    below_title = markdown.partition("\n")[2]
    text = len(below_title) - below_title.count("\n") - sum(len(target) + len("[]()") for _, target in links)
    return len(links) > 1 and sum(len(label) for label, _ in links) > text / 2


def content_links(markdown: str) -> list[str]:
    return list(dict.fromkeys(target.partition("#")[0] for _, target in _LINK.findall(markdown)))
