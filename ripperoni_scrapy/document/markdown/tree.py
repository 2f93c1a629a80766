"""The tree that normalizing rules work on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import cast

from turbohtml import Document, Element

from ripperoni_scrapy.document.elements import part_of
from ripperoni_scrapy.document.urls import base_url

_MATH_LOADERS = "script[src*=mathjax i], script[src*=katex i], script[type*=mathjax i], script[id*=mathjax i]"


class Tree:
    """A disposable copy of a page's body, which rules change in place."""

    def __init__(self, dom: Document, url: str | None) -> None:
        self.root: Element = part_of(dom, "body")
        self.head: Element = part_of(dom, "head")
        self.url = url
        self.base = base_url(dom, url)
        self.typesets_math = dom.select_one(_MATH_LOADERS) is not None
        self.root.remove("script:not([type^='math/' i]), style, svg, select, template:not([shadowrootmode])")
        self.root.strip_tags("template")

    # These three are worked out when a rule first asks, which is after the content has been chosen.

    @cached_property
    def class_names(self) -> frozenset[str]:
        return self._words_in(".//@class")

    @cached_property
    def controlled_ids(self) -> frozenset[str]:
        """The ids of the panels that buttons open."""
        return self._words_in(".//*[@aria-controls][not(@aria-haspopup)]/@aria-controls")

    @cached_property
    def text_length(self) -> int:
        return len(self.root.text.strip())

    def _words_in(self, attributes: str) -> frozenset[str]:
        return frozenset(" ".join(set(cast("list[str]", self.root.xpath(attributes)))).split())

    def select(self, selector: str) -> list[Element]:
        return self.root.select(selector)

    def with_class(self, names: Iterable[str], *, template: str = "{}") -> list[Element]:
        """Elements with any of these classes. It costs no walk on the many pages that use none of them."""
        present = ",".join(f'[class~="{name}"]' for name in names if name in self.class_names)
        return self.root.select(template.format(f":is({present})")) if present else []


Rule = Callable[[Tree], None]
