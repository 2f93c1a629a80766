"""Connect to Redis with a client whose failures stop the run with a clear error."""

from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from ripperoni_scrapy.errors import SetupError, StorageError
from ripperoni_scrapy.urls import parameters_of, without_parameters

NOW = "local time = redis.call('TIME'); local now = time[1] + time[2] / 1e6;"
"""A script that needs the time starts with this. Redis's clock is the only one that all workers share."""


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
    # These change only the shape of redis-py's answers, and we read the default one.
    ignored: tuple[str, ...] = ("decode_responses", "legacy_responses")
    if ("protocol", "3") in parameters_of(url):
        ignored += ("protocol",)
    url = without_parameters(url, ignored)
    try:
        # No command is sent twice: most of ours are not safe to repeat.
        connection = Connection.from_url(url, socket_timeout=10, socket_connect_timeout=5, retry=Retry(NoBackoff(), 0))
    except ValueError:
        raise SetupError("RIPPERONI_REDIS_URL is not valid: use redis://HOST:PORT/DB") from None
    assert isinstance(connection, Connection)
    if _is_cluster(connection):
        connection.close()
        raise SetupError("RIPPERONI_REDIS_URL names a node of a Redis Cluster, which is not supported: use one server")
    return connection


def _is_cluster(connection: Connection) -> bool:
    """Return whether this is a Redis Cluster, which would spread the keys of one script over several nodes."""
    try:
        return bool(Redis.execute_command(connection, "INFO", "cluster").get("cluster_enabled"))  # type: ignore[no-untyped-call]
    except RedisError:  # INFO may be forbidden, and any other fault shows again in the next command
        return False
