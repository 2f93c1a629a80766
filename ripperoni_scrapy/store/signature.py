"""All that a page's files depend on, but for its source. While that stays the same, they are not made again."""

from typing import NamedTuple, Self

from ripperoni_scrapy import __version__
from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.options import Options


class Signature(NamedTuple):
    converting: str
    fetching: str
    """This is a hash of who asked for the page, and how. Converting a kept source again leaves it as it was."""

    @classmethod
    def of(cls, options: Options, fetching: object) -> Self:
        asked = options.pages, options.editions, options.documents, options.js, fetching
        return cls(short_hash(repr((__version__, options.page_shape)), 8), short_hash(repr(asked), 8))

    @classmethod
    def parse(cls, stored: str) -> Self:
        converting, _, fetching = stored.partition(".")
        return cls(converting, fetching)

    def __str__(self) -> str:
        return f"{self.converting}.{self.fetching}"
