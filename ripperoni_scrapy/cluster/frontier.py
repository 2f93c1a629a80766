"""Keep the frontier in Redis.

A URL is pending from the moment it is first seen until its record is committed. When every live worker is idle,
whatever is still pending was parked, or lost with a worker that died, and is requested (again).
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched, islice

import msgspec

from ripperoni_scrapy.classify.novelty import SLOT_BITS
from ripperoni_scrapy.classify.trials import Arrival, Trials
from ripperoni_scrapy.cluster.connection import NOW, Connection
from ripperoni_scrapy.crawling.frontier import Level
from ripperoni_scrapy.crawling.visits import Visit

LEASE_SECONDS = 10
"""A worker that gives no sign of life for this long counts as dead."""
KEYS = ("seen", "pending", "saved", "busy", "queue", "tries", "passages", "arrivals", "trials")
"""Each script gets all of these. In Lua they are numbered from 1:

1 seen, 2 pending, 3 saved, 4 busy, 5 queue, 6 tries, 7 passages, 8 arrivals, 9 trials.
"""

_MOST_TRIES = 3
_BATCH = 2000
_NO_LIMIT = -1
_HASH_BITS = 32
_ADD = """
local new = {}
for index = 1, #ARGV, 2 do
  if redis.call('SADD', KEYS[1], ARGV[index]) == 1 then
    redis.call('ZADD', KEYS[2], ARGV[index + 1], ARGV[index])
    new[#new + 1] = (index - 1) / 2
  end
end
return new
"""
_MARK_DONE = "redis.call('ZREM', KEYS[2], ARGV[1]); redis.call(ARGV[2] == '1' and 'SADD' or 'SREM', KEYS[3], ARGV[1])"
_COUNT_NEW = """
local count = 0
for _, slot in ipairs(ARGV) do count = count + 1 - redis.call('SETBIT', KEYS[7], slot, 1) end
return count
"""
_KEEP_TRIALS = "redis.call('SET', KEYS[9], ARGV[1]); redis.call('LTRIM', KEYS[8], ARGV[2], -1)"
_RELEASE = """
local released, abandoned = {}, {}
while #released == 0 do
  local nearest = redis.call('ZRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2]
  if not nearest then break end
  for _, url in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], nearest, nearest, 'LIMIT', 0, ARGV[1])) do
    if redis.call('HINCRBY', KEYS[6], url, 1) > tonumber(ARGV[2]) then
      redis.call('ZREM', KEYS[2], url)
      abandoned[#abandoned + 1] = {url, tostring(nearest)}
    else released[#released + 1] = {url, tostring(nearest)} end
  end
end
return {released, abandoned}
"""
_STAY_BUSY = NOW + "redis.call('ZADD', KEYS[4], ARGV[3], now + ARGV[2], ARGV[1])"
_TAKE_TURN = (
    NOW
    + """
redis.call('ZREM', KEYS[4], ARGV[1])
if redis.call('ZCARD', KEYS[5]) > 0 or redis.call('ZCOUNT', KEYS[4], now, '+inf') > 0 then return 0 end
return redis.call('ZADD', KEYS[4], now + ARGV[2], ARGV[1])
"""
)


class RedisFrontier:
    def __init__(self, redis: Connection, prefix: str, worker: str) -> None:
        self.redis = redis
        self._key_of = {name: f"{prefix}:{name}" for name in KEYS}
        self._keys = list(self._key_of.values())
        self.queue_key = self._key_of["queue"]
        self._worker = worker
        self._is_busy = False

    def add(self, visits: Iterable[Visit], *, park: bool = False) -> list[Visit]:
        new = []
        visits = iter(visits)
        while batch := list(islice(visits, _BATCH)):
            pairs = (value for visit in batch for value in (visit.key, visit.depth))
            new += [batch[number] for number in self.redis.script(_ADD, self._keys, *pairs)]
        return new

    def add_again(self, visits: Iterable[Visit]) -> None:
        for visit in visits:
            self.redis.zadd(self._key_of["pending"], {visit.key: visit.depth})

    def has_seen(self, fingerprint: bytes) -> bool:
        return not self.redis.sadd(self._key_of["seen"], fingerprint)

    def mark_done(self, key: str, *, saved: bool) -> None:
        self.redis.script(_MARK_DONE, self._keys, key, int(saved))

    def next_level(self, limit: int | None) -> Level:
        if limit == 0:
            return Level([], [])
        released, abandoned = self.redis.script(_RELEASE, self._keys, limit or _NO_LIMIT, _MOST_TRIES)
        return Level(_visits_from(released), _visits_from(abandoned))

    def saved_count(self) -> int:
        return int(self.redis.execute_command("SCARD", self._key_of["saved"]))

    def take_turn(self) -> bool:
        """Return whether this worker gets the turn. It then counts as busy, so it has it alone."""
        self._is_busy = bool(self.redis.script(_TAKE_TURN, self._keys, self._worker, LEASE_SECONDS))
        return self._is_busy

    def unseen(self, urls: list[str]) -> list[str]:
        new = []
        for batch in batched(urls, _BATCH, strict=False):
            answers = self.redis.execute_command("SMISMEMBER", self._key_of["seen"], *batch)
            new += [url for url, is_seen in zip(batch, answers, strict=True) if not is_seen]
        return new

    def count_new(self, hashes: Iterable[int]) -> int:
        slots = [value >> (_HASH_BITS - SLOT_BITS) for value in hashes]
        return int(self.redis.script(_COUNT_NEW, self._keys, *slots)) if slots else 0

    def note_arrival(self, arrival: Arrival) -> None:
        self.redis.rpush(self._key_of["arrivals"], msgspec.msgpack.encode(arrival))

    @contextmanager
    def trials(self) -> Iterator[Trials]:
        stored = self.redis.execute_command("GET", self._key_of["trials"])
        trials = msgspec.json.decode(stored, type=Trials) if stored else Trials()
        arrivals = self.redis.execute_command("LRANGE", self._key_of["arrivals"], 0, -1)
        trials.arrivals += [msgspec.msgpack.decode(arrival, type=Arrival) for arrival in arrivals]
        yield trials
        self.redis.script(_KEEP_TRIALS, self._keys, msgspec.json.encode(trials).decode(), len(arrivals))

    def become_busy(self) -> None:
        """Mark this worker as busy, which it must do before it takes on work."""
        if not self._is_busy:
            self.redis.script(_STAY_BUSY, self._keys, self._worker, LEASE_SECONDS, "CH")
            self._is_busy = True

    def renew_lease(self) -> None:
        self.redis.script(_STAY_BUSY, self._keys, self._worker, LEASE_SECONDS, "XX")

    def leave(self) -> None:
        self.redis.zrem(self._key_of["busy"], self._worker)


def _visits_from(entries: Iterable[tuple[bytes, bytes]]) -> list[Visit]:
    return [Visit.from_key(key.decode(), int(depth)) for key, depth in entries]
