"""The choices that decide what Markdown a page gives, and the plug-ins that they name."""

from __future__ import annotations

import pkgutil
from functools import cache
from typing import Any, Literal, cast

import msgspec
import turbohtml

from ripperoni_scrapy.document.content.choice import Extractor
from ripperoni_scrapy.document.markdown import Serializer
from ripperoni_scrapy.document.markdown.tree import Rule, Tree
from ripperoni_scrapy.errors import SetupError

_EXTRACTORS = {
    "auto": "ripperoni_scrapy.document.content.auto.choose",
    "trafilatura": "ripperoni_scrapy.document.content.by_trafilatura.choose",
}


class Style(msgspec.Struct, frozen=True, kw_only=True):
    """Each field is the `RIPPERONI_*` setting of the same name."""

    content: Literal["main", "full"] = "main"
    extractor: str = "auto"
    serializer: str = "turbohtml"
    rules: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    images: Literal["link", "download", "drop"] = "link"

    def check(self) -> None:
        """Raise SetupError for a selector or a plug-in that cannot work."""
        for name, selectors in (("KEEP", self.keep), ("DROP", self.drop)):
            for selector in selectors:
                try:
                    turbohtml.parse("").select(selector)
                except ValueError as error:
                    raise SetupError(f"RIPPERONI_{name}: {selector!r} is not a CSS selector: {error}") from None
        if self.extractor not in _EXTRACTORS:
            self.load_extractor()
        self.load_serializer()
        self.load_rules()

    def load_extractor(self) -> Extractor:
        return cast("Extractor", _load("EXTRACTOR", _EXTRACTORS.get(self.extractor, self.extractor)))

    def load_serializer(self) -> Serializer:
        return _load_serializer(self.serializer)

    def load_rules(self) -> list[Rule]:
        rules = [cast("Rule", _load("RULES", path)) for path in self.rules]
        return [*rules, _drop_images] if self.images == "drop" else rules


_DEFAULT_STYLE = Style()


def style_from(options: dict[str, Any]) -> Style:
    """From the keywords of `Document`."""
    if not options:
        return _DEFAULT_STYLE
    if unknown := options.keys() - Style.__struct_fields__:
        raise TypeError(f"unknown option {unknown.pop()!r}: use one of {', '.join(Style.__struct_fields__)}")
    lists = {name: [options[name]] for name in ("keep", "drop", "rules") if isinstance(options.get(name), str)}
    try:
        return msgspec.convert(options | lists, Style)
    except msgspec.ValidationError as error:
        raise SetupError(str(error)) from None


def _drop_images(tree: Tree) -> None:
    tree.root.remove("img:not(.emoji, .math, .latex, .math img)")


@cache
def _load_serializer(name: str) -> Serializer:
    if name == "turbohtml":
        from ripperoni_scrapy.document.markdown.turbohtml_serializer import serialize

        return serialize
    from markdownify import MarkdownConverter

    from ripperoni_scrapy.document.markdown.markdownify_serializer import serializer_for

    subclass = MarkdownConverter if name == "markdownify" else _load("SERIALIZER", name)
    if not (isinstance(subclass, type) and issubclass(subclass, MarkdownConverter)):
        raise SetupError(f"RIPPERONI_SERIALIZER: {name} is not a subclass of markdownify.MarkdownConverter")
    return serializer_for(subclass)


@cache
def _load(setting: str, path: str) -> Any:
    try:
        loaded = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise SetupError(f"RIPPERONI_{setting}: {path!r} is neither built in nor importable: {error}") from None
    if not callable(loaded):
        raise SetupError(f"RIPPERONI_{setting}: {path!r} names a module or a value, not a function or a class")
    return loaded
