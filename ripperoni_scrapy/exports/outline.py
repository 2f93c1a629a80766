"""Read as much of a saved page's JSON as the exports need."""

from contextlib import suppress
from typing import Any

import msgspec


class Heading(msgspec.Struct):
    anchor: str | None = None
    markdown_line: int = 0


class Term(msgspec.Struct):
    name: str
    anchor: str
    level: int
    markdown_line: int
    markdown_end_line: int | None = None


class Post(msgspec.Struct):
    markdown_line: int
    url: str = ""


class Outline(msgspec.Struct):
    title: str | None = None
    metadata: dict[str, Any] = {}
    symbols: list[Heading] = []
    terms: list[Term] = []
    posts: list[Post] = []
    page_lines: list[int] = []


def outline_in(json: bytes) -> Outline:
    with suppress(msgspec.DecodeError):  # the JSON writer may be off
        return msgspec.json.decode(json, type=Outline)
    return Outline()
