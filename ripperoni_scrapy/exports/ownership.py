"""Tell our whole-task outputs from a user's files of the same names. It takes no ledger, which a clone lacks."""

import re

from ripperoni_scrapy.exports import llms_txt
from ripperoni_scrapy.store.folder import Folder

CHUNKS = "chunks.jsonl"
LLMS = "llms.txt"
LLMS_FULL = "llms-full.txt"

_START_BYTES = 16_384
_CHUNK = re.compile(rb'\{"id":"[^"]+","url":"[^"]*","path":"[^"]+","line":')
_SOURCE = b"Source: <"


def is_users_file(folder: Folder, name: str) -> bool:
    """Return whether there is a file of that name which does not have the form that we give it."""
    start = folder.read_start(name, _START_BYTES)
    if not start:
        return False
    if name == CHUNKS:
        return _CHUNK.match(start) is None
    if name == LLMS_FULL:
        return not start.startswith(_SOURCE)
    return llms_txt.POINTER.encode() not in start and not _is_index_of_full_text(folder)


def _is_index_of_full_text(folder: Folder) -> bool:
    """Return whether llms.txt lists exactly the pages of our llms-full.txt. That of format 1 has no other mark."""
    entries = (folder.read(LLMS) or b"").count(b"\n- [")
    full_text = folder.read(LLMS_FULL) or b""
    if not full_text.startswith(_SOURCE):
        return False
    pages = 1 + full_text.count(b"\n---\n\n" + _SOURCE)
    return entries == pages
