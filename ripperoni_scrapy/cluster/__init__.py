"""Many workers share one crawl by keeping the queue, the frontier, the ledger and each host's clock in Redis."""

from importlib.util import find_spec

from ripperoni_scrapy.errors import SetupError

if find_spec("scrapy_redis") is None:
    raise SetupError("RIPPERONI_REDIS_URL needs the extra: install ripperoni-scrapy[cluster]")
