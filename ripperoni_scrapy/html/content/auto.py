"""The default extractor trusts a page that declares its content or is plain, and scores the blocks of any other."""

from turbohtml import Node

from ripperoni_scrapy.html.boilerplate_names import GENERATOR_CONTROLS_SELECTOR
from ripperoni_scrapy.html.content import confidence
from ripperoni_scrapy.html.content.choice import Choice, spare
from ripperoni_scrapy.html.content.plain import outside_plain_document
from ripperoni_scrapy.html.markdown.tree import Tree
lazy from ripperoni_scrapy.html.content.scoring import choose_by_model  # NumPy takes a while to load

# These are the containers of documentation generators and wikis. <main> is not among them: on the web at large it also
# holds comments, related articles and advertising.
_DECLARED_CONTAINERS = (
    "div:is(.body[role=main], .document[role=main], .theme-doc-markdown, .theme-default-content, .sl-markdown-content,"
    " .td-content, .wiki-content, #mw-content-text, #apicontent, main > .vp-doc, #dokuwiki__content > .pad > .page)",
    "article:is(.md-content__inner, .bd-article, #furo-main-content, .markdown-section, .doc, .book-article)",
    "main:is(.flex-content > *, .rustdoc > *, #mdbook-content > *, .page > #content > *, .main-content > *)",
)


def choose(tree: Tree) -> Choice:
    dropped = _outside_declared_content(tree)
    if dropped is not None:
        return Choice(dropped, "declared", confidence.of_unscored(tree, dropped))
    dropped = outside_plain_document(tree)
    if dropped is not None:
        return Choice(dropped, "plain", confidence.of_unscored(tree, dropped))
    return choose_by_model(tree)


def _outside_declared_content(tree: Tree) -> list[Node] | None:
    """Return what is not content, or None if the page does not say where its content is.

    A page that does say is taken at its word: its container is kept whole, with no scoring.
    """
    for selector in _DECLARED_CONTAINERS:
        found = tree.select_by_tag(selector)
        if not found:
            continue
        container, *others = found
        if all(container in other.ancestors for other in others) and container.text.strip():
            kept = [container]
            if not container.select_one("h1"):
                kept += tree.select("h1:is(main *, article *, #content *, #title-text)")[:1]
            controls = tree.class_index.select(container, GENERATOR_CONTROLS_SELECTOR)
            return [*spare(tree.root.children, kept), *controls]
    return None
