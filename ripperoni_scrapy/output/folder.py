"""A task's files. Every write is atomic, and none touches a file that already has those bytes."""

from __future__ import annotations

import filecmp
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from ripperoni_scrapy.output.layout import STATE


class Folder(Protocol):
    """Paths are relative, with forward slashes. Failures are OSErrors."""

    location: str
    is_remote: bool
    state_dir: Path
    """A local folder for the ledger and the lock."""

    def read(self, path: str) -> bytes | None: ...

    def exists(self, path: str) -> bool: ...

    def write(self, path: str, content: bytes) -> bool:
        """Whether the file changed."""

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None: ...

    def create(self, path: str, content: bytes) -> None:
        """Write the file unless it exists, also against other machines."""

    def delete(self, path: str) -> None: ...

    def walk(self) -> Iterator[str]: ...

    def sweep(self) -> None:
        """Remove what writes that were cut short left behind."""


class LocalFolder:
    is_remote = False

    def __init__(self, root: Path) -> None:
        self.location = str(root)
        self.state_dir = root / STATE
        self._root = root
        self._scratch = self.state_dir / "scratch"

    def read(self, path: str) -> bytes | None:
        try:
            return (self._root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def exists(self, path: str) -> bool:
        """An empty file, which a power cut can leave, counts as missing."""
        try:
            return os.stat(f"{self.location}/{path}").st_size > 0  # noqa: PTH116 (a hot path)
        except OSError:
            return False

    def write(self, path: str, content: bytes) -> bool:
        if self.exists(path) and self.read(path) == content:
            return False
        with self._staged([content]) as staged:
            self._move(staged, path)
        return True

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None:
        target = self._root / path
        with self._staged(pieces) as staged:
            if not (target.is_file() and filecmp.cmp(staged, target, shallow=False)):
                self._move(staged, path)

    def create(self, path: str, content: bytes) -> None:
        with self._staged([content]) as staged, suppress(FileExistsError):
            os.link(staged, self._root / path)

    def delete(self, path: str) -> None:
        (self._root / path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (self._root / parent).rmdir()

    def walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield from (Path(folder, name).relative_to(self._root).as_posix() for name in sorted(names))

    def sweep(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    @contextmanager
    def _staged(self, pieces: Iterable[bytes]) -> Iterator[Path]:
        staged = self._scratch / secrets.token_hex(8)
        try:
            self._scratch.mkdir(parents=True, exist_ok=True)
            with staged.open("wb") as file:
                file.writelines(pieces)
            yield staged
        finally:
            staged.unlink(missing_ok=True)

    def _move(self, staged: Path, path: str) -> None:
        target = self._root / path
        try:
            staged.replace(target)
        except FileNotFoundError:
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(target)
