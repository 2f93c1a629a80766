"""Serve a SOCKS proxy that connects to public addresses only.

All of a public site's browser traffic goes through it: redirects, workers and WebSockets too. It connects to the
very address that it checked, so a name that changes its answer gains nothing.
"""

import asyncio
import ipaddress
from contextlib import suppress

from ripperoni_scrapy.crawling.networks import Addresses

# These are the replies and the address types of SOCKS 5 (RFC 1928).
_NO_AUTHENTICATION = b"\x05\x00"
_NO_BOUND_ADDRESS = b"\x01" + bytes(6)  # 0.0.0.0, port 0
_GRANTED = b"\x05\x00\x00" + _NO_BOUND_ADDRESS
_REFUSED = b"\x05\x02\x00" + _NO_BOUND_ADDRESS
_IPV4 = 1
_DOMAIN_NAME = 3

_CONNECT_TIMEOUT = 10
_READ_SIZE = 64 * 1024


class PublicOnlyProxy:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self._server: asyncio.Server | None = None

    async def proxy(self) -> dict[str, str]:
        """Start the proxy if need be, and return Playwright's settings for using it, for loopback addresses too."""
        if self._server is None:
            self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        _host, port = self._server.sockets[0].getsockname()
        return {"server": f"socks5://127.0.0.1:{port}", "bypass": "<-loopback>"}

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.CancelledError):
            _version, method_count = await reader.readexactly(2)
            await reader.readexactly(method_count)  # the ways to authenticate that the browser offers
            writer.write(_NO_AUTHENTICATION)
            host, port = await _read_destination(reader)
            upstream = await self._connect(host, port)
            if upstream:
                writer.write(_GRANTED)
                upstream_reader, upstream_writer = upstream
                await asyncio.gather(_pipe(reader, upstream_writer), _pipe(upstream_reader, writer))
            else:
                writer.write(_REFUSED)
        writer.close()

    async def _connect(self, host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter] | None:
        if await self._addresses.is_private(host):
            return None
        for address in await self._addresses.of(host):
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_TIMEOUT)
        return None


async def _read_destination(reader: asyncio.StreamReader) -> tuple[str, int]:
    _version, _command, _reserved, address_type = await reader.readexactly(4)
    if address_type == _DOMAIN_NAME:
        (length,) = await reader.readexactly(1)
        name = await reader.readexactly(length)
        host = name.decode()
    else:
        length = 4 if address_type == _IPV4 else 16
        host = str(ipaddress.ip_address(await reader.readexactly(length)))
    port = int.from_bytes(await reader.readexactly(2))
    return host, port


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(_READ_SIZE):
            writer.write(data)
            await writer.drain()
    writer.close()
