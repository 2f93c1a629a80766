"""Make text from a page safe to show."""

import re

NOT_PRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufeff\ud800-\udfff]")


def printable(text: str) -> str:
    """Remove control characters, which terminals obey, and anything that passes for a Markdown rule's mark."""
    return NOT_PRINTABLE.sub("", text)
