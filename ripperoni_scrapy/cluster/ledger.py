"""Keep the ledger in Redis, with a hash for each table, and a sorted set that keeps the pages in order."""

from ripperoni_scrapy.cluster.connection import Connection
from ripperoni_scrapy.store.ledger import BATCH, TABLES, Ledger, Table

_PUT_PAGE = "redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]); redis.call('ZADD', KEYS[2], 0, ARGV[1])"
_PUT_FIRST = "redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2]); return redis.call('HGET', KEYS[1], ARGV[1])"
_DELETE = "redis.call('HDEL', KEYS[1], ARGV[1]); redis.call('ZREM', KEYS[2], ARGV[1])"
_PAGES_AFTER = """
local urls = redis.call('ZRANGEBYLEX', KEYS[2], '(' .. ARGV[1], '+', 'LIMIT', 0, ARGV[2])
return {urls, #urls > 0 and redis.call('HMGET', KEYS[1], unpack(urls)) or {}}
"""


class RedisLedger(Ledger):
    def __init__(self, redis: Connection, prefix: str) -> None:
        self._redis = redis
        self._hash_keys = {table: f"{prefix}:{table}" for table in TABLES}
        self._order_keys = {table: f"{prefix}:{table}:order" for table in TABLES}
        self._keys = {table: [self._hash_keys[table], self._order_keys[table]] for table in TABLES}
        """A script gets these as its KEYS."""

    def get(self, table: Table, key: str) -> str | None:
        value: bytes | None = self._redis.execute_command("HGET", self._hash_keys[table], key)
        return None if value is None else value.decode()

    def put(self, table: Table, key: str, value: str) -> None:
        if table == "pages":
            self._redis.script(_PUT_PAGE, self._keys[table], key, value)
        else:
            self._redis.hset(self._hash_keys[table], key, value)

    def put_first(self, table: Table, key: str, value: str) -> str:
        return str(self._redis.script(_PUT_FIRST, self._keys[table], key, value), "utf-8")

    def delete(self, table: Table, key: str) -> None:
        self._redis.script(_DELETE, self._keys[table], key)

    def clear(self) -> None:
        self._redis.unlink(*(key for keys in self._keys.values() for key in keys))

    def close(self) -> None:
        self._redis.close()

    def is_whole(self) -> bool:
        has_order = self._redis.execute_command("ZSCORE", self._order_keys["pages"], "") is not None
        return has_order and super().is_whole()

    def pages_after(self, url: str) -> list[tuple[str, str]]:
        urls, records = self._redis.script(_PAGES_AFTER, self._keys["pages"], url, BATCH)
        return [(url.decode(), (stored or b"").decode()) for url, stored in zip(urls, records, strict=True)]
