"""Parse and check the `RIPPERONI_*` settings, once. docs/reference/settings.md describes each."""

import difflib
import os
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.html.style import Style
lazy from ripperoni_scrapy.formats.ocr import check_tesseract
lazy from ripperoni_scrapy.html.fields import select_fields

PREFIX = "RIPPERONI_"

Seconds = Annotated[float, Meta(gt=0)]

_SWITCHES = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)
SECRETS = ("auth", "cookies", "headers", "redis_url")
_ONLY_FOR_WALKS = (*SECRETS, "js", "pages", "editions", "save", "quick", "cut_traps", "max_wait", "max_failures")
_SHAPE_PAGES = (*Style.__struct_fields__, "ocr", "fields", "front_matter", "tree", "raw_html")
_MISSPELLED_PREFIX_SIMILARITY = 0.85
_SUGGESTION_SIMILARITY = 0.6


class Options(Style, frozen=True, kw_only=True):
    output_dir: Annotated[str, Meta(min_length=1)] = "output"
    task: str | None = None
    pages: Literal["content", "all"] = "content"
    editions: Literal["all", "start"] = "all"
    save: tuple[str, ...] = ()
    documents: bool = True
    ocr: bool = False
    capture: bool = False
    save_items: bool = False
    fields: dict[str, str | list[str]] = {}

    front_matter: bool = False
    tree: bool = False
    raw_html: bool = False
    chunks: bool = False
    chunk_size: Annotated[int, Meta(ge=200)] = 2000
    llms_txt: bool = False
    prune: bool = False
    force: bool = False
    quick: bool = False
    dry_run: bool = False

    js: Literal["auto", "always", "never"] = "auto"
    js_wait_for: str | None = None
    js_scrolls: Annotated[int, Meta(ge=0, le=1000)] = 0
    js_actions: str | None = None
    js_state: str | None = None
    js_timeout: Seconds = 30.0
    browser: str | None = None

    auth: Annotated[str, Meta(pattern=":")] | None = None
    headers: dict[Annotated[str, Meta(pattern=r"^[\w-]+\Z")], Annotated[str, Meta(pattern=r"^[^\r\n]*\Z")]] = {}
    cookies: str | dict[str, str] | None = None

    workers: Annotated[int, Meta(ge=1, le=256)] | None = None
    convert_timeout: Seconds = 60.0
    max_wait: Seconds = 60.0
    max_failures: Annotated[float, Meta(ge=0, le=1)] = 0.2
    cut_traps: bool = True
    redis_url: str | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Options:
        fields = {PREFIX + field.name.upper(): field for field in msgspec.structs.fields(cls)}
        values = {}
        for name in map(str, settings):
            if name in fields:
                if settings[name] is not None:
                    values[fields[name].name] = _parse(name, settings[name], fields[name])
            elif _is_meant_for_us(name.upper(), fields):
                raise SetupError(f"{name} is not a setting{suggest(name.upper(), fields)}")
        options = cls(**values)
        options.check()
        return options

    def check(self) -> None:
        super().check()
        if self.ocr:
            check_tesseract()
        for name, selector in self.fields.items():
            try:
                select_fields("<p></p>", {name: selector})
            except Exception as error:  # parsel passes on the errors of three libraries
                raise SetupError(f"RIPPERONI_FIELDS: the selector of {name!r} is not valid: {error}") from None

    @property
    def style(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Style.__struct_fields__}

    def only_for_walks(self) -> list[str]:
        """Return the settings that have been changed, and that only the bundled spiders heed."""
        defaults = Options()
        return [PREFIX + name.upper() for name in _ONLY_FOR_WALKS if getattr(self, name) != getattr(defaults, name)]

    def without_secrets(self) -> Options:
        return msgspec.structs.replace(self, auth=None, cookies=None, headers={}, redis_url=None)

    @property
    def keeps_drafts(self) -> bool:
        """Return whether a page's links are settled only at the end of a run."""
        return self.links == "local" or self.images == "download"

    @property
    def page_shape(self) -> list[Any]:
        """Return the values that a page's files depend on."""
        return [getattr(self, name) for name in _SHAPE_PAGES]


def _is_meant_for_us(name: str, known: Container[str]) -> bool:
    """Return whether an unknown setting is meant as ours. RIPERONI_PRUNE is, but RIPPER_API_KEY is somebody else's."""
    if name.startswith(PREFIX):
        return True
    prefix, _, rest = name.partition("_")
    is_near = bool(difflib.get_close_matches(prefix, [PREFIX.removesuffix("_")], cutoff=_MISSPELLED_PREFIX_SIMILARITY))
    return is_near and PREFIX + rest in known


def suggest(name: str, known: Mapping[str, Any] | list[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1, cutoff=_SUGGESTION_SIMILARITY)
    return f"; did you mean {close[0]}?" if close else ""


def _parse(name: str, value: Any, field: msgspec.structs.FieldInfo) -> Any:
    kind = msgspec.inspect.type_info(field.type)
    given = value
    try:
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif isinstance(value, str):
            value = _from_text(value, kind)
        elif isinstance(kind, msgspec.inspect.VarTupleType) and callable(value):
            value = [_import_path(value)]
        elif isinstance(value, Mapping):
            value = dict(value)
        elif isinstance(kind, msgspec.inspect.VarTupleType) and isinstance(value, list | tuple):
            value = [_import_path(entry) for entry in value]
        return msgspec.convert(_import_path(value), field.type, strict=False)
    except msgspec.DecodeError as error:
        if isinstance(kind, msgspec.inspect.LiteralType):
            expected = f"use one of {', '.join(map(str, kind.values))}"
        else:
            expected = str(error)
        shown = "" if field.name in SECRETS else f"={given!r}"
        raise SetupError(f"{name}{shown} is not valid: {expected}") from None


def _from_text(text: str, kind: msgspec.inspect.Type) -> Any:
    """Read a value of the given kind from text, which is all that the command line can give."""
    if isinstance(kind, msgspec.inspect.BoolType):
        return _SWITCHES.get(text.strip().lower(), text)
    if isinstance(kind, msgspec.inspect.LiteralType):
        return text.strip().lower()
    if isinstance(kind, msgspec.inspect.DictType) or text.startswith(('{"', '["')):
        return msgspec.json.decode(text)
    if isinstance(kind, msgspec.inspect.VarTupleType):
        return [text] if text else []
    return text


def _import_path(value: Any) -> Any:
    """Return the import path of a function or a class, by which workers get it. Return any other value as it is."""
    return f"{value.__module__}:{value.__qualname__}" if callable(value) else value
