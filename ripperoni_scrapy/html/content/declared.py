"""Pages that say where their content is. They are taken at their word, whole, with no scoring."""

from turbohtml import Element, Node

from ripperoni_scrapy.html.content.choice import spare
from ripperoni_scrapy.html.markdown.tree import Tree

# The containers of documentation generators and wikis. <main> is not among them: on the web at large it also holds
# comments, related articles and advertising.
_CONTAINERS = (
    "div:is(.body[role=main], .document[role=main], .theme-doc-markdown, .theme-default-content, .sl-markdown-content,"
    " .td-content, .wiki-content, #mw-content-text, #apicontent, main > .vp-doc, #dokuwiki__content > .pad > .page)",
    "article:is(.md-content__inner, .bd-article, #furo-main-content, .markdown-section, .doc, .book-article)",
    "main:is(.flex-content > *, .rustdoc > *, #mdbook-content > *, .page > #content > *, .main-content > *)",
)
# Most of a manual's elements are highlighted tokens. Ruling them out by their tag halves the search.
_CONTROLS = (
    ":not(span, code):is(nav:not(.contents), form, .md-content__button, .md-source-file, .md-feedback, .printfooter,"
    " .navbox, #toc.toc, .mw-indicators, .td-page-meta, .rustdoc-breadcrumbs, .sidebar-resizer, .feedback--title,"
    " #dw__toc)"
)


def outside_declared(tree: Tree) -> list[Node] | None:
    """What is not content, or None if the page does not say."""
    for selector in _CONTAINERS:
        found = tree.select_by_tag(selector)
        if found and all(found[0] in other.ancestors for other in found[1:]) and found[0].text.strip():
            return _outside(found[0], tree) + list(found[0].select(_CONTROLS))
    return None


def _outside(container: Element, tree: Tree) -> list[Node]:
    titles = [] if container.select_one("h1") else tree.select("h1:is(main *, article *, #content *, #title-text)")
    return spare(tree.root.children, [container, *titles[:1]])
