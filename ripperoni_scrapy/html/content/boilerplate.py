"""Navigation, banners and the like, where a page names them as such."""

import re
from functools import lru_cache

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADINGS

_LANDMARKS = ("navigation", "banner", "contentinfo", "complementary", "search", "dialog")
_NAMED = re.compile(
    r"(?:^|[\s_-])(?:(?:top|bottom|side|site|main|sub|page)?(?:nav(?:igation|bar|header|footer|path|links?|row\d?)?"
    r"|menu(?:bar)?|footer|banner)|sidebar|masthead|breadcrumbs?|pagination|pager|prev-?next|onthispage|toolbar|nosearch|titlearea"
    r"|ads?|advert\w*|sponsor\w*|promo|cookies?|consent|newsletter|subscribe|share|sharing|social|related|popup|skip)(?:$|[\s_-])",
    re.IGNORECASE,
)
_NOTE = re.compile(r"note|admonition|topic|tip|warning|callout|aside")
_MOSTLY_LINKS = 0.4


def boilerplate_in(root: Element) -> list[Element]:
    size = len(root.text)
    candidates = root.select(
        ":is(nav, aside, footer, header, form),"
        " :is(div, table, ul, p, address, section, td):is([class], [id], [role], [summary])"
    )
    return [element for element in candidates if _is_boilerplate(element) and not _is_the_page(element, size)]


def _is_boilerplate(element: Element) -> bool:
    tag, classes = element.tag, element.attr("class") or ""
    if tag in ("nav", "footer") or element.attr("role") in _LANDMARKS:
        return not re.search(r"toc|contents", f"{classes} {element.attr('id')}", re.IGNORECASE) or _is_sidebar(element)
    if tag == "aside":
        return not (_NOTE.search(classes) or element.closest("section") or _is_amid_text(element))
    if tag == "header" or "header" in classes.split() or element.attr("id") == "header":
        return not element.select_one("h1, h2, .title") and element.select_one("a[href]") is not None
    if tag == "form":
        return len(element.text) < 200
    identifier, summary = element.attr("id") or "", element.attr("summary") or ""
    is_named_so = _names_boilerplate(f"{classes} {summary}") or (
        _names_boilerplate(identifier) and not _is_made_from_title(identifier, element)
    )
    return is_named_so and not element.closest(".sect1, .section, .chapter, .sectionbody")


@lru_cache(maxsize=2048)
def _names_boilerplate(names: str) -> bool:
    return _NAMED.search(names) is not None


def _is_made_from_title(identifier: str, element: Element) -> bool:
    """An id often is, and a manual may well have a section on cookies or menus."""
    if " " in identifier or identifier.count("-") > 1:
        return True
    first = next(element.iter_elements(), None)
    return first is not None and (first.tag in HEADINGS or first.has_class("titlepage"))


def _is_amid_text(aside: Element) -> bool:
    if _names_boilerplate(aside.attr("class") or "") or _is_mostly_links(aside):
        return False
    return aside.matches(":is(p, pre, ul, ol, table, figure, h2, h3) + *")


def _is_mostly_links(element: Element) -> bool:
    return sum(len(link.text) for link in element.iter_elements("a")) >= _MOSTLY_LINKS * len(element.text)


def _is_sidebar(element: Element) -> bool:
    return element.closest("aside, [class*=sidebar], [id*=sidebar]") is not None


def _is_the_page(element: Element, page_size: int) -> bool:
    """A wrapper called "has-sidebar" is no sidebar."""
    size = len(element.text)
    return element.select_one("main, article, pre") is not None or (
        size > page_size / 2 and size > 600 and not _is_mostly_links(element)
    )
