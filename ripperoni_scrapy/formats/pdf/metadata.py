"""What a PDF says about itself."""

import re
from datetime import date
from typing import Any

DATE = re.compile(r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")
LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
# What programs put in when the author gave no title: a placeholder, a file's name or an address.
JUNK_TITLE = re.compile(
    r"""
    (untitled|unknown|no\ title|title|none|document|presentation|slide|book|sheet)(\ document)?[\ -]?\d*
    | microsoft\ \w+(\ \w+)?\ -\ .* | powerpoint\ presentation | about:blank
    | .*\.(pdf|docx?|rtf|od[tpsg]|pptx?|xlsx?|txt|md|tex|dvi|e?ps|indd|qx[dp]|ai|cdr|fm|x?html?|xml|tiff?|jpe?g|png)
    | (\w+://|[a-z]:\\).*
    | \W*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_metadata(info: dict[str, str], language: str) -> dict[str, Any]:
    """The entries of the Info dictionary, under the names of a page's metadata."""
    info = {name: " ".join(value.replace("\0", "").split()) for name, value in info.items()}
    tags = [tag.strip() for tag in re.split(r"[,;]", info["Keywords"])]
    metadata = {
        "title": None if JUNK_TITLE.fullmatch(info["Title"]) else info["Title"],
        "author": info["Author"],
        "description": info["Subject"],
        "published": _day(info["CreationDate"]),
        "modified": _day(info["ModDate"]),
        "language": language if LANGUAGE.fullmatch(language) else None,
        "tags": [tag for tag in dict.fromkeys(tags) if tag],
    }
    return {name: value for name, value in metadata.items() if value}


def _day(timestamp: str) -> str | None:
    match = DATE.match(timestamp)
    if match is None:
        return None
    try:
        return date(*map(int, match.groups())).isoformat()
    except ValueError:
        return None
