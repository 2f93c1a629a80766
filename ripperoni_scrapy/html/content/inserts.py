"""Tell an insert, a box that the site put in the midst of the content, from an exhibit, which is the author's."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.content.names import is_named_insert
from ripperoni_scrapy.html.content.outline import LOOSE, Outline
from ripperoni_scrapy.html.elements import HEADINGS

_WHOLE_LABELS = (
    r"advert\w*|ads?|anzeige|werbung|publicit[éeà]|publicidade?|reklama|sponsored(?: \w+)?|(?:\w+ )?continues below.*"
    r"|loading|share(?: this\b.*| on \w+)?|teilen|partager|compartir|tweet|(?:table of )?contents|inhaltsverzeichnis"
    r"|(?:back to|scroll to) top|continue reading.*|you (?:may|might) (?:also )?like"
)
_LEADS_TO_LINKS = (
    r"related(?: \w+)?|read (?:more|also|next)|also read|more|recommended(?: \w+){0,2}|don.t miss|lesen sie auch"
    r"|lesetipp|mehr zum thema|auch interessant|(?:[àa] )?lire aussi|lee también|puedes ver|leggi anche|leia também"
    r"|lees ook|czytaj (?:także|też)|читайте также"
)
_OPENINGS = r"©|(?:foto|photo|bild|image|imagen)s?(?: credits?)?:|(?:subscribe|sign up|follow us|abonnieren|abonnez)\b"
_LABEL = re.compile(
    rf"[^\w©]*(?:(?:{_WHOLE_LABELS})\W*$|(?:{_LEADS_TO_LINKS})\s*(?:[:|>»→]|$)|{_OPENINGS})", re.IGNORECASE
)
_LONGEST_LABELLED = 250
_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|zip|t?gz|xz|bz2|7z|dmg|exe|msi|deb|rpm|iso|mp[34])(?:$|[?#])",
    re.IGNORECASE,
)
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
_LONGEST_CAPTION = 300
_MOST_CAPTION_BLOCKS = 2
# These are shares of a box's text that is in links.
_PARTLY_LINKS = 0.3
_MOSTLY_LINKS = 0.5
_NEARLY_ALL_LINKS = 0.8
_EXHIBITS = "table, pre, figure, details, blockquote, math"
_CONTROLS = "form, input:not([type=checkbox], [type=radio], [type=hidden]), textarea"
_WRITTEN_BARE = ("p", "ul", "ol", *HEADINGS)


def is_insert(outline: Outline, box: int) -> bool:
    """Return whether the box is related links, a share bar, an advert, a form, a table of contents or the like."""
    if is_declared_insert(outline, box):
        return True
    if is_exhibit(outline, box):
        return False
    if _has_label(outline, box) and outline.size_of(box) <= _LONGEST_LABELLED:
        return True
    if outline.tags[box] == LOOSE:
        return outline.link_share(box) > _NEARLY_ALL_LINKS
    element = outline.elements[box]
    if element.select_one(_CONTROLS):
        return True
    is_bare = outline.tags[box] in _WRITTEN_BARE and not element.attr("class")
    return not is_bare and outline.link_share(box) > _MOSTLY_LINKS


def is_declared_insert(outline: Outline, box: int) -> bool:
    """Return whether the box's name says that it is an insert, or its label does, as in "Read more:"."""
    if outline.tags[box] != LOOSE and is_named_insert(outline.elements[box]):
        return True
    return is_labelled_link(outline, box)


def is_labelled_link(outline: Outline, box: int) -> bool:
    return outline.link_share(box) > _PARTLY_LINKS and _has_label(outline, box)


def is_exhibit(outline: Outline, box: int) -> bool:
    """Return whether the box has what only an author adds: a table, code, a figure, a quotation or a download."""
    if is_captioned_image(outline, box):
        return True
    for element in outline.elements_in(box):
        if any(map(_is_download, element.iter_elements("a", include_self=True))):
            return True
        exhibit = element if element.matches(_EXHIBITS) else element.select_one(_EXHIBITS)
        if exhibit is None:
            continue
        if exhibit.tag in ("table", "pre"):
            return True
        is_teaser = exhibit.tag == "figure" and outline.link_share(box) > _MOSTLY_LINKS
        if not is_teaser and 2 * len(exhibit.text.strip()) > outline.size_of(box):
            return True
    return False


def is_captioned_image(outline: Outline, box: int) -> bool:
    """Return whether the box is a figure without the tag.

    The image of a teaser or an advert leads to a page, and a figure's does not.
    """
    blocks = outline.blocks_in(box)
    if blocks.stop - blocks.start > _MOST_CAPTION_BLOCKS or outline.size_of(box) > _LONGEST_CAPTION:
        return False
    if outline.link_share(box) > _MOSTLY_LINKS or box in outline.runs:
        return False
    image = outline.elements[box].select_one("img")
    if image is None:
        return False
    link = image.closest("a[href]")
    return link is None or bool(_IMAGE_FILE.search(link.attr("href") or ""))


def _is_download(link: Element) -> bool:
    return "download" in link.attrs or bool(_FILE.search(link.attr("href") or ""))


def _has_label(outline: Outline, box: int) -> bool:
    opening = outline.block_texts[outline.blocks_before[box]]
    return len(opening) <= _LONGEST_LABELLED and bool(_LABEL.match(opening))
