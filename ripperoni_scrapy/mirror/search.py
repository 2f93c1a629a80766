"""Find the chunks that best match what a person or an agent typed. Any input is words, and never query syntax."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.mirror.filters import Filters
from ripperoni_scrapy.mirror.questions import subject_of
from ripperoni_scrapy.mirror.words import is_lone_character, words_in

_WEIGHTS = "6, 2, 1"  # of a chunk's own heading, of its title and the headings above, and of its text
_WEIGHTS_FOR_QUESTIONS = "3, 2, 1"
_CHUNKS_THAT_COUNT = 4
_SHARE_OF_OTHER_CHUNKS = 0.15
_WEIGHT_OF_LINKS = 0.3
_RANK_OFFSET = 10
_WEIGHT_OF_MEANING_FOR_TERMS = 0.25
_MOST_LINKS = 500
_CANDIDATES = 100
_LONGEST_QUERY = 2000
_MOST_TERMS = 48
_MOST_SCORED = 20_000
"""Scoring takes over a microsecond a chunk, and a word that is in more than this tells little."""
_BEYOND_ALL_ROWS = 2**62
_PASSAGE_LENGTH = 300
_CONTEXT_BEFORE_MATCH = _PASSAGE_LENGTH // 3
_OPENING_BOOST = 0.2
_NEARLY_AS_GOOD = 0.8
_WORTH_OF_LINK_LIST = 0.5
_LISTED_LINK = re.compile(r"^ *+[-*] \[", re.MULTILINE)
_SUBTITLE = re.compile(r" [-–—] .*|: .*")
_NAME_PART = re.compile(r"[\w+#]+")


class Hit(msgspec.Struct, frozen=True):
    url: str
    path: str
    line: int
    title: str | None
    headings: list[str]
    text: str
    """This is the chunk's Markdown."""
    passage: str
    """This is a few of the chunk's words, around those that were found."""
    score: float


def search(database: sqlite3.Connection, query: str, limit: int, filters: Filters, near: list[int]) -> list[Hit]:
    """`near` has the chunks that are nearest in meaning, if the task has been embedded."""
    subject = subject_of(query[:_LONGEST_QUERY])
    terms = _terms_of(subject or query)
    if not terms or limit < 1:
        return []
    if subject:
        hits = _answers(database, terms, limit, filters)
    else:
        hits = _sections_named(database, query, terms, limit, filters)
    if near:
        hits = _fused(hits, [_hit(database, number) for number in near], is_question=subject is not None)
    return [msgspec.structs.replace(hit, passage=_passage(hit.text, subject or query)) for hit in hits[:limit]]


def _sections_named(
    database: sqlite3.Connection, query: str, terms: list[str], limit: int, filters: Filters
) -> list[Hit]:
    hits = []
    for number, score in _best_by_words(database, terms, max(_CANDIDATES, limit), filters, _WEIGHTS):
        hit = _hit(database, number)
        name = hit.headings[-1] if hit.headings else hit.title
        boost = _similarity(query, name or "", anchor=hit.url.partition("#")[2])
        if len(hit.headings) <= 1:
            boost += _OPENING_BOOST
        # SQLite's scores are negative, and the lowest is the best.
        hits.append(msgspec.structs.replace(hit, score=-score * (1 + boost)))
    return _one_per_section(sorted(hits, key=_order))


def _answers(database: sqlite3.Connection, terms: list[str], limit: int, filters: Filters) -> list[Hit]:
    """Return the best chunk of each page. A page gains by its other chunks that match, and by links to it."""
    by_page: defaultdict[str, list[Hit]] = defaultdict(list)
    for number, score in _best_by_words(database, terms, max(2 * _CANDIDATES, limit), filters, _WEIGHTS_FOR_QUESTIONS):
        hit = _hit(database, number)
        by_page[hit.path].append(msgspec.structs.replace(hit, score=-score * _worth_of(hit.text)))
    answers = []
    for hits in by_page.values():
        hits.sort(key=_order)
        best, *others = hits[:_CHUNKS_THAT_COUNT]
        score = best.score + _SHARE_OF_OTHER_CHUNKS * sum(hit.score for hit in others)
        prior = 1 + _WEIGHT_OF_LINKS * math.log1p(_links_to(database, best.url))
        answers.append(msgspec.structs.replace(best, score=score * prior))
    return sorted(answers, key=_order)


def _fused(by_words: list[Hit], by_meaning: list[Hit], *, is_question: bool) -> list[Hit]:
    """Join two rankings by their reciprocal ranks. For a term, its spelling says far more than its meaning."""
    scores: defaultdict[object, float] = defaultdict(float)
    best: dict[object, tuple[float, Hit]] = {}
    for hits, weight in ((by_words, 1), (by_meaning, 1 if is_question else _WEIGHT_OF_MEANING_FOR_TERMS)):
        places: dict[object, Hit] = {}
        for hit in hits:
            places.setdefault(hit.path if is_question else (hit.url, *hit.headings), hit)
        for rank, (place, hit) in enumerate(places.items()):
            score = weight / (_RANK_OFFSET + rank)
            scores[place] += score
            if place not in best or score > best[place][0]:
                best[place] = score, hit
    return sorted((msgspec.structs.replace(hit, score=scores[place]) for place, (_, hit) in best.items()), key=_order)


def _hit(database: sqlite3.Connection, number: int) -> Hit:
    statement = "SELECT url, path, line, title, headings, text FROM chunks WHERE id = ?"
    url, path, line, title, headings, text = database.execute(statement, [number]).fetchone()
    return Hit(url, path, line, title, msgspec.json.decode(headings), text, passage="", score=0)


def _order(hit: Hit) -> tuple[float, str, int]:
    return -hit.score, hit.path, hit.line


def _worth_of(markdown: str) -> float:
    """A table of contents names every subject, and explains none."""
    entries = len(_LISTED_LINK.findall(markdown))
    return _WORTH_OF_LINK_LIST if entries > max(2, markdown.count("\n") / 2) else 1


def _links_to(database: sqlite3.Connection, url: str) -> int:
    statement = f"SELECT count(*) FROM (SELECT 1 FROM links WHERE target = ? LIMIT {_MOST_LINKS})"
    count: int = database.execute(statement, [url.partition("#")[0]]).fetchone()[0]
    return count


def _terms_of(query: str) -> list[str]:
    """Return a term for each word, and a phrase for each run of words typed without spaces, such as `json.dump`."""
    runs = [words_in(typed) for typed in query[:_LONGEST_QUERY].split()]
    words = [f'"{word}"*' if is_lone_character(word) else f'"{word}"' for run in runs for word in run]
    phrases = [f'"{" ".join(run)}"' for run in runs if len(run) > 1]
    return list(dict.fromkeys(phrases + words))[:_MOST_TERMS]


def _best_by_words(
    database: sqlite3.Connection, terms: list[str], count: int, filters: Filters, weights: str
) -> list[tuple[int, float]]:
    """Return the ids and scores of the best chunks that have any rare term, or else all of the common terms."""
    joins, condition = "", "1"
    values: list[str] = []
    # Looking up each match's page doubles the time, and most tasks have one edition.
    if any(filters) or database.execute("SELECT 1 FROM pages WHERE is_other_version OR is_other_language").fetchone():
        joins = "CROSS JOIN chunks ON chunks.id = words.rowid CROSS JOIN pages ON pages.path = chunks.path"
        condition, values = filters.as_sql()

    def last_to_score(expression: str) -> int | None:
        """Return the id of the last match that is worth scoring, or None if there are few enough to score all."""
        row = database.execute(f"SELECT rowid FROM words(?) LIMIT 1 OFFSET {_MOST_SCORED}", [expression]).fetchone()
        return row[0] if row else None

    def best(expression: str, last: int | None = None) -> list[tuple[int, float]]:
        statement = f"""SELECT words.rowid, bm25(words, {weights}) FROM words(?) {joins}
            WHERE words.rowid <= ? AND {condition} ORDER BY 2 LIMIT ?"""
        return database.execute(statement, [expression, last or _BEYOND_ALL_ROWS, *values, count]).fetchall()

    rare = [term for term in terms if last_to_score(term) is None]
    common = [term for term in terms if term not in rare]
    found = best(" OR ".join(rare)) if rare else []
    if found or not common:
        return found
    anywhere = " AND ".join(common)
    in_heading = f"name : ({anywhere})"
    if found := best(in_heading, last_to_score(in_heading)):
        return found
    return best(anywhere, last_to_score(anywhere))


def _similarity(query: str, name: str, anchor: str) -> float:
    """Return how closely a chunk's heading or anchor is spelled like the query, from 0 to 1.

    The index takes `dump` and `dumps` for one word, and a long heading for as good as a short one.
    """
    asked = set(_NAME_PART.findall(query))
    shares = []
    for spelling in (name, _SUBTITLE.sub("", name), anchor):
        named = set(_NAME_PART.findall(spelling))
        folded = ({word.casefold() for word in words} for words in (asked, named))
        shares.append((_jaccard(asked, named) + _jaccard(*folded)) / 2)
    return max(shares)


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one else 0


def _one_per_section(hits: Iterable[Hit]) -> list[Hit]:
    """Keep the earliest of each section's best hits, so that a section of many chunks cannot crowd the others out."""
    sections: dict[tuple[str, ...], list[Hit]] = {}
    for hit in hits:
        sections.setdefault((hit.url, *hit.headings), []).append(hit)
    chosen = []
    for best, *others in sections.values():
        runners_up = [hit for hit in others if hit.score > _NEARLY_AS_GOOD * best.score]
        first = min([best, *runners_up], key=lambda hit: hit.line)
        chosen.append(msgspec.structs.replace(first, score=best.score))
    return chosen


def _passage(markdown: str, query: str) -> str:
    """Return an excerpt of a chunk, around the longest word of the query that it has."""
    text = " ".join(plain_text(markdown).split())
    words = sorted(_NAME_PART.findall(query[:_LONGEST_QUERY]), key=len, reverse=True)
    places = (re.search(re.escape(word), text, re.IGNORECASE) for word in words)
    place = next((match.start() for match in places if match), 0)
    start = max(0, min(place - _CONTEXT_BEFORE_MATCH, len(text) - _PASSAGE_LENGTH))
    if start > 0:
        space = text.find(" ", start, place)
        if space != -1:
            start = space + 1  # begin with a whole word
    end = start + _PASSAGE_LENGTH
    before = "…" if start > 0 else ""
    after = "…" if end < len(text) else ""
    return before + text[start:end] + after
