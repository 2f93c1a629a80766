"""A draft is what a reader makes of a file. This module also has the pieces that several readers need for one."""

from html import escape
from typing import Any

import msgspec

from ripperoni_scrapy.errors import DocumentError

MAX_CELLS = 1_500_000


class Draft(msgspec.Struct, frozen=True):
    parts: list[str]
    """The HTML has one part for each page of a PDF, and a single part for any other format."""
    metadata: dict[str, Any] = {}
    """The keys are those of a web page's metadata."""
    missing_pages: list[int] = []
    """These pages are only pictures, or could not be read. They count from 1."""
    ocr_pages: list[int] = []
    wanted_files: list[str] = []
    """The document goes on in the files at these URLs, which the reader was not given."""


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise DocumentError(f"the document's tables have more than the limit of {MAX_CELLS:,} cells")


def formula(tex: str, *, display: bool) -> str:
    tag = "div" if display else "span"
    return f'<{tag} class="math-inline" data-tex="{escape(tex)}"></{tag}>'
