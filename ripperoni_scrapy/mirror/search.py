"""From what a person or an agent typed to the best chunks. Any input is words, and never query syntax."""

import re
import sqlite3
from collections.abc import Iterable

import msgspec

from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.mirror.words import is_lone_character, words_in

_WEIGHTS = "6, 2, 1"  # of a chunk's own heading, of its title and the headings above, and of its text
_CANDIDATES = 100
_MOST_TERMS = 48
_MOST_SCORED = 20_000
"""Scoring takes over a microsecond a chunk, and a word that is in more than this tells little."""
_PASSAGE_LENGTH = 300
_OPENING_BOOST = 0.2
_SUBTITLE = re.compile(r" [-–—] .*|: .*")
_NAME_PART = re.compile(r"[\w+#]+")


class Hit(msgspec.Struct, frozen=True):
    url: str
    path: str
    line: int
    title: str | None
    headings: list[str]
    text: str
    """The chunk's Markdown."""
    passage: str
    """A few of its words, around those that were found."""
    score: float


def search(database: sqlite3.Connection, query: str, limit: int) -> list[Hit]:
    terms = _terms_of(query)
    if not terms or limit < 1:
        return []
    scores = _best_by_words(database, terms, max(_CANDIDATES, limit))
    hits = []
    for number, score in scores:
        columns = "url, path, line, title, headings, text"
        url, path, line, title, stored, text = database.execute(
            f"SELECT {columns} FROM chunks WHERE id = ?", [number]
        ).fetchone()
        headings = msgspec.json.decode(stored)
        name = headings[-1] if headings else title or ""
        boost = _likeness(query, name, url.partition("#")[2]) + _OPENING_BOOST * (len(headings) <= 1)
        hits.append(Hit(url, path, line, title, headings, text, "", -score * (1 + boost)))
    hits.sort(key=lambda hit: (-hit.score, hit.path, hit.line))
    return [msgspec.structs.replace(hit, passage=_passage(hit.text, query)) for hit in _one_a_place(hits)[:limit]]


def _terms_of(query: str) -> list[str]:
    """Each word, and each run of them that was typed without spaces, such as `json.dump`, as a phrase."""
    runs = [words_in(typed) for typed in query[:2000].split()]
    words = [f'"{word}"*' if is_lone_character(word) else f'"{word}"' for run in runs for word in run]
    phrases = [f'"{" ".join(run)}"' for run in runs if len(run) > 1]
    return list(dict.fromkeys(phrases + words))[:_MOST_TERMS]


def _best_by_words(database: sqlite3.Connection, terms: list[str], count: int) -> list[tuple[int, float]]:
    def last_to_score(expression: str) -> int | None:
        """None if there are few enough."""
        row = database.execute(f"SELECT rowid FROM words(?) LIMIT 1 OFFSET {_MOST_SCORED}", [expression]).fetchone()
        return row[0] if row else None

    def best(expression: str, last: int | None = None) -> list[tuple[int, float]]:
        statement = f"SELECT rowid, bm25(words, {_WEIGHTS}) FROM words(?) WHERE rowid <= ? ORDER BY 2 LIMIT ?"
        return database.execute(statement, [expression, last or 2**62, count]).fetchall()

    telling = [term for term in terms if last_to_score(term) is None]
    found = best(" OR ".join(telling)) if telling else []
    together = " AND ".join(terms if not telling else [term for term in terms if term not in telling])
    for expression in (f"name : ({together})", together) if together else ():
        found = found or best(expression, last_to_score(expression))
    return found


def _likeness(query: str, name: str, anchor: str) -> float:
    """From 0 to 1. The index takes `dump` and `dumps` for one word, and a long heading for as good as a short one."""
    asked = set(_NAME_PART.findall(query))
    shares = []
    for spelling in (name, _SUBTITLE.sub("", name), anchor):
        named = set(_NAME_PART.findall(spelling))
        folded = ({word.casefold() for word in words} for words in (asked, named))
        shares.append((_share(asked, named) + _share(*folded)) / 2)
    return max(shares)


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one else 0


def _one_a_place(hits: Iterable[Hit]) -> list[Hit]:
    """A long section is several chunks, and must not crowd the others out. Of its best, the first stands."""
    places: dict[tuple[str, ...], list[Hit]] = {}
    for hit in hits:
        places.setdefault((hit.url, *hit.headings), []).append(hit)
    chosen = []
    for best, *others in places.values():
        first = min((best, *(hit for hit in others if hit.score > 0.8 * best.score)), key=lambda hit: hit.line)
        chosen.append(msgspec.structs.replace(first, score=best.score))
    return chosen


def _passage(markdown: str, query: str) -> str:
    text = " ".join(plain_text(markdown).split())
    words = sorted(_NAME_PART.findall(query[:2000]), key=len, reverse=True)
    places = (re.search(re.escape(word), text, re.IGNORECASE) for word in words)
    place = next((match.start() for match in places if match), 0)
    start = max(0, min(place - _PASSAGE_LENGTH // 3, len(text) - _PASSAGE_LENGTH))
    start = text.find(" ", start, place) + 1 or start if start else 0
    end = start + _PASSAGE_LENGTH
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
