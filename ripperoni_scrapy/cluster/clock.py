"""Keep each host's delay, pause and limit, across all workers."""

from collections import defaultdict
from itertools import count

import msgspec

from ripperoni_scrapy.cluster.connection import NOW, Connection
from ripperoni_scrapy.crawling.concurrency import Allowance
from ripperoni_scrapy.crawling.pacing import POLL_SECONDS

_ALLOWANCE_SECONDS = 600
"""A host's allowance is forgotten after this long without an answer, so that the next run starts gently too."""
# In each script, KEYS are the host's clock and its places.
# ARGV are the interval, the limit, the ticket, the lease, and the wait to return if no place is free.
_TRY_START = (
    NOW
    + """
local last, held = unpack(redis.call('HMGET', KEYS[1], 'last', 'held'))
local due = math.max((tonumber(last) or 0) + ARGV[1], tonumber(held) or 0)
if due > now then return tostring(due - now) end
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
if redis.call('ZCARD', KEYS[2]) >= tonumber(ARGV[2]) then return ARGV[5] end
redis.call('HSET', KEYS[1], 'last', string.format('%.6f', now))
redis.call('ZADD', KEYS[2], now + ARGV[4], ARGV[3])
redis.call('EXPIRE', KEYS[1], 86400)
redis.call('EXPIRE', KEYS[2], 86400)
return '0'
"""
)
_HOLD = (
    NOW
    + """
local held = math.max(now + ARGV[1], tonumber(redis.call('HGET', KEYS[1], 'held')) or 0)
redis.call('HSET', KEYS[1], 'held', string.format('%.6f', held))
"""
)
_RENEW = NOW + "redis.call('ZADD', KEYS[2], 'XX', now + ARGV[2], ARGV[1])"


class RedisClock:
    """A request holds one of its host's places on a lease, so a dead worker's places come free."""

    def __init__(self, redis: Connection, prefix: str, worker: str, lease: float) -> None:
        self._redis = redis
        self._prefix = prefix
        self._lease = lease
        self._tickets = (f"{worker} {number}" for number in count())
        self._tickets_in_use: defaultdict[str, list[str]] = defaultdict(list)

    def try_start(self, host: str, interval: float, limit: int) -> float:
        ticket = next(self._tickets)
        wait = float(
            self._redis.script(_TRY_START, self._keys(host), interval, limit, ticket, self._lease, POLL_SECONDS)
        )
        if not wait:
            self._tickets_in_use[host].append(ticket)
        return wait

    def finish(self, host: str) -> None:
        _clock_key, places_key = self._keys(host)
        self._redis.zrem(places_key, self._tickets_in_use[host].pop())
        if not self._tickets_in_use[host]:
            del self._tickets_in_use[host]

    def hold(self, host: str, seconds: float) -> None:
        self._redis.script(_HOLD, self._keys(host), seconds)

    def under_way(self, host: str) -> int:
        _clock_key, places_key = self._keys(host)
        return int(self._redis.zcard(places_key))

    def allowance(self, host: str) -> Allowance:
        stored = self._redis.get(f"{self._prefix}:allowance:{host}")
        return msgspec.json.decode(stored, type=Allowance) if stored else Allowance()

    def set_allowance(self, host: str, allowance: Allowance) -> None:
        # Of two workers that adjust it at the same instant, one is overwritten. The host's next answer makes up for it.
        self._redis.set(f"{self._prefix}:allowance:{host}", msgspec.json.encode(allowance), ex=_ALLOWANCE_SECONDS)

    def renew_leases(self) -> None:
        for host, tickets in list(self._tickets_in_use.items()):
            for ticket in tickets.copy():
                self._redis.script(_RENEW, self._keys(host), ticket, self._lease)

    def _keys(self, host: str) -> list[str]:
        return [f"{self._prefix}:clock:{host}", f"{self._prefix}:places:{host}"]
