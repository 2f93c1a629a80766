"""The normalizing rules work on a `Tree`, which finds elements for them cheaply."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import cast

from turbohtml import Document, Element

from ripperoni_scrapy.html.class_index import ClassIndex
from ripperoni_scrapy.html.elements import parent_of, part_of
from ripperoni_scrapy.html.markdown.assembly import assemble
from ripperoni_scrapy.html.markdown.diagrams import stand_in_for
from ripperoni_scrapy.html.urls import base_url

_MATH_LOADER = re.compile("mathjax|katex")
_CELLS = "td, th, [role=cell], [role=gridcell], div[class*=table]"
_MOST_SIMILAR_CLASSES = 50
_LONGEST_OUTLINE = 80  # characters kept of each path in an icon
_ICON_ATTRIBUTES = ("class", "data-icon", "data-testid", "data-lucide", "name", "icon")


class Tree:
    """A tree is a disposable copy of a page's body, which rules change in place."""

    def __init__(self, dom: Document, url: str | None) -> None:
        self.root: Element = part_of(dom, "body")
        self.head: Element = part_of(dom, "head")
        self.url = url
        self.dom = dom
        self.base = base_url(dom, url)
        self.only_labels_of: tuple[str, ...] = ()
        """Elements with these tags keep their text and lose their addresses."""
        self._scripts = dom.select("script")
        self.style_sheets = list(self.head.iter_elements("style"))
        self.head.remove("template")  # so that the body alone holds what `select_by_tag` looks for
        self.icons: dict[Element, str] = {}
        """This gives the class of the drawing that each of these elements held."""
        templates = []
        for element in list(self.root.iter_elements(("svg", "style", "template"))):
            if element.tag == "template":
                templates.append(element)
            elif element.tag == "style":
                self.style_sheets.append(element)
            elif diagram := stand_in_for(element):
                element.insert_before(diagram)
            elif element.closest(_CELLS):
                element.insert_before(_icon_for(element))
            elif holder := parent_of(element):
                self.icons[holder] = element.attr("class") or ""
        assemble(self.root, templates)
        self.root.remove("script:not([type^='math/' i]), style, svg, select, template")

    def refresh(self) -> None:
        """Forget what has been worked out about the tree, since it may have changed."""
        for name, member in vars(Tree).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    @cached_property
    def class_names(self) -> frozenset[str]:
        return _words_in(cast("list[str]", self.root.xpath(".//@class")))

    @cached_property
    def class_index(self) -> ClassIndex:
        return ClassIndex(self.class_names)

    @cached_property
    def typesets_math(self) -> bool:
        """Return whether the page loads MathJax or KaTeX."""
        names = (script.attr(name) for script in self._scripts for name in ("src", "type", "id"))
        return bool(_MATH_LOADER.search(" ".join(filter(None, names)).lower()))

    @property
    def loads_scripts(self) -> bool:
        return any(script.attr("src") for script in self._scripts)

    @property
    def language(self) -> str:
        return (self.dom.root.attr("lang") or "") if self.dom.root else ""

    @cached_property
    def json_ld_texts(self) -> list[str]:
        return [script.text for script in self._scripts if script.attr("type") == "application/ld+json"]

    @cached_property
    def roles(self) -> frozenset[str]:
        return _words_in(element.attr("role") or "" for element in self.select("[role]"))

    @cached_property
    def controlled_ids(self) -> frozenset[str]:
        """Return the ids of the panels that buttons open."""
        buttons = self.select("[aria-controls]:not([aria-haspopup])")
        return _words_in(button.attr("aria-controls") or "" for button in buttons)

    @cached_property
    def text_length(self) -> int:
        return len(self.root.text.strip())

    def select(self, selector: str) -> list[Element]:
        return self.root.select(selector)

    def select_by_tag(self, selector: str) -> list[Element]:
        """Select like `select`, for elements of one tag that belongs in a body.

        It costs no walk while the tree stays as it is.
        """
        return self.dom.select(selector)  # only a document has an index

    def with_class(self, names: Iterable[str], *, template: str = "{}") -> list[Element]:
        """Return the elements with any of these classes. It costs no walk on the many pages that use none of them.

        `template` is a selector in which `{}` stands for the classes.
        """
        present = self.class_names.intersection(names)
        if not present:
            return []
        selector = ",".join(f'[class~="{name}"]' for name in present)
        return self.root.select(template.format(f":is({selector})"))

    def with_role(self, roles: Iterable[str]) -> list[Element]:
        present = ",".join(f'[role="{role}"]' for role in self.roles.intersection(roles))
        return self.root.select(present) if present else []

    def classes_like(self, *, starts: tuple[str, ...] = (), ends: tuple[str, ...] = ()) -> list[str]:
        """Return a bounded number of the page's class names that have one of these prefixes or suffixes."""
        return _fit_for_a_selector(name for name in self.class_names if name.startswith(starts) or name.endswith(ends))

    def classes_with(self, part: str) -> list[str]:
        """Return a bounded number of the page's class names that have this in them."""
        return _fit_for_a_selector(name for name in self.class_names if part in name)


def _fit_for_a_selector(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if '"' not in name and "\\" not in name)[:_MOST_SIMILAR_CLASSES]


def _words_in(values: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(set(values)).split())


def _icon_for(drawing: Element) -> Element:
    """Return an empty element that keeps the names of a drawing in a table, where an icon is data."""
    names = [drawing.attr(name) for name in _ICON_ATTRIBUTES]
    names += [use.attr("href") or use.attr("xlink:href") for use in drawing.iter_elements("use")]
    label = drawing.attr("aria-label")
    if not label:
        title = drawing.select_one("title")
        label = title.text if title else ""
    paths = [path.attr("d") or path.attr("points") or "" for path in drawing.select("path, polyline")]
    outline = " ".join(path[:_LONGEST_OUTLINE] for path in paths)
    return Element("i", {"data-icon": " ".join(filter(None, names)), "aria-label": label, "data-outline": outline})


type Rule = Callable[[Tree], None]
