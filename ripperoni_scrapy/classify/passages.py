"""Reduce a page to a set of hashed passages: its sentences, code lines, table rows, images and outside links."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import msgspec

from ripperoni_scrapy.classify.addresses import Address, words_in
from ripperoni_scrapy.gfm.inline import TARGET, split_targets
from ripperoni_scrapy.gfm.inline import without_targets as without_targets
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.urls import origin_of, path_and_query
lazy from ripperoni_scrapy.classify.counters import between_dates, without_counters, without_dates, without_page_numbers

_SHORT_PAGE = 3000
"""The pages of a trap have fewer characters than this, unless they are lists."""

_IMAGE = re.compile(rf"!\[[^\[\]\n]*+\]\(({TARGET})\)")
_LINKED_IMAGE = re.compile(rf"\[!\[[^\[\]\n]*+\]\({TARGET}\)")
_FILE = re.compile(r"\.(?![sx]?html?|php|aspx?|jsp|cgi)[a-z][a-z0-9]{1,4}$")
_LABEL_START, _LABEL_END = "\ue000", "\ue001"
_BREAK = re.compile(f"([{_LABEL_START}{_LABEL_END}|])")
_OWN_LINK = re.compile(r"\[((?:[^\[\]\n]|\\[\[\]]){0,300}+)\]\(" + _LABEL_END + TARGET + r"\)")
_LIST_MARKER = re.compile(r"^[ >#]*+\d++\. ", re.MULTILINE)
_SENTENCE_END = re.compile(rb"[.!?][ \n]")
_MARKUP = b" *_`#>\\[]"
_NO_MARKUP = dict.fromkeys(_MARKUP)
_EDGES = " .,:;!?()…·•–—-/|»«→←"
_DIGITS = b"0123456789"
_OPENING_LENGTH = 1000
_LENGTH_BITS = 0b111
"""These bits of a passage's hash hold its length, in steps of `_LENGTH_STEP` bytes."""
_LENGTH_STEP = 32
_JOINING_WORD = re.compile(r"[a-z]{1,3}")


class Remark(NamedTuple):
    """A remark is something that a list says between its links and dates."""

    passage: int
    """This is the hash of the passage that the remark is part of."""
    text: str


class Passages(msgspec.Struct, frozen=True, omit_defaults=True, dict=True):
    """This sums up what a page says. Hashes take four bytes each, and their low bits tell a passage's length."""

    digest: str = ""
    """This is the hash of all the Markdown but its counters, wherever the page itself is."""
    said: bytes = b""
    """This holds the hash of every passage but the title."""
    size: int = 0
    opening: str = ""
    """This is the start of the title and the text, run together. Excerpts come from there."""

    # Only a short page or a list has the rest.
    gist: bytes = b""
    """This holds the passages without their dates. Links within the site give their labels without numbers."""
    remarks: list[Remark] = []
    wording: int = 0
    """Pages share this hash if they differ only in dates, numbers outside tables, and quoting their own address."""
    imprint: int = 0
    """Pages share this hash if they differ only in the words of their own URLs."""

    def has(self, passage: int) -> bool:
        said = memoryview(self.said).cast("I")
        place = bisect_left(said, passage)
        return place < len(said) and said[place] == passage

    @cached_property
    def remark_texts(self) -> set[str]:
        return {remark.text for remark in self.remarks}


def unpack(hashes: bytes) -> array[int]:
    return array("I", hashes)


def pack(hashes: Iterable[int]) -> bytes:
    return array("I", sorted(set(hashes))).tobytes()


def similarity(page: Passages, other: Passages) -> float:
    """Return the share of the page's text that the other has too."""
    total = shared = 0
    for passage in unpack(page.said):
        weight = 1 + (passage & _LENGTH_BITS)
        total += weight
        if other.has(passage):
            shared += weight
    return shared / total if total else 1.0


def union_of(pages: Iterable[Passages]) -> Passages:
    return Passages(said=pack(passage for page in pages for passage in unpack(page.said)))


def longest_passage(page: Passages) -> int:
    return max(unpack(page.said), key=lambda passage: passage & _LENGTH_BITS, default=0)


def run_together(text: str) -> str:
    """Return the text without spaces and markup, as `opening` and `remarks` have it."""
    return b"".join(_sentences(text)).decode(errors="replace")


def passages_of(markdown: str, url: str, title: str = "", *, is_list: bool = False) -> Passages:
    heading, _, body = markdown.partition("\n")
    if run_together(without_targets(heading)) != run_together(title):
        heading = ""
        body = markdown
    text, targets = split_targets(body)
    text = without_counters(text)
    # The page's own URL stays out of the digest, so that a copy at another URL has the same one.
    destinations = f" {' '.join(targets)} ".replace(f" {url}#", " #").replace(f" {url} ", "  ")
    digest = short_hash(f"{without_counters(without_targets(heading))}\n{text.rstrip()}{destinations}")
    outside = _outside_targets(body, targets, url)
    said = pack(_hashes(_sentences(text) + [target.encode(errors="replace") for target in outside]))
    passages = Passages(digest, said, len(text), run_together(f"{title}\n{text[:_OPENING_LENGTH]}"))
    if len(text) > _SHORT_PAGE and not is_list:
        return passages
    return _with_gist(passages, without_counters(body), Address(url), title, outside, is_list=is_list)


def _outside_targets(markdown: str, targets: list[str], url: str) -> set[str]:
    """Return where images, downloads and links to other sites lead. Links within the site are only navigation."""
    origin = origin_of(url) + "/"
    addresses = {target.partition("#")[0] for target in targets}
    outside = {address for address in addresses if not address.startswith(origin) or _FILE.search(address)}
    if "![" in markdown:
        outside.update(_IMAGE.findall(markdown))
    return outside - {"", url}


def _sentences(text: str) -> list[bytes]:
    return _one_sentence_per_line(text).translate(None, _MARKUP).split(b"\n")


def _one_sentence_per_line(text: str) -> bytes:
    lines = f"\n{text}\n".replace("。", "\n").encode(errors="replace")
    return _SENTENCE_END.sub(b"\n", lines).replace(b"\n- ", b"\n")


def _hashes(passages: Iterable[bytes]) -> list[int]:
    return [_hash(passage) for passage in set(passages) if passage]


def _hash(passage: bytes) -> int:
    length = min(len(passage) // _LENGTH_STEP, _LENGTH_BITS)
    return (crc32(passage) & ~_LENGTH_BITS) | length


def _with_gist(
    passages: Passages, body: str, address: Address, title: str, targets: set[str], *, is_list: bool
) -> Passages:
    """Return the passages with the fields that only a short page or a list has."""
    own_path = path_and_query(address.url)
    whole = f"{title}\n{without_targets(body)}".replace("\\", "")
    imprint = [word for word in words_in(whole) if word not in address.words]
    if len(own_path) > 1:
        title = title.replace(own_path, "")
        body = body.replace(f" {own_path}", " ").replace(f"\n{own_path} ", "\n")
    is_named_by_number = without_page_numbers(title) != title  # as a leaf of a scanned book is
    may_have_pager = is_list and not is_named_by_number
    if address.is_later_page or address.parameters or may_have_pager:
        title = without_page_numbers(title)
        body = without_page_numbers(body)
    if is_list:
        body = _LINKED_IMAGE.sub("[", body)  # a thumbnail is a link's label
        title = " ".join(word for word in words_in(title) if word not in address.words)
    remarks, labels = _remarks_and_labels(body, origin_of(address.url))
    remarks += [Remark(_hash(target.encode(errors="replace")), target) for target in sorted(targets) if target in body]
    # An image beside the page is the same at each depth of a catch-all.
    folder = address.path.rpartition("/")[0]
    texts = [text.removeprefix(folder).encode(errors="replace") for _, text in remarks]
    names = [name.translate(None, _DIGITS) for name in _sentences(without_dates("\n".join([title, *labels])))]
    has_figures = "\n|" in body or "```" in body or bool(targets)
    wording = b" ".join(texts)
    if not has_figures:
        wording = wording.translate(None, _DIGITS)
    return msgspec.structs.replace(
        passages,
        gist=pack(_hashes(texts + names)),
        remarks=list(dict.fromkeys(remarks)) if is_list else [],
        wording=crc32(wording + b" ".join(names)),
        imprint=crc32(" ".join(imprint + sorted(targets)).encode(errors="replace")),
    )


def _remarks_and_labels(markdown: str, origin: str) -> tuple[list[Remark], list[str]]:
    """Separate the labels of links within the site from the rest of the text."""
    marked = _OWN_LINK.sub(rf"{_LABEL_START}\1{_LABEL_END}", markdown.replace(f"]({origin}/", f"]({_LABEL_END}"))
    text = _one_sentence_per_line(_LIST_MARKER.sub("", without_targets(marked))).decode()
    remarks = []
    labels = []
    is_in_label = False
    for sentence in filter(None, text.split("\n")):
        whole = sentence.replace(_LABEL_START, "").replace(_LABEL_END, "")
        passage = _hash(whole.encode().translate(None, _MARKUP))
        for piece in _BREAK.split(sentence):
            if piece in (_LABEL_START, _LABEL_END):
                is_in_label = piece == _LABEL_START
            elif is_in_label:
                labels.append(piece)
            elif piece.strip(_EDGES):
                remarks += [Remark(passage, text) for text in _remarks_in(piece)]
    return remarks, labels


def _remarks_in(piece: str) -> list[str]:
    """Return the texts between a piece's dates, but no word such as "by", which only joins a label to a date."""
    texts = [part.strip(_EDGES).translate(_NO_MARKUP).strip(_EDGES) for part in between_dates(piece)]
    return [text for text in texts if text and not _JOINING_WORD.fullmatch(text)]
