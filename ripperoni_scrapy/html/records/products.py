"""Find the product that a page sells: its name, its price and whether it is in stock."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.offers import declared_product
from ripperoni_scrapy.html.records.page_kinds import is_declared_article, is_declared_product
from ripperoni_scrapy.html.records.prices import Price, prices_in
from ripperoni_scrapy.html.records.shapes import Kind, common_holder, is_hidden, is_named, kind_of, lineage_of
from ripperoni_scrapy.html.records.teasers import MOST_PRICES, WAY_TO_THE_CART, card_around
from ripperoni_scrapy.printable import printable

_BUY = re.compile(
    r"\badd(?:ed)?[ _-]?to[ _-]?(?:\w+ )?(?:cart|basket|bag|trolley)|buy (?:it )?now|pre-?order"
    r"|warenkorb|au panier|al carr|/cart/add",
    re.IGNORECASE,
)
_CONTROLS = "button, input[type=submit], form[action], a[class*=cart], a[class*=btn]"
_AVAILABILITY = re.compile(
    r"(?:availability:? )?(?P<state>in stock|out of stock|sold out|(?:currently )?unavailable|available|on backorder"
    r"|auf lager|nicht verfügbar|ausverkauft|en stock|agotado)(?: ?\(.*\)|[.!])?",
    re.IGNORECASE,
)
_OLD_PRICE = re.compile(r"\b(?:was|old|compare|strike\w*|crossed|original|rrp|msrp|sav(?:e|ings?)|through|shipping)\b")
_NOT_THE_PRICE = re.compile(
    r"\b(?:was|rrp|msrp|save|off|shipping|delivery|orders?|over|payments?|mo|month|value|spend|credit|coupon)\b",
    re.IGNORECASE,
)
_SKU = re.compile(r"(?:sku|item (?:no\.?|number|#)|artikelnummer) ?[:#]? ?(?P<sku>[A-Z\d][\w./-]{2,30})", re.IGNORECASE)
_NODES_AFTER_TITLE, _NODES_BEFORE_TITLE = 2500, 500
_NODES_BESIDE_TITLE = 60
_NODES_AFTER_PRICE = 120
_LONGEST_LINE = 50
_LONGEST_PRICE_LABEL = 10
_MOST_VARIANTS = 2
_MOST_TITLES = 4
_MOST_CANDIDATES = 12


class Product(NamedTuple):
    title: Element
    lines: list[str]
    """These stand under its title: the price, and whether it is in stock."""
    shown: list[Element]
    """The page has the lines here, among its controls."""
    fields: dict[str, Any]


def find_product(tree: Tree) -> Product | None:
    if not _may_be_a_shop(tree):
        return None
    declared = declared_product(tree.dom)
    titles = _titles_of(tree)
    titles.sort(key=lambda title: words_of(title) != declared.get("name"))
    for title in titles[:_MOST_TITLES]:
        price = _price_of(title, declared.get("price"))
        if price is None:
            continue
        stock = _availability_near(price.element, title)
        if "price" in declared or _is_on_sale(tree, title, price, is_in_stock=stock is not None):
            return _product_of(title, price, stock, declared)
    if titles and "price" in declared and _can_be_bought(tree, titles[0]):  # a script is to show the price
        return _product_of(titles[0], None, None, declared)
    return None


def _is_on_sale(tree: Tree, title: Element, price: Price, *, is_in_stock: bool) -> bool:
    """Return whether an undeclared price is that of the page's subject, not of something it lists or reviews."""
    if len(words_of(price.element)) > len(price.written) + _LONGEST_PRICE_LABEL:
        return False
    if _is_one_of_a_list(price, title):
        return False
    if is_declared_product(tree) or is_in_stock or _can_be_bought(tree, title):
        return True
    return _stands_beside(price, title) and bool(tree.select_by_tag(WAY_TO_THE_CART))  # a script is to add the button


def _is_one_of_a_list(price: Price, title: Element) -> bool:
    box = common_holder([title, price.element])
    others = islice(prices_in(box.descendants), MOST_PRICES)
    return len({other.amount for other in others if _place_of(other) == _place_of(price)}) > _MOST_VARIANTS


def _place_of(price: Price) -> list[Kind]:
    return [kind_of(holder) for holder in islice(lineage_of(price.element), 3)]


def _titles_of(tree: Tree) -> list[Element]:
    """Return the top headings, or without any, the lines that repeat the start of the window's title."""
    titles = [title for title in tree.root.iter_elements("h1") if title.text.strip()]
    window = tree.head.select_one("title")
    if not titles and window:
        stated = words_of(window)
        lines = _short_lines(tree.root.descendants)
        titles = [line for line in lines if 2 * len(words_of(line)) > len(stated) and stated.startswith(words_of(line))]
    return [title for title in titles if not title.closest("nav, a")]


def _may_be_a_shop(tree: Tree) -> bool:
    if is_declared_product(tree) or any('"Product' in text for text in tree.json_ld_texts):
        return True
    if is_declared_article(tree):
        return False
    return tree.class_index.mentions("price") or bool(tree.select_by_tag(WAY_TO_THE_CART))


def _product_of(title: Element, price: Price | None, stock: Element | None, declared: dict[str, Any]) -> Product:
    fields = {"name": printable(words_of(title))} | declared
    if price:
        # What is declared may be the price of another variant, or in another currency.
        is_as_declared = float(price.amount) == float(declared.get("price", 0))
        fields["price"] = price.amount
        fields["currency"] = price.currency or (declared.get("currency") if is_as_declared else None)
    lines = [price.written if price else f"{fields['price']} {fields.get('currency', '')}".strip()]
    if stock and (stated := _AVAILABILITY.fullmatch(words_of(stock))):
        fields["availability"] = stated["state"].capitalize()
        lines.append(words_of(stock))
    elif "availability" in fields:
        lines.append(fields["availability"])
    fields.setdefault("sku", _sku_near(title))
    order = ("name", "price", "currency", "availability", "sku", "rating")
    shown = [element for element in (price.element if price else None, stock) if element]
    return Product(title, lines, shown, {name: fields[name] for name in order if fields.get(name)})


def _price_of(title: Element, declared: str | None) -> Price | None:
    """Return the current price that shares the smallest box with the title. One that is also declared comes first."""
    after = prices_in(islice(title.following, _NODES_AFTER_TITLE))
    before = prices_in(islice(title.preceding, _NODES_BEFORE_TITLE))
    nearest = [*islice(after, _MOST_CANDIDATES), *islice(before, _MOST_CANDIDATES)]
    boxes = list(lineage_of(title))

    def rank(price: Price) -> tuple[bool, int]:
        is_declared = declared is not None and float(price.amount) == float(declared)
        return not is_declared, boxes.index(common_holder([title, price.element]))

    return min((price for price in nearest if _is_current(price, title)), key=rank, default=None)


def _stands_beside(price: Price, title: Element) -> bool:
    return price.element in [
        *islice(title.following, _NODES_BESIDE_TITLE),
        *islice(title.preceding, _NODES_BESIDE_TITLE),
    ]


def _is_current(price: Price, title: Element) -> bool:
    if not float(price.amount) or _NOT_THE_PRICE.search(words_of(price.element)):
        return False
    if price.element.closest("del, s, strike, nav, footer, dialog, button, option") or card_around(
        price.element, title
    ):
        return False
    holders = list(islice(lineage_of(price.element), 3))
    if any(is_named(holder, _OLD_PRICE) and len(words_of(holder)) < len(price.written) * 2 for holder in holders):
        return False
    return not any(holder.attr("hidden") is not None for holder in holders)


def _short_lines(nodes: Iterator[Node]) -> Iterator[Element]:
    for node in nodes:
        holder = parent_of(node) if type(node) is Text and node.data.strip() else None
        if holder and len(words_of(holder)) <= _LONGEST_LINE and not is_hidden(holder):
            yield holder


def _availability_near(price: Element, title: Element) -> Element | None:
    for line in _short_lines(islice(price.following, _NODES_AFTER_PRICE)):
        is_stated = _AVAILABILITY.fullmatch(words_of(line)) and not line.closest("button, label, [class*=badge]")
        if is_stated and not card_around(line, title):
            return line
    return None


def _sku_near(title: Element) -> str | None:
    for line in _short_lines(islice(title.following, _NODES_AFTER_TITLE // 5)):
        for holder in islice(lineage_of(line), 2):
            if stated := _SKU.fullmatch(words_of(holder)):
                return stated["sku"]
    return None


def _can_be_bought(tree: Tree, title: Element) -> bool:
    for control in tree.root.select(f"{_CONTROLS}, {WAY_TO_THE_CART}"):
        text = control.attr("action") if control.tag == "form" else f"{control.text[:200]} {control.attr('value')}"
        if _BUY.search(text or "") and not card_around(control, title):
            return True
    return False


def place_lines(product: Product, tree: Tree) -> None:
    """Put the price and the availability under the title, in a tree that has been cut down to its content."""
    if tree.root in product.title.ancestors:
        price, *others = product.lines
        for line in reversed([f"Price: {price}", *others]):
            product.title.insert_after(Element("p", {}, [Text(line)]))


def copies_of_price(product: Product, tree: Tree) -> list[Element]:
    """Return the places where the page shows the lines, which would otherwise stand twice. A table keeps its cells."""
    prices = islice(prices_in(tree.root.descendants), MOST_PRICES)
    copies = [price.element for price in prices if price.amount == product.fields["price"]]
    is_bare = [len(words_of(copy)) <= len(product.lines[0]) + 4 for copy in copies]
    places = [copy for copy, bare in zip(copies, is_bare, strict=True) if bare] + product.shown[1:]
    return [place for place in places if not place.closest("td, th, dd, li, h1") or place in product.shown]
