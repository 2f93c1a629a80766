"""A recipe keeps its ingredients, times and servings, wherever on the page they stand."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.shapes import prose_size

_TIMES_AND_SERVINGS = re.compile(r"(?:prep|cook|total)[-_]?time|servings?$|yield", re.IGNORECASE)
_SAFE_IN_SELECTOR = re.compile(r"[\w-]+")
_LONGEST_FACT = 60


def recipe_parts(tree: Tree) -> list[Element]:
    names = tree.classes_with("ngredient") + tree.classes_with("utaten")
    boxes = tree.with_class(names, template="{}:not(nav, nav *, footer *)")
    # A menu of recipes by ingredient is all links.
    lists = [
        box for box in boxes if len(box.select("li, tr")) > 1 and 2 * prose_size(box) > len("".join(box.text.split()))
    ]
    if not lists:
        return []
    names = [
        name for name in tree.class_names if _TIMES_AND_SERVINGS.search(name) and _SAFE_IN_SELECTOR.fullmatch(name)
    ]
    facts = [fact for fact in tree.with_class(names, template="{}:not(a *)") if len(words_of(fact)) <= _LONGEST_FACT]
    return lists + facts


def show_servings(parts: list[Element]) -> None:
    """Write out the number in a field that scales the recipe, since fields do not reach the Markdown."""
    for part in parts:
        for field in part.select("input[type=number][value]"):
            field.text = field.attr("value") or ""
            field.tag = "span"
