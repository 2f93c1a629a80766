"""A SOCKS proxy that connects to public addresses only.

All of a public site's browser traffic goes through it: redirects, workers and WebSockets too. It connects to the
very address that it checked, so a name that changes its answer gains nothing.
"""

import asyncio
import ipaddress
from contextlib import suppress

from ripperoni_scrapy.crawling.networks import Addresses

_NO_AUTHENTICATION = b"\x05\x00"
_GRANTED, _REFUSED = (b"\x05" + code + b"\x00\x01" + bytes(6) for code in (b"\x00", b"\x02"))


class PublicOnlyProxy:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._server: asyncio.Server | None = None

    async def proxy(self) -> dict[str, str]:
        """Playwright's settings for using this proxy, for loopback addresses too."""
        if self._server is None:
            self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return {"server": f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}", "bypass": "<-loopback>"}

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.CancelledError):
            await reader.readexactly((await reader.readexactly(2))[1])
            writer.write(_NO_AUTHENTICATION)
            host, port = await _read_destination(reader)
            upstream = await self._connect(host, port)
            writer.write(_GRANTED if upstream else _REFUSED)
            if upstream:
                await asyncio.gather(_pipe(reader, upstream[1]), _pipe(upstream[0], writer))
        writer.close()

    async def _connect(self, host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter] | None:
        for address in () if await self._addresses.is_private(host) else await self._addresses.of(host):
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), 10)
        return None


async def _read_destination(reader: asyncio.StreamReader) -> tuple[str, int]:
    kind = (await reader.readexactly(4))[3]
    if kind == 3:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode()
    else:
        host = str(ipaddress.ip_address(await reader.readexactly(4 if kind == 1 else 16)))
    return host, int.from_bytes(await reader.readexactly(2))


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()
