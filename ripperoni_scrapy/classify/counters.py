"""The parts of a text that move without an edit: relative times, view counts, dates and page numbers."""

import re

_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?"
# Each pattern starts with one class of characters, which lets a search pass over the rest quickly.
_COUNTER = re.compile(
    rf"""\d(?<![\d.,]\d)(?:
        \d*+\s{_UNIT}(?:,?\s\d++\s{_UNIT})?\sago
      | [\d.,]*+[kKM]?\s(?:[Vv]iews?|hits|reads|visits)
      | (?<=[Vv]iewed\s\d)[\d.,]*+[kKM]?\stimes?
      | (?<=[Vv]iews:\s\d)[\d.,]*+[kKM]?
      | (?:(?<=\bin\s\d)|(?<=took\s\d))\d*+\.\d{{3,}}+\s?(?:m?s|sec(?:onds?)?)
    )\b""",
    re.VERBOSE,
)
_ONE_UNIT_AGO = re.compile(rf"\b(?:about |less than )?(?:an?|one|a few) {_UNIT} ago\b")
_DATE = re.compile(
    r"""(?=[A-Z\dapty])\b(?:
        (?:\d\d?(?:st|nd|rd|th|\.)?\s)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)
        (?:uary|ruary|ch|il|e|y|ust|t?(?:ember)?|ober)\b\.?(?:\s\d\d?(?:st|nd|rd|th)?\b)?
      | (?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b | [Tt]oday\b | [Yy]esterday\b
      | \d{1,4}[-/.]\d\d?[-/.]\d{1,4}T? | (?:19|20)\d\d\b | \d\d?:\d\d(?::\d\d)? | [ap]\.?m\b\.?
    )""",
    re.VERBOSE,
)
_PAGE_NUMBER = re.compile(r"\b(?:(?:[Pp]age\s)?\d{1,9}(?:\s?(?:-|–|to)\s?\d{1,9})?\sof\s\d{1,9}|[Pp]age\s\d{1,9})")


def without_counters(text: str) -> str:
    """Take out relative times, view counts and the time that a page took to make. Other numbers stay."""
    if " ago" in text:
        text = _ONE_UNIT_AGO.sub("", text)
    return _COUNTER.sub("", text)


def without_dates(text: str) -> str:
    """Take out dates and times of day, which is all that sets a calendar's pages apart."""
    return _DATE.sub("", text)


def between_dates(text: str) -> list[str]:
    return _DATE.split(text)


def without_page_numbers(text: str) -> str:
    """Put a bar in the place of each "Page 2" and "21-40 of 95"."""
    return _PAGE_NUMBER.sub("|", text)
