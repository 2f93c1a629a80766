"""Images get their real address; video, audio and frames become links."""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import classes_of, next_element, parent_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.urls import link_target
from ripperoni_scrapy.printable import printable

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-image-src")
_SOURCE_SETS = ("srcset", "data-srcset", "data-lazy-srcset")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:(?<!,),++(?=\s|$)|\s+([\d.]*)[^,]*|$)")
_PLACEHOLDER = re.compile(r"(?:^|/)(?:[\w-]*placeholder|blank|spacer|transparent|pixel|1x1|lazy)\.\w+$", re.IGNORECASE)
# A link needs something to show. For an untitled one that is a sign, since words would pass for the author's.
_EMBEDS = {"iframe": "↗", "embed": "↗", "object": "↗", "video": "▶", "audio": "▶"}
_WIDGET = re.compile(
    r"(?<![a-z0-9])(?:ads?|adverts?|advertisement|ad(?:frame|server|view|slot|unit)|pagead|safeframe|tracker|tracking"
    r"|pixel|beacon|(?:re|h)?captcha|(?:like|share|follow|tweet)[_-]?(?:button|box|btn))(?![a-z0-9])"
    r"|/plugins/(?:like|share|follow|page)\b|/ns\.html|/likes/",
    re.IGNORECASE,
)
_WIDGET_TITLE = re.compile(
    r"advert(?:isement)?|.*\bad content|.*\b(?:like|share|follow|tweet|post) button", re.IGNORECASE
)
_BANNER_SIZES = (("300", "250"), ("728", "90"), ("160", "600"), ("320", "50"), ("468", "60"), ("300", "600"))
# These bound the work of the patterns on very long attributes.
_LONGEST_FILE_NAME = 200
_LONGEST_SOURCE_SET = 10_000


def normalize(tree: Tree) -> None:
    for details in tree.with_class(("lightbox",), template="a{} > .meta"):
        details.extract()
    for fallback in tree.select("noscript:has(img)"):
        _merge_fallback(fallback, tree)
    for element in list(tree.root.iter_elements(("img", *_EMBEDS))):
        if element.attr("width") in ("0", "1") or element.attr("height") in ("0", "1"):
            element.extract()
        elif element.tag == "img":
            _normalize_image(element, tree)
        elif element.tag == "iframe" and _is_widget(element):
            element.extract()
        else:
            _link_embed(element)


def _merge_fallback(fallback: Element, tree: Tree) -> None:
    """Keep only one of a lazy image and its <noscript> twin."""
    if fallback.text.strip():
        return
    before = next((node for node in fallback.previous_siblings if type(node) is Element), None)
    for neighbour in (before, next_element(fallback)):
        if neighbour and neighbour.tag in ("img", "picture"):
            image = neighbour.select_one("img") or neighbour
            if _address_of(image, tree):
                fallback.extract()
            else:
                neighbour.extract()
            return


def _normalize_image(image: Element, tree: Tree) -> None:
    alt = " ".join(printable(image.attr("alt") or "").split())
    if alt and not {"emoji", "wp-smiley", "twemoji"}.isdisjoint(classes_of(image)):
        image.replace_with(Text(alt))
    elif address := _address_of(image, tree):
        attributes = image.attrs
        attributes["src"] = address
        attributes["alt"] = alt
        attributes.pop("title", None)
    elif (image.attr("src") or "").startswith("data:"):
        image.replace_with(Text(f" {alt} " if alt else ""))
    else:
        image.extract()


def _address_of(image: Element, tree: Tree) -> str | None:
    for source in filter(None, _sources_of(image)):
        if address := link_target(tree.base, source):
            return address
    return None


def _sources_of(image: Element) -> Iterator[str | None]:
    """Yield the addresses at which the image may be, best first."""
    yield from map(image.attr, _LAZY_SOURCES)
    source = (image.attr("src") or "").strip()
    if not _PLACEHOLDER.search(source[-_LONGEST_FILE_NAME:]):
        yield source
    holders = [image]
    picture = parent_of(image)
    if picture and picture.tag == "picture":
        holders += picture.select("source")
    for holder in holders:
        for name in _SOURCE_SETS:
            source_set = holder.attr(name)
            if source_set and not source_set.startswith("data:"):
                yield _largest_in(source_set)


def _largest_in(source_set: str) -> str:
    """Return the address in a `srcset` that ranks highest by `_size_of`, or "" if there is none."""
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set[:_LONGEST_SOURCE_SET])
    if not candidates:
        return ""
    address, _ = max(candidates, key=_size_of)
    return address


def _size_of(candidate: tuple[str, str]) -> float:
    """Return a candidate's width or density. One that states none has the density 1."""
    _, size = candidate
    try:
        return float(size)
    except ValueError:
        return 1.0


def _is_widget(frame: Element) -> bool:
    """Return whether the frame is a tracker, an advert or a like button."""
    address = (frame.attr("data-src") or frame.attr("src") or "").partition("?")[0]
    names = " ".join(filter(None, map(frame.attr, ("id", "class", "name"))))
    return (
        bool(_WIDGET.search(f"{address} {names}") or _WIDGET_TITLE.fullmatch(frame.attr("title") or ""))
        or (frame.attr("width"), frame.attr("height")) in _BANNER_SIZES
    )


def _link_embed(embed: Element) -> None:
    holder = embed.select_one("source[src]") or embed
    address = embed.attr("data-src") or embed.attr("src") or holder.attr("src") or embed.attr("data")
    if address and not address.startswith(("about:", "data:", "blob:", "javascript:")):
        label = printable(embed.attr("title") or embed.attr("aria-label") or "").strip() or _EMBEDS[embed.tag]
        attributes = {name: embed.attr(name) for name in ("style", "hidden") if name in embed.attrs}
        embed.replace_with(Element("span", attributes, [Text(" "), Element("a", {"href": address}, [Text(label)])]))
    elif embed.tag == "object":
        embed.tag = "span"
