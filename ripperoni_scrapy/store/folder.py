"""A task's files. Every write is atomic, and none touches a file that already has those bytes."""

import filecmp
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

lazy from platformdirs import user_cache_path

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.store.layout import IGNORE_FILE, STATE


class Folder(Protocol):
    """Paths are relative, with forward slashes. Failures are OSErrors."""

    location: str
    is_remote: bool
    state_dir: Path
    """This local folder holds the ledger and the lock."""

    def read(self, path: str) -> bytes | None: ...

    def read_start(self, path: str, size: int) -> bytes | None: ...

    def exists(self, path: str) -> bool: ...

    def write(self, path: str, content: bytes) -> bool:
        """Write the file, and return whether it changed."""

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None: ...

    def create(self, path: str, content: bytes) -> None:
        """Write the file unless it exists, also against other machines."""

    def delete(self, path: str) -> None: ...

    def delete_tree(self, path: str) -> None: ...

    def walk(self) -> Iterator[str]: ...

    def sweep(self) -> None:
        """Remove what writes that were cut short left behind."""


class ReadableFolder(Folder, Protocol):
    """This adds what the readers of a task need."""

    def stamp(self, path: str) -> str:
        """Return a string that changes with the file, and is empty if there is none."""

    def stamps(self) -> Iterator[tuple[str, str]]:
        """Yield the path and the stamp of each file, but not of links to files, which may lead anywhere."""

    def cache_dir(self) -> Path:
        """Return a local folder that can be written to."""


class LocalFolder:
    """Its paths are strings: at two files a page, pathlib's overhead shows."""

    is_remote = False

    def __init__(self, root: Path) -> None:
        self.location = str(root)
        self._root = os.path.realpath(root)  # the program may change its working directory
        self.state_dir = Path(self._root, STATE)
        self._scratch = f"{self.state_dir}/scratch"

    def read(self, path: str) -> bytes | None:
        return self.read_start(path, -1)

    def read_start(self, path: str, size: int) -> bytes | None:
        try:
            with open(f"{self._root}/{path}", "rb", buffering=0) as file:
                return file.read(size)
        except FileNotFoundError, NotADirectoryError:
            return None

    def exists(self, path: str) -> bool:
        """Return whether the file is there. An empty one, which a power cut can leave, counts as missing."""
        try:
            return os.stat(f"{self._root}/{path}").st_size > 0
        except OSError:
            return False

    def write(self, path: str, content: bytes) -> bool:
        if self.read(path) == content:
            return False
        self._move(self._stage([content]), path)
        return True

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None:
        staged = self._stage(pieces)
        if self.exists(path) and filecmp.cmp(staged, f"{self._root}/{path}", shallow=False):
            os.unlink(staged)
        else:
            self._move(staged, path)

    def create(self, path: str, content: bytes) -> None:
        staged = self._stage([content])
        target = f"{self._root}/{path}"
        try:
            os.link(staged, target)
        except FileExistsError:
            pass
        except OSError:  # a file system without hard links
            os.replace(staged, target)

    def delete(self, path: str) -> None:
        Path(self._root, path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                Path(self._root, parent).rmdir()

    def delete_tree(self, path: str) -> None:
        shutil.rmtree(f"{self._root}/{path}", ignore_errors=True)

    def walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            above = Path(folder).relative_to(self._root).as_posix()
            yield from (name if above == "." else f"{above}/{name}" for name in sorted(names))

    def stamp(self, path: str) -> str:
        with suppress(OSError):
            status = os.lstat(f"{self._root}/{path}")
            if stat.S_ISREG(status.st_mode):
                return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
        return ""

    def stamps(self) -> Iterator[tuple[str, str]]:
        for path in self.walk():
            if stamp := self.stamp(path):
                yield path, stamp

    def cache_dir(self) -> Path:
        with suppress(OSError):
            self.write(IGNORE_FILE, b"*\n")
            if os.access(self.state_dir, os.W_OK):
                return self.state_dir
        return user_cache_path(f"ripperoni/{short_hash(self._root)}", ensure_exists=True)

    def sweep(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _stage(self, pieces: Iterable[bytes]) -> str:
        staged = f"{self._scratch}/{os.urandom(8).hex()}"
        try:
            with _in_its_folder(staged, lambda: open(staged, "wb")) as file:
                file.writelines(pieces)
        except BaseException:
            Path(staged).unlink(missing_ok=True)  # on a full disk, the space matters
            raise
        return staged

    def _move(self, staged: str, path: str) -> None:
        target = f"{self._root}/{path}"
        _in_its_folder(target, lambda: os.replace(staged, target))


class ConfinedFolder(LocalFolder):
    """Readers see a task through this. A link that leads out of it is no file, so nothing outside reaches an agent."""

    def read_start(self, path: str, size: int) -> bytes | None:
        target = os.path.realpath(f"{self._root}/{path}")
        is_inside = target.startswith((self._root + os.sep, os.path.realpath(self.state_dir) + os.sep))
        return super().read_start(path, size) if is_inside else None


def _in_its_folder[Result](path: str, action: Callable[[], Result]) -> Result:
    """Run an action on a path, and make the path's folder only if that turns out to be missing."""
    try:
        return action()
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return action()
