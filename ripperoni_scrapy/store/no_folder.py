"""A task that is kept nowhere, for a run that must write nothing."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.ledger import SqliteLedger
from ripperoni_scrapy.store.signature import Signature
from ripperoni_scrapy.store.store import Store


class NoFolder:
    is_remote = False
    location = "nowhere"
    state_dir = Path()

    def read(self, path: str) -> bytes | None:
        return None

    def read_start(self, path: str, size: int) -> bytes | None:
        return None

    def exists(self, path: str) -> bool:
        return False

    def write(self, path: str, content: bytes) -> bool:
        return True

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None:
        pass

    def create(self, path: str, content: bytes) -> None:
        pass

    def delete(self, path: str) -> None:
        pass

    def delete_tree(self, path: str) -> None:
        pass

    def walk(self) -> Iterator[str]:
        return iter(())

    def sweep(self) -> None:
        pass


@contextmanager
def store_for_dry_run(options: Options) -> Iterator[Store]:
    with closing(SqliteLedger(None)) as ledger:
        yield Store(NoFolder(), ledger, options, Signature.of(options, ""))
