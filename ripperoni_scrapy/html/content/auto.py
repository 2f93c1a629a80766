"""The default extractor: trust a page that declares its content or is plain, and score the blocks of any other."""

from ripperoni_scrapy.html.content import confidence
from ripperoni_scrapy.html.content.choice import Choice
from ripperoni_scrapy.html.content.declared import outside_declared
from ripperoni_scrapy.html.content.plain import outside_plain_document
from ripperoni_scrapy.html.markdown.tree import Tree
lazy from ripperoni_scrapy.html.content.scoring import choose_by_model  # NumPy takes a while to load


def choose(tree: Tree) -> Choice:
    if (dropped := outside_declared(tree)) is not None:
        return Choice(dropped, "declared", confidence.of_unscored(tree, dropped))
    if (dropped := outside_plain_document(tree)) is not None:
        return Choice(dropped, "plain", confidence.of_unscored(tree, dropped))
    return choose_by_model(tree)
