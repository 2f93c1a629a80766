"""Find the cards of other products, which a shop puts around the one that a page sells."""

from itertools import islice

from turbohtml import Element

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, HEADINGS, parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.prices import prices_in
from ripperoni_scrapy.html.records.shapes import holds, kind_of, lineage_of

WAY_TO_THE_CART = "a:is([href*=cart i], [href*=basket i])"
_LONGEST_CARD = 900
MOST_PRICES = 400


def card_around(element: Element, title: Element) -> Element | None:
    """Return the teaser that the element is part of: a small box whose picture or title links to another product."""
    around_title = set(title.ancestors)
    for holder in islice(lineage_of(element), 9):
        if holder in around_title or len(words_of(holder)) > _LONGEST_CARD:
            return None
        if _links_to_a_product(holder):
            return holder
    return None


def _links_to_a_product(box: Element) -> bool:
    links = [box] if box.tag == "a" else box.select("a[href]")
    for link in links:
        target = link.attr("href") or "#"
        if target.startswith(("#", "javascript:")) or link.closest("form") == box or link.matches(WAY_TO_THE_CART):
            continue
        if link.closest(HEADING_SELECTOR) or link.select_one(HEADING_SELECTOR):
            return True
        if (link.select_one("img") or box.select_one("img")) and _has_twin(box):
            return True
    return False


def _has_twin(box: Element) -> bool:
    for holder in islice(lineage_of(box), 3):
        siblings = (*islice(holder.previous_siblings, 2), *islice(holder.next_siblings, 2))
        twins = (sibling for sibling in siblings if type(sibling) is Element and kind_of(sibling) == kind_of(holder))
        if any(next(prices_in(twin.descendants), None) for twin in twins):
            return True
    return False


def teasers_beside(title: Element, tree: Tree) -> list[Element]:
    """Return the cards of other products, such as those that the visitor has recently viewed."""
    prices = islice(prices_in(tree.root.descendants), MOST_PRICES)
    cards = (card_around(price.element, title) for price in prices)
    teasers = list(dict.fromkeys(_with_wrappers(card) for card in cards if card))
    headings = filter(None, map(_heading_above, teasers))
    return list(dict.fromkeys([*teasers, *(heading for heading in headings if not holds(heading, title))]))


def _heading_above(teaser: Element) -> Element | None:
    """Return the heading that stands right before the teaser's list."""
    for holder in islice(lineage_of(teaser), 3):
        before = next((node for node in holder.previous_siblings if node.text.strip()), None)
        if type(before) is Element:
            heading = before if before.tag in HEADINGS else before.select_one(HEADING_SELECTOR)
            return before if heading and words_of(heading) == words_of(before) else None
    return None


def _with_wrappers(card: Element) -> Element:
    """Return the outermost box that holds no text but the card's, and so holds its picture too."""
    size = len(words_of(card))
    while (parent := parent_of(card)) and len(words_of(parent)) == size:
        card = parent
    return card
