"""Another project's callback would not know what to do with a 304, so it gets the last full response again."""

import zlib

from scrapy import Request
from scrapy.http import Response

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.run.packing import pack, unpack
from ripperoni_scrapy.store.store import Store


async def keep(store: Store, url: str, request: Request, response: Response) -> None:
    content = _label(request, short_hash(response.body)) + zlib.compress(pack(response), 1)
    await store.without_blocking(store.write_replay, url, content)


async def find(store: Store, url: str, request: Request, body_hash: str) -> bytes | None:
    """Return what was kept if it has this body, and its callback had the same arguments, which may shape the page."""
    kept = await store.without_blocking(store.read_replay, url)
    label = _label(request, body_hash)
    if kept is None or not kept.startswith(label):
        return None
    return kept.removeprefix(label)


def response_from(kept: bytes) -> Response:
    return unpack(zlib.decompress(kept))


def _label(request: Request, body_hash: str) -> bytes:
    return short_hash(repr((body_hash, request.cb_kwargs))).encode()
