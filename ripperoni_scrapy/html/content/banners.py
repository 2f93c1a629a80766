"""Find the notice that a page belongs to an old or an unreleased version. A reader must not miss it."""

import re

from turbohtml import Element

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree

_NOT_CURRENT = re.compile(
    r"no longer (?:actively )?(?:maintained|supported)|unreleased|(?:old(?:er)?|outdated|unsupported|development"
    r"|latest|current|stable|insecure|archived) (?:version|release|documentation)",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:version|outdated|deprecat\w{0,5}|dev)[-_]?(?:banner|warning|notice)", re.IGNORECASE)
_SHORTEST, _LONGEST = 30, 400


def version_banners(tree: Tree) -> list[Element]:
    """A theme's own name for the banner counts in any language. Any other alert must say what it is."""
    named = tree.with_class(filter(_NAMED.search, tree.classes_with("anner") + tree.classes_with("arning")))
    alerts = [box for box in tree.with_role(("alert", "note")) if _NOT_CURRENT.search(words_of(box)[:_LONGEST])]
    notices = [box for box in named + alerts if _SHORTEST <= len(words_of(box)) <= _LONGEST]
    return [box for box in notices if "browser" not in box.text.lower()]
