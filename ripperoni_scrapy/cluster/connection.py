"""A Redis client whose failures stop the run with a clear error."""

from __future__ import annotations

from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from ripperoni_scrapy.errors import SetupError, StorageError

NOW = "local time = redis.call('TIME'); local now = time[1] + time[2] / 1e6;"
"""Starts a script that needs the time. Redis's clock is the only one that all workers share."""


class Connection(Redis):
    _fault: str | None = None

    def execute_command(self, *arguments: Any, **options: Any) -> Any:
        if self._fault is None:
            try:
                return super().execute_command(*arguments, **options)  # type: ignore[no-untyped-call]
            except RedisError as error:
                self._fault = f"Redis cannot be used ({error}). Once it is back, the same command resumes the run."
        raise StorageError(self._fault)

    def script(self, source: str, keys: list[str], *arguments: str | float) -> Any:
        return self.execute_command("EVAL", source, len(keys), *keys, *arguments)


def connect(url: str) -> Connection:
    try:
        # No command is sent twice: most of ours are not safe to repeat.
        connection = Connection.from_url(url, socket_timeout=10, socket_connect_timeout=5, retry=Retry(NoBackoff(), 0))
    except ValueError:
        raise SetupError("RIPPERONI_REDIS_URL is not valid: use redis://HOST:PORT/DB") from None
    assert isinstance(connection, Connection)
    return connection
