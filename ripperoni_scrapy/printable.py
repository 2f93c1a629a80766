"""Text from a page, made safe to show."""

import re

NOT_PRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufeff\ud800-\udfff]")


def printable(text: str) -> str:
    """Without control characters, which terminals obey, and without anything that passes for a rule's mark."""
    return NOT_PRINTABLE.sub("", text)
