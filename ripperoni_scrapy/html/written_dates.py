"""Read dates as people and programs write them. One that could mean two days is not read."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

# The names are in English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic languages, Polish, Czech,
# Turkish and Russian.
_MONTH_NAMES = (
    "january januar jänner janvier janv enero ene janeiro gennaio gen januari stycznia ledna ocak января",
    "february februar février févr febrero fevereiro fev febbraio februari lutego února şubat февраля",
    "march märz mrz mars marzo março maart mrt marts marca března mart марта",
    "april avril avr abril abr aprile kwietnia dubna nisan апреля",
    "may mai mayo maio maggio mag mei maj maja května mayıs мая",
    "june juni juin junio junho giugno giu czerwca června haziran июня",
    "july juli juillet juil julio julho luglio lug lipca července temmuz июля",
    "august août agosto ago augustus augusti sierpnia srpna ağustos августа",
    "september sept septembre septiembre setembro set settembre września září eylül сентября",
    "october oktober okt octobre octubre outubro out ottobre ott października října ekim октября",
    "november novembre noviembre novembro listopada listopadu kasım ноября",
    "december dezember dez décembre déc diciembre dic dezembro dicembre desember grudnia prosince aralık декабря",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
_YEAR = r"(?:19|20)\d\d"
_ORDINAL = r"(?: ?(?:st|nd|rd|th|er|º)\b|\.)?"
_MONTH = r"[^\W\d_]{3,12}"
_HAS_YEAR = re.compile(_YEAR)
_SPELLINGS = tuple(
    re.compile(rf"(?<!\d){spelling}(?!\d)", re.IGNORECASE)
    for spelling in (
        rf"(?P<year>{_YEAR}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)",
        rf"(?P<day>\d\d?){_ORDINAL}[ /-]?(?:de |of )?(?P<name>{_MONTH})\.? ?,?[ /-](?:de )?(?P<year>{_YEAR})",
        rf"\b(?P<name>{_MONTH})\.?[ -](?P<day>\d\d?){_ORDINAL}(?: ?, ?|[ -])(?:[\d:]{{8}} (?:\w+ )?)?(?P<year>{_YEAR})",
        rf"(?P<first>\d\d?)(?P<separator>[-/.]) ?(?P<second>\d\d?)(?P=separator) ?(?P<year>{_YEAR})",
        rf"^(?P<year>{_YEAR})(?P<month>\d\d)(?P<day>\d\d)(?=T|$)",
    )
)
_DAY_FIRST = re.compile(
    r"(?:de|fr|es|pt|it|nl|da|nb|no|fi|pl|cs|sk|tr|ru|uk|el|ro|id|vi)\b(?!-us|-ca)|en-(?:gb|au|nz|ie|in)\b",
    re.IGNORECASE,
)


class WrittenDate(NamedTuple):
    start: int
    end: int
    iso: str


def dates_in(text: str, language: str) -> list[WrittenDate]:
    return sorted(_matches(text, language)) if _HAS_YEAR.search(text) else []


def read_date(text: str, language: str = "") -> str | None:
    """Return the first date in the text, as YYYY-MM-DD."""
    found = dates_in(text, language)
    return found[0].iso if found else None


def _matches(text: str, language: str) -> Iterator[WrittenDate]:
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            month, day = _month_and_day(match.groupdict(), language)
            try:
                written = date(int(match["year"]), month, day)
            except ValueError:
                continue
            if written != date(1970, 1, 1):  # what a missing timestamp prints as
                yield WrittenDate(match.start(), match.end(), written.isoformat())


def _month_and_day(parts: dict[str, str], language: str) -> tuple[int, int]:
    """Return the month and the day. The month is 0 if it cannot be told."""
    if "name" in parts:
        return _MONTHS.get(parts["name"].lower(), 0), int(parts["day"])
    if "month" in parts:
        return int(parts["month"]), int(parts["day"])
    first = int(parts["first"])
    second = int(parts["second"])
    if first > 12 or first == second:
        return second, first
    if second > 12 or language.lower() == "en-us":
        return first, second
    return (second, first) if _DAY_FIRST.match(language) else (0, 0)
