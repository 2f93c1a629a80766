"""The one hash function behind names, ids and change detection."""

import hashlib


def full_hash(content: str | bytes) -> str:
    return hashlib.sha256(content.encode(errors="replace") if isinstance(content, str) else content).hexdigest()


def short_hash(content: str | bytes, length: int = 16) -> str:
    return full_hash(content)[:length]
