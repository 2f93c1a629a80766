"""Another project's callback would not know what to do with a 304, so it gets the last full response again."""

import zlib

from scrapy import Request
from scrapy.http import Response

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.run.packing import pack, unpack
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import replay_path


def keep(folder: Folder, url: str, request: Request, response: Response) -> None:
    folder.write(replay_path(url), _label(request, short_hash(response.body)) + zlib.compress(pack(response), 1))


def find(folder: Folder, url: str, request: Request, body_hash: str) -> bytes | None:
    """None unless it has this body, and its callback had the same arguments: others might give another page."""
    kept, label = folder.read(replay_path(url)), _label(request, body_hash)
    return kept.removeprefix(label) if kept and kept.startswith(label) else None


def response_from(kept: bytes) -> Response:
    return unpack(zlib.decompress(kept))


def _label(request: Request, body_hash: str) -> bytes:
    return short_hash(repr((body_hash, request.cb_kwargs))).encode()
