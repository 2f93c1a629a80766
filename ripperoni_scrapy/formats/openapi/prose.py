"""Spell the pieces of a specification as HTML."""

import json
import re
from html import escape
from typing import Any

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.markdown import html_of
from ripperoni_scrapy.formats.openapi.references import Part

_PLAIN = re.compile(r"[A-Za-z][\w ,.;'()/-]*")
_HEADING = re.compile(r"(?<=<)(/?)h([1-6])\b")
_LOWEST_LEVEL = 6
_LONGEST_EXAMPLE = 1_000_000


def heading(level: int, text: str) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def code(text: str) -> str:
    return f"<code>{escape(text)}</code>" if text else ""


def labelled(label: str, html: str) -> str:
    return f"<p><strong>{label}:</strong> {html}</p>" if html.strip() else ""


def description(markdown: str, below: int = 3) -> str:
    """Return a description, with its own headings below the level of its section's."""
    if not markdown.strip():
        return ""
    if _PLAIN.fullmatch(markdown) and " _" not in markdown:  # most are, and a large API has tens of thousands
        return f"<p>{escape(markdown)}</p>"
    html = html_of(markdown)
    steps = max(0, below + 1 - min((int(level) for _, level in _HEADING.findall(html)), default=_LOWEST_LEVEL))
    return _HEADING.sub(lambda tag: f"{tag[1]}h{min(_LOWEST_LEVEL, int(tag[2]) + steps)}", html)


def further_reading(holder: Part) -> str:
    address = holder["externalDocs"].text("url")
    label = holder["externalDocs"].text("description") or address
    return f'<p><a href="{escape(address)}">{escape(label)}</a></p>' if address else ""


def value(data: Any) -> str:
    """Return a short value on its line, and any other as a block."""
    if isinstance(data, str) and "\n" in data.strip():
        return f"<pre>{escape(data)}</pre>"
    if isinstance(data, str) and data:
        return code(data)
    if not isinstance(data, dict | list) or not data:
        return code(json.dumps(data, default=str))
    return f'<pre class="language-json">{escape(_as_json(data))}</pre>'


def _as_json(data: Any) -> str:
    """YAML's aliases let a few bytes stand for a value of any size, or for one that holds itself."""
    pieces, size = [], 0
    try:
        for piece in json.JSONEncoder(indent=2, ensure_ascii=False, default=str).iterencode(data):
            pieces.append(piece)
            size += len(piece)
            if size > _LONGEST_EXAMPLE:
                raise DocumentError(f"an example is longer than the limit of {_LONGEST_EXAMPLE:,} characters")
    except ValueError:
        raise DocumentError("an example holds itself") from None
    return "".join(pieces)
