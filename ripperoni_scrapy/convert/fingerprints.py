"""Hashes by which to tell that two pages say the same, or nearly so."""

import re
import zlib
from collections.abc import Iterable

import msgspec

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.urls import is_dated, page_number, path_and_query

_IMAGE = re.compile(r"!\[[^\[\]\n]*+\]\(([^()\s]*+)\)")
_TARGET = re.compile(r"\]\([^()\s]*+\)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"[12]\d\d\d")
_NUMBERED = re.compile(r"\d(?:/|\.\w{3,4})?$|\d&")
_DATE = re.compile(
    r"(?=[A-Z\d])\b"  # which lets the search pass over most letters quickly
    r"(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|\d{4}-\d\d-\d\d)"
)
_LONGEST_FILLER_PAGE = 20_000
_LONGEST_EMPTY_LISTING = 300
_PASSAGES = 16


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True):
    exact: str = ""
    """Of the Markdown, wherever the page itself is."""
    text: str = ""
    """The same for pages that differ only in where their links and images lead."""
    images: str = ""
    shape: str = ""
    """The same for pages that differ only in the number or the date that their URLs name, too."""
    passages: list[tuple[int, int]] = []
    """The checksum and the length of each of its longest lines."""
    wording: int = 0
    """The same for pages that differ only in numbers, and in that each quotes its own address. 0 for a long page."""

    def says_the_same(self, other: Fingerprint) -> bool:
        return bool(self.text) and (self.text, self.images) == (other.text, other.images)

    def share_in(self, other: Fingerprint) -> float:
        """How much of this page's text the other has too."""
        theirs = dict(other.passages)
        shared = sum(length for checksum, length in self.passages if checksum in theirs)
        return shared / max(1, sum(length for _, length in self.passages))


def without_targets(markdown: str) -> str:
    return _TARGET.sub("]", markdown)


def fingerprint_of(markdown: str, url: str) -> Fingerprint:
    exact = short_hash(markdown.replace(f"]({url}#", "](#").replace(f"]({url})", "]()"))
    images = short_hash(" ".join(_IMAGE.findall(markdown)), 8) if "![" in markdown else ""
    if len(markdown) > _LONGEST_FILLER_PAGE:  # no trap makes such pages, so the quick way will do
        return Fingerprint(exact, exact, images, exact, _passages(map(without_targets, _longest_lines(markdown))))
    text = without_targets(markdown)
    shape = short_hash(_shape_of(text, url) + images)
    return Fingerprint(exact, short_hash(text), images, shape, _passages(_longest_lines(text)), _wording_of(text, url))


def _longest_lines(text: str) -> list[str]:
    return sorted(text.split("\n"), key=len, reverse=True)[:_PASSAGES]


def _passages(lines: Iterable[str]) -> list[tuple[int, int]]:
    return [(zlib.crc32(line.encode(errors="replace")) >> 8, len(line)) for line in lines if line]


def _wording_of(text: str, url: str) -> int:
    address = path_and_query(url)
    unechoed = text.replace(address, "") if len(address) > 1 else text
    return zlib.crc32(unechoed.encode(errors="replace").translate(None, b"0123456789/"))


def _shape_of(text: str, url: str) -> str:
    """Other numbers stay, so that a table of each day's rates is no empty calendar."""
    is_later_page = page_number(url) > 1
    if is_later_page and len(text) < _LONGEST_EMPTY_LISTING and "|" not in text:
        return _NUMBER.sub("0", text)
    if not (is_later_page or is_dated(url) or _NUMBERED.search(url)):
        return text
    own = {int(digits) + step for digits in re.findall(r"\d{1,12}", path_and_query(url)) for step in (-1, 0, 1)}

    def mask(match: re.Match[str]) -> str:
        parts = match[0].split(".")
        is_own = len(parts) != 2 and all(part.isdigit() and len(part) < 13 and int(part) in own for part in parts)
        return "0" if is_own or _YEAR.fullmatch(match[0]) else match[0]

    return _NUMBER.sub(mask, _DATE.sub("", text))
