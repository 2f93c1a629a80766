"""Tell the public internet from private networks, so that a public site cannot aim us at the latter."""

import asyncio
import ipaddress
import socket

from tldextract import TLDExtract

split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
"""This splits a host name by the public suffix list that comes with tldextract, so that none is downloaded."""


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global and not parsed.is_multicast


class Addresses:
    def __init__(self) -> None:
        self._known: dict[str, list[str]] = {}

    async def of(self, host: str) -> list[str]:
        if host not in self._known:
            try:
                found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
            except OSError, UnicodeError:
                return []
            self._known[host] = [str(socket_address[0]) for *_, socket_address in found]
        return self._known[host]

    async def is_private(self, host: str | None) -> bool:
        return not all(map(is_public, await self.of(host or "")))
