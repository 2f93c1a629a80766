"""A `Style` holds the choices that decide what Markdown a page gives, and loads the plug-ins that they name."""

import pkgutil
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, Literal, cast

import msgspec
lazy import turbohtml
lazy from markdownify import MarkdownConverter

from ripperoni_scrapy.errors import SetupError
lazy from ripperoni_scrapy.html.content.choice import Extractor
lazy from ripperoni_scrapy.html.markdown import Serializer
lazy from ripperoni_scrapy.html.markdown.markdownify_serializer import serializer_for
lazy from ripperoni_scrapy.html.markdown.tree import Rule, Tree
lazy from ripperoni_scrapy.html.markdown.turbohtml_serializer import serialize

_LISTS = ("keep", "drop", "rules")
_EXTRACTORS = {
    "auto": "ripperoni_scrapy.html.content.auto.choose",
    "trafilatura": "ripperoni_scrapy.html.content.by_trafilatura.choose",
}


class Style(msgspec.Struct, frozen=True, kw_only=True):
    """Each field is the `RIPPERONI_*` setting of the same name.

    Settings name plug-ins by import path, as they travel to workers. From `style_from` they may be the objects.
    """

    content: Literal["main", "full"] = "main"
    comments: bool = False
    extractor: str = "auto"
    serializer: str = "turbohtml"
    rules: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    images: Literal["link", "download", "drop"] = "link"
    links: Literal["absolute", "local", "text"] = "absolute"

    def check(self) -> None:
        """Raise SetupError for a selector or a plug-in that cannot work."""
        self.check_selectors()
        if self.extractor not in _EXTRACTORS:
            self.load_extractor()
        if self.serializer != "turbohtml":
            self.load_serializer()
        self.load_rules()

    def check_selectors(self) -> None:
        for selector in self.keep:
            _check_selector("KEEP", selector)
        for selector in self.drop:
            _check_selector("DROP", selector)

    def load_extractor(self) -> Extractor:
        extractor = self.extractor
        if isinstance(extractor, str):
            extractor = _EXTRACTORS.get(extractor, extractor)
        return cast("Extractor", _load("EXTRACTOR", extractor))

    def load_serializer(self) -> Serializer:
        return _load_serializer(self.serializer)

    def load_rules(self) -> list[Rule]:
        rules = [cast("Rule", _load("RULES", path)) for path in self.rules]
        if self.links == "text":
            rules.append(partial(_ask_for_labels, of_images=self.images == "link"))
        if self.images == "drop":
            rules.append(_drop_images)
        return rules


_DEFAULT_STYLE = Style()


def style_from(options: dict[str, Any]) -> Style:
    """Build a style from the keywords of `Document`."""
    if not options:
        return _DEFAULT_STYLE
    if unknown := options.keys() - Style.__struct_fields__:
        raise TypeError(f"unknown option {unknown.pop()!r}: use one of {', '.join(Style.__struct_fields__)}")
    options = dict(options)
    for name in _LISTS:
        if _is_string_or_callable(options.get(name)):
            options[name] = [options[name]]
    # msgspec would refuse plug-ins that are given as objects, so they are put in after it has checked the rest.
    objects = {name: options.pop(name) for name in ("extractor", "serializer") if callable(options.get(name))}
    rules = options.get("rules")
    if isinstance(rules, list | tuple) and all(map(_is_string_or_callable, rules)):
        objects["rules"] = tuple(options.pop("rules"))
    try:
        style = msgspec.structs.replace(msgspec.convert(options, Style), **objects)
    except msgspec.ValidationError as error:
        raise SetupError(str(error)) from None
    style.check_selectors()
    return style


def _is_string_or_callable(value: object) -> bool:
    return isinstance(value, str) or callable(value)


@lru_cache(maxsize=256)
def _check_selector(setting: str, selector: str) -> None:
    try:
        turbohtml.parse("").select(selector)
    except ValueError as error:
        raise SetupError(f"RIPPERONI_{setting}: {selector!r} is not a CSS selector: {error}") from None


def _ask_for_labels(tree: Tree, *, of_images: bool) -> None:
    """Ask a later rule to reduce links to their labels. Footnotes are still to be read from their links."""
    tree.only_labels_of = ("img", "a") if of_images else ("a",)


def _drop_images(tree: Tree) -> None:
    tree.root.remove("img:not(.emoji, .math, .latex, .math img)")


@lru_cache(maxsize=32)
def _load_serializer(name: str | type) -> Serializer:
    if name == "turbohtml":
        return serialize
    subclass = MarkdownConverter if name == "markdownify" else _load("SERIALIZER", name)
    if not (isinstance(subclass, type) and issubclass(subclass, MarkdownConverter)):
        raise SetupError(f"RIPPERONI_SERIALIZER: {name} is not a subclass of markdownify.MarkdownConverter")
    return serializer_for(subclass)


def _load(setting: str, plug_in: str | Callable[..., Any]) -> Any:
    return _import(setting, plug_in) if isinstance(plug_in, str) else plug_in


@cache
def _import(setting: str, path: str) -> Any:
    try:
        loaded = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise SetupError(f"RIPPERONI_{setting}: {path!r} is neither built in nor importable: {error}") from None
    if not callable(loaded):
        raise SetupError(f"RIPPERONI_{setting}: {path!r} names a module or a value, not a function or a class")
    return loaded
