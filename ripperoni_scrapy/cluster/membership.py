"""Join the run that is under way on a task, or begin the next one."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from ripperoni_scrapy.cluster.clock import RedisClock
from ripperoni_scrapy.cluster.connection import NOW, Connection, connect
from ripperoni_scrapy.cluster.frontier import KEYS, LEASE_SECONDS, RedisFrontier
from ripperoni_scrapy.cluster.ledger import RedisLedger
from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.opening import adopt
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.store import Store

_LOCK_POLL_SECONDS = 0.05
_HEARTBEAT_SECONDS = LEASE_SECONDS / 5


class _Presence:
    """Each live worker holds a lease."""

    def __init__(self, redis: Connection, key: str, worker: str) -> None:
        self._redis = redis
        self._key = key
        self._worker = worker

    def finds_others(self) -> bool:
        script = NOW + "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now); return redis.call('ZCARD', KEYS[1])"
        return bool(self._redis.script(script, [self._key]))

    def renew(self) -> None:
        script = NOW + "redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])"
        self._redis.script(script, [self._key], self._worker, LEASE_SECONDS)

    def leave(self) -> None:
        self._redis.zrem(self._key, self._worker)


@contextmanager
def join(
    folder: Folder, options: Options, signature: Signature, start: str
) -> Iterator[tuple[Store, RedisFrontier, RedisClock]]:
    assert options.redis_url
    with closing(connect(options.redis_url)) as redis:
        redis.ping()
        # The id is kept in the folder, so workers share a crawl exactly when they share its output.
        prefix = f"ripperoni:{adopt(folder)}"
        worker = secrets.token_hex(8)
        presence = _Presence(redis, f"{prefix}:workers", worker)
        with _locked(redis, f"{prefix}:opening"):
            is_under_way = presence.finds_others()
            store = Store(
                folder,
                RedisLedger(redis, prefix),
                options,
                signature,
                start=start,
                resume=True,
                is_under_way=is_under_way,
            )
            number = store.run.number
            frontier = RedisFrontier(redis, f"{prefix}:{number}", worker)
            # With nobody at work, the ledger alone says what is done. What is left of the frontier may not be whole.
            if not (store.run.is_resumed and is_under_way):
                redis.unlink(*(f"{prefix}:{run}:{name}" for run in (number - 1, number) for name in KEYS))
            frontier.become_busy()
            presence.renew()
        clock = RedisClock(redis, prefix, worker, LEASE_SECONDS)
        with _heartbeat(frontier.renew_lease, clock.renew_leases, presence.renew):
            yield store, frontier, clock
        with suppress(StorageError):
            frontier.leave()
            presence.leave()


@contextmanager
def _locked(redis: Connection, key: str) -> Iterator[None]:
    while not redis.set(key, 1, nx=True, ex=LEASE_SECONDS):
        time.sleep(_LOCK_POLL_SECONDS)
    try:
        with _heartbeat(lambda: redis.expire(key, LEASE_SECONDS)):
            yield
    finally:
        redis.delete(key)


@contextmanager
def _heartbeat(*renewals: Callable[[], object]) -> Iterator[None]:
    """Renew leases in a thread, so that they hold while the reactor is busy or gone."""
    stopped = threading.Event()

    def beat() -> None:
        with suppress(StorageError):  # the worker meets the same error, and reports it
            while not stopped.wait(_HEARTBEAT_SECONDS):
                for renew in renewals:
                    renew()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
