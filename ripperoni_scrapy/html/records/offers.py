"""Read what a page declares about the one product that it sells: JSON-LD, microdata and price tags."""

import re
from collections.abc import Iterator
from typing import Any

from turbohtml import Document

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.metadata.json_ld import JsonLd
from ripperoni_scrapy.html.records.prices import amount_of
from ripperoni_scrapy.printable import printable

_TYPES = ("Product", "ProductGroup")
_PLAIN_AMOUNT = re.compile(r"\d{1,9}(?:\.\d{1,6})?")
_ANY_AMOUNT = re.compile(r"\d[\d.,]{0,15}")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MICRODATA = {
    "name": "name",
    "price": "price",
    "currency": "priceCurrency",
    "availability": "availability",
    "sku": "sku",
    "rating": "ratingValue",
}


def declared_product(dom: Document) -> dict[str, Any]:
    """Return the fields that are declared. A page that declares several products sells none of them."""
    stated: dict[str, Any] = {}
    for source in (_price_tags(dom), _microdata(dom), _json_ld(dom)):
        stated |= {name: value for name, value in source.items() if isinstance(value, str | int | float) and value}
    fields: dict[str, Any] = {name: printable(" ".join(str(value).split())) for name, value in stated.items()}
    if "price" in fields:
        fields["price"] = _amount(fields["price"])
    if "availability" in fields:
        fields["availability"] = _WORD_START.sub(" ", fields["availability"].rpartition("/")[2]).capitalize()
    if "rating" in fields:
        fields["rating"] = float(fields["rating"]) if _PLAIN_AMOUNT.fullmatch(fields["rating"]) else None
    return {name: value for name, value in fields.items() if value}


def _amount(stated: str) -> str | None:
    if _PLAIN_AMOUNT.fullmatch(stated):
        amount = f"{float(stated):.2f}" if "." in stated else stated
    else:
        written = _ANY_AMOUNT.search(stated)
        amount = amount_of(written[0]) if written else "0"
    return amount if float(amount) else None


def _price_tags(dom: Document) -> dict[str, Any]:
    tags = {tag.attr("property") or "": tag.attr("content") for tag in dom.select("meta[property*=':price:']")}
    return {
        "price": tags.get("product:price:amount") or tags.get("og:price:amount"),
        "currency": tags.get("product:price:currency") or tags.get("og:price:currency"),
    }


def _microdata(dom: Document) -> dict[str, Any]:
    products = dom.select("[itemtype$='/Product']:not([itemtype$='/Product'] *)")
    if len(products) != 1:
        return {}
    fields = {}
    for field, name in _MICRODATA.items():
        for element in products[0].select(f"[itemprop={name}]:not([itemprop=review] *, [itemprop=brand] *)")[:1]:
            fields[field] = element.attr("content") or element.attr("href") or words_of(element)
    return fields


def _json_ld(dom: Document) -> dict[str, Any]:
    products = [entity for entity in JsonLd(dom).entities if _first(entity.get("@type")) in _TYPES]
    if not products or len({str(product.get("name")) for product in products}) > 1:
        return {}
    product = {key: value for entity in reversed(products) for key, value in entity.items()}
    offer = next((entity for entity in _entities_in(product) if entity.get("price") or entity.get("lowPrice")), {})
    rating = _first(product.get("aggregateRating"))
    return {
        "name": product.get("name"),
        "price": offer.get("price") or offer.get("lowPrice"),
        "currency": offer.get("priceCurrency"),
        "availability": offer.get("availability"),
        "sku": product.get("sku"),
        "rating": rating.get("ratingValue") if isinstance(rating, dict) else None,
    }


def _entities_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        for key in ("offers", "hasVariant", "priceSpecification"):
            yield from _entities_in(value.get(key))
    elif isinstance(value, list):
        for entry in value:
            yield from _entities_in(entry)


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value
