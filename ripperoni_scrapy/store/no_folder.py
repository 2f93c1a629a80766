"""A task that is kept nowhere, for a run that must write nothing."""

from collections.abc import Iterable, Iterator
from pathlib import Path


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
