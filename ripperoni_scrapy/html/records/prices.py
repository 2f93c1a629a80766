"""Read amounts of money as shops write them."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.records.shapes import lineage_of

_SIGN = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺]|\b(?:USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|INR|SEK|NOK|DKK|PLN|Rs\.?|kr\.?|zł)"
_NUMBER = r"\d{1,3}(?:[,.\xa0\u202f']\d{3}){1,3}(?:[.,]\d\d)?|\d{1,9}(?:[.,]\d\d)?"
_MONEY = re.compile(
    rf"(?P<before>{_SIGN})\s?(?P<first>{_NUMBER})|(?<![\d.,])(?P<second>{_NUMBER})\s?(?P<after>{_SIGN})(?![a-z])"
)
_HAS_SIGN = re.compile(r"[$€£¥₹₩₽₺]|[A-Z]{3}|Rs|kr|zł")
_RAISED_CENTS = re.compile(r"(?<=\d)\x00\.?\x00?(?=\d\d(?!\d))")
_CENTS = re.compile(r"[.,](\d\d)$")
_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "zł": "PLN", "US$": "USD"}
_LONGEST_LINE = 70


class Price(NamedTuple):
    element: Element
    written: str
    amount: str
    """It is spelled as in "1234.50"."""
    currency: str | None
    """It is None where the sign stands for several, as "$" does."""


def prices_in(nodes: Iterator[Node]) -> Iterator[Price]:
    """Yield the prices that stand in short lines of their own, and not those within a sentence."""
    for node in nodes:
        if type(node) is not Text or not 0 < len(node.data.strip()) <= _LONGEST_LINE:
            continue
        if _HAS_SIGN.search(node.data) and (price := _price_around(node)):
            yield price


def _price_around(sign: Text) -> Price | None:
    """The sign, the whole units and the cents may each have an element."""
    holders = takewhile(lambda holder: len(words_of(holder)) <= _LONGEST_LINE, islice(lineage_of(sign), 3))
    prices = filter(None, map(_price_in, holders))
    first = next(prices, None)
    if first is None or "." in first.amount:
        return first
    return next((price for price in prices if price.amount.startswith(f"{first.amount}.")), first)


def _price_in(holder: Element) -> Price | None:
    pieces = "\x00".join(filter(None, map(str.strip, holder.strings)))
    text = _RAISED_CENTS.sub(".", pieces).replace("\x00", " ").replace(" .", ".")
    match = _MONEY.search(text)
    if match is None:
        return None
    sign = match["before"] or match["after"]
    currency = sign if sign.isupper() and sign.isalpha() else _CODES.get(sign)
    written = match[0] if match[0] in words_of(holder) else match[0].replace(" ", "")
    return Price(holder, written, amount_of(match["first"] or match["second"]), currency)


def amount_of(number: str) -> str:
    """Spell "1.234,50" or "1,234.50" as "1234.50"."""
    cents = _CENTS.search(number)
    whole = re.sub(r"\D", "", number[: cents.start()] if cents else number)
    return f"{whole}.{cents[1]}" if cents else whole
