"""Join the run that is under way on a task, or begin the next one."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from ripperoni_scrapy.cluster.clock import RedisClock
from ripperoni_scrapy.cluster.connection import Connection, connect
from ripperoni_scrapy.cluster.frontier import KEYS, LEASE_SECONDS, RedisFrontier
from ripperoni_scrapy.cluster.ledger import RedisLedger
from ripperoni_scrapy.errors import StorageError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.opening import adopt
from ripperoni_scrapy.store.store import Store


@contextmanager
def join(folder: Folder, options: Options, signature: str) -> Iterator[tuple[Store, RedisFrontier, RedisClock]]:
    assert options.redis_url
    with closing(connect(options.redis_url)) as redis:
        redis.ping()
        # The id is kept in the folder, so workers share a crawl exactly when they share its output.
        prefix, worker = f"ripperoni:{adopt(folder)}", secrets.token_hex(8)
        with _locked(redis, f"{prefix}:opening"):
            is_under_way = bool(redis.exists(f"{prefix}:alive"))
            store = Store(
                folder, RedisLedger(redis, prefix), options, signature, resume=True, is_under_way=is_under_way
            )
            number = store.run.number
            frontier = RedisFrontier(redis, f"{prefix}:{number}", worker)
            if not store.run.is_resumed:
                redis.unlink(*(f"{prefix}:{run}:{name}" for run in (number - 1, number) for name in KEYS))
            frontier.become_busy()
            redis.set(f"{prefix}:alive", 1, ex=LEASE_SECONDS)
        clock = RedisClock(redis, prefix, worker, LEASE_SECONDS)
        with _heartbeat(
            frontier.renew_lease, clock.renew_leases, lambda: redis.set(f"{prefix}:alive", 1, ex=LEASE_SECONDS)
        ):
            yield store, frontier, clock
        with suppress(StorageError):
            frontier.leave()


@contextmanager
def _locked(redis: Connection, key: str) -> Iterator[None]:
    while not redis.set(key, 1, nx=True, ex=LEASE_SECONDS):
        time.sleep(0.05)
    try:
        with _heartbeat(lambda: redis.expire(key, LEASE_SECONDS)):
            yield
    finally:
        redis.delete(key)


@contextmanager
def _heartbeat(*renewals: Callable[[], object]) -> Iterator[None]:
    """In a thread, so that leases hold while the reactor is busy or gone."""
    stopped = threading.Event()

    def beat() -> None:
        with suppress(StorageError):  # the worker meets the same error, and reports it
            while not stopped.wait(LEASE_SECONDS / 5):
                for renew in renewals:
                    renew()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
