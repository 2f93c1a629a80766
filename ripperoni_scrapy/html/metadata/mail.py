"""Read the sender and the date of a mail in a list's archive."""

import re
from itertools import islice

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.written_dates import read_date
from ripperoni_scrapy.printable import printable

_FROM = re.compile(r'^From\s?:\s{0,9}"?(?P<name>[^<>\n"@]{2,60})"?\s{0,9}(?:<|$)', re.MULTILINE)
_DATE = re.compile(r"^Date\s?:\s{0,9}(?P<date>.{8,60})$", re.MULTILINE)
_NODES_IN_HEADER = 80
_LONGEST_HEADER = 1000
_LONGEST_NAME = 60


def mail_header(headline: Element) -> dict[str, str]:
    """Return `author` and `published`, if a mail's header stands right under the headline."""
    if name := _name_before_address(headline):
        return {"author": name}
    nodes = islice(headline.following, _NODES_IN_HEADER)
    texts = (node.data[:_LONGEST_HEADER].strip() for node in nodes if type(node) is Text)
    header = "\n".join(filter(None, texts))[:_LONGEST_HEADER]
    sender = _FROM.search(header)
    sent = _DATE.search(header) if sender else None
    day = read_date(sent["date"]) if sent else None
    return {"author": printable(sender["name"].strip()), "published": day} if sender and day else {}


def _name_before_address(headline: Element) -> str | None:
    """Some archives have no labels: the name in bold, then a link that answers the mail."""
    match [node for node in islice(headline.next_siblings, 4) if node.text.strip()][:2]:
        case [Element(tag="b") as name, Element(tag="a") as link] if (link.attr("href") or "").startswith("mailto:"):
            return printable(words_of(name)[:_LONGEST_NAME])
    return None
