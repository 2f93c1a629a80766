"""Pack a response into bytes, to be kept in the task and used again."""

import msgspec
from scrapy.http import HtmlResponse, Response, TextResponse

from ripperoni_scrapy.responses import without_echoed_secrets


class _Packed(msgspec.Struct):
    url: str
    status: int
    headers: dict[bytes, list[bytes]]
    body: bytes
    encoding: str | None
    flags: list[str]


def pack(response: Response) -> bytes:
    response = without_echoed_secrets(response)
    headers = {name: values for name, values in response.headers.items() if name != b"Set-Cookie"}
    encoding = response.encoding if isinstance(response, TextResponse) else None
    return msgspec.msgpack.encode(
        _Packed(response.url, response.status, headers, response.body, encoding, response.flags)
    )


def unpack(packed: bytes) -> Response:
    return HtmlResponse(**msgspec.structs.asdict(msgspec.msgpack.decode(packed, type=_Packed)))
