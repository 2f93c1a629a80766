"""Provide the one hash function behind names, ids and change detection."""

import hashlib


def full_hash(content: str | bytes) -> str:
    if isinstance(content, str):
        content = content.encode(errors="replace")
    return hashlib.sha256(content).hexdigest()


def short_hash(content: str | bytes, length: int = 16) -> str:
    return full_hash(content)[:length]
