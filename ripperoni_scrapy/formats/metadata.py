"""Clean up the metadata that a file states about itself, and give it the names that a web page's metadata has."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from ripperoni_scrapy.printable import printable

_SPELLINGS = {
    "title": ("title",),
    "description": ("description", "summary"),
    "author": ("author", "initial-creator", "creator"),
    "published": ("published", "created", "creation-date", "date"),
    "modified": ("modified", "lastmod", "updated"),
    "language": ("language", "lang"),
    "tags": ("tags", "keywords", "keyword"),
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
_ISO_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_PLACEHOLDER = re.compile(r"untitled|unknown|(?:word|powerpoint) (?:document|presentation)|und", re.IGNORECASE)

PDF_INFO_KEYS = ("Title", "Author", "Subject", "Keywords", "CreationDate", "ModDate")
_PDF_DATE = re.compile(r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
# When the author gave no title, programs put in a placeholder, a file's name or an address.
_PDF_PLACEHOLDER_TITLE = re.compile(
    r"""
    (untitled|unknown|no\ title|title|none|document|presentation|slide|book|sheet)(\ document)?[\ -]?\d*
    | microsoft\ \w+(\ \w+)?\ -\ .* | powerpoint\ presentation | about:blank
    | .*\.(pdf|docx?|rtf|od[tpsg]|pptx?|xlsx?|txt|md|tex|dvi|e?ps|indd|qx[dp]|ai|cdr|fm|x?html?|xml|tiff?|jpe?g|png)
    | (\w+://|[a-z]:\\).*
    | \W*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def stated_metadata(fields: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Return the metadata in the fields of Dublin Core, an office suite's properties or front matter."""
    entries = []
    for field, stated in fields:
        name = _NAMES.get(field.lower())
        if name is None:
            continue
        value = _one_line(printable(stated))
        if name in ("published", "modified"):
            entries.append((name, _iso_day(value)))
        elif name == "tags" or not _PLACEHOLDER.fullmatch(value):
            entries.append((name, value))
    return _collect(entries, has_list_syntax=True)


def pdf_metadata(info: dict[str, str], language: str) -> dict[str, Any]:
    """Return the metadata in a PDF's Info dictionary, along with the language that its catalog states."""
    info = {key: _one_line(value.replace("\0", "")) for key, value in info.items()}
    entries = [
        ("title", "" if _PDF_PLACEHOLDER_TITLE.fullmatch(info["Title"]) else info["Title"]),
        ("author", info["Author"]),
        ("description", info["Subject"]),
        ("published", _pdf_day(info["CreationDate"])),
        ("modified", _pdf_day(info["ModDate"])),
        ("language", language if _LANGUAGE_TAG.fullmatch(language) else ""),
        ("tags", info["Keywords"]),
    ]
    metadata = _collect(entries, has_list_syntax=False)
    return {name: value for name, value in metadata.items() if value}


def _collect(entries: list[tuple[str, str]], *, has_list_syntax: bool) -> dict[str, Any]:
    """Keep the first value of each name that is not empty. Tags add up instead, without repeats."""
    metadata: dict[str, Any] = {}
    for name, value in entries:
        if not value:
            continue
        if name == "tags":
            tags = metadata.get("tags", []) + _split_tags(value, has_list_syntax=has_list_syntax)
            metadata["tags"] = list(dict.fromkeys(tags))
        else:
            metadata.setdefault(name, value)
    return metadata


def _split_tags(value: str, *, has_list_syntax: bool) -> list[str]:
    """Split keywords at commas and semicolons. With list syntax, as in `["a", "b"]`, drop brackets and quotes too."""
    padding = " "
    if has_list_syntax:
        value = value.strip("[]")
        padding = " \"'"
    tags = (tag.strip(padding) for tag in re.split("[,;]", value))
    return [tag for tag in tags if tag]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _iso_day(timestamp: str) -> str:
    match = _ISO_DATE.match(timestamp)
    return match[0] if match else ""


def _pdf_day(timestamp: str) -> str:
    match = _PDF_DATE.match(timestamp)
    if match is None:
        return ""
    year, month, day = map(int, match.groups())
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""
