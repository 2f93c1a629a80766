"""Find navigation, banners and other boilerplate, where a page names it as such."""

import re
from functools import lru_cache

from turbohtml import Element

from ripperoni_scrapy.html.boilerplate_names import BOILERPLATE_NAME, BOILERPLATE_ROLES, SIDEBAR_SELECTOR
from ripperoni_scrapy.html.elements import HEADINGS
from ripperoni_scrapy.sentences import ends_sentence

_NOTE = re.compile(r"note|admonition|topic|tip|warning|callout|aside")
_TABLE_OF_CONTENTS = re.compile(r"toc|contents", re.IGNORECASE)
_MOSTLY_LINKS = 0.4
_SHORTEST_FORM_WITH_CONTENT = 200
_SHORTEST_PAGE_WRAPPER = 600


def boilerplate_in(root: Element) -> list[Element]:
    size = len(root.text)
    candidates = root.select(
        ":is(nav, aside, footer, header, form),"
        " :is(div, table, ul, p, address, section, td):is([class], [id], [role], [summary])"
    )
    return [element for element in candidates if _is_boilerplate(element) and not _is_the_page(element, size)]


def _is_boilerplate(element: Element) -> bool:
    tag = element.tag
    classes = element.attr("class") or ""
    identifier = element.attr("id") or ""
    if tag in ("nav", "footer") or element.attr("role") in BOILERPLATE_ROLES:
        if _TABLE_OF_CONTENTS.search(f"{classes} {identifier}"):
            return element.closest(SIDEBAR_SELECTOR) is not None
        return True
    if tag == "aside":
        return not (_NOTE.search(classes) or element.closest("section") or _is_amid_text(element))
    if tag == "header" or "header" in classes.split() or identifier == "header":
        return not element.select_one("h1, h2, .title") and element.select_one("a[href]") is not None
    if tag == "form":
        paragraphs = element.select("p:not(:has(input, select, textarea, button, label))")
        has_sentence = any(ends_sentence(paragraph.text) for paragraph in paragraphs)
        return len(element.text) < _SHORTEST_FORM_WITH_CONTENT and not has_sentence
    summary = element.attr("summary") or ""
    is_named = _names_boilerplate(f"{classes} {summary}")
    if not is_named and _names_boilerplate(identifier):
        is_named = not _is_made_from_title(identifier, element)
    return is_named and not element.closest(".sect1, .section, .chapter, .sectionbody")


@lru_cache(maxsize=2048)
def _names_boilerplate(names: str) -> bool:
    return BOILERPLATE_NAME.search(names) is not None


def _is_made_from_title(identifier: str, element: Element) -> bool:
    """Return whether the id only repeats a title. A manual may well have a section on cookies or menus."""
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


def _is_the_page(element: Element, page_size: int) -> bool:
    """Return whether the element wraps the page's content. A wrapper called "has-sidebar" is no sidebar."""
    if element.select_one("main, article, pre") is not None:
        return True
    size = len(element.text)
    return size > page_size / 2 and size > _SHORTEST_PAGE_WRAPPER and not _is_mostly_links(element)
