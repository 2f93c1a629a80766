"""Cloudflare hides whatever looks like an email address, `package@1.0` included, for a script to restore."""

from turbohtml import Text

from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_PROTECTED_LINK = "/cdn-cgi/l/email-protection#"


def normalize(tree: Tree) -> None:
    for element in tree.with_class(("__cf_email__",)):
        if text := _decode(element.attr("data-cfemail") or ""):
            element.replace_with(Text(text))


def true_address(href: str) -> str:
    """Return the `mailto:` address that a protected link hides, or any other `href` as it is."""
    address = _decode(href.partition(_PROTECTED_LINK)[2]) if _PROTECTED_LINK in href else None
    return f"mailto:{address}" if address else href


def _decode(digits: str) -> str | None:
    """Return the text that these hex digits hide: the first byte is a key, and the rest are XORed with it."""
    try:
        key, *data = bytes.fromhex(digits)
        return printable(bytes(byte ^ key for byte in data).decode())
    except ValueError:
        return None
