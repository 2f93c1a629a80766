"""A task folder in S3. Putting an object is atomic in itself."""

import errno
import hashlib
import mimetypes
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from platformdirs import user_state_path

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.hashes import short_hash

try:
    from obstore.exceptions import AlreadyExistsError, BaseError
    from obstore.store import S3Store
except ImportError:
    raise SetupError("an s3:// output folder needs the extra: install ripperoni-scrapy[cluster]") from None

_HASH = "sha256"
"""The object's metadata holds this hash, so that an unchanged file costs one HEAD request."""
_TYPE = "Content-Type"
_TEXT_TYPES = {
    ".md": "text/markdown; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".jsonl": "application/jsonl",
}
_RACE_SECONDS = 2
_LONGEST_ERROR = 300


class BucketFolder:
    is_remote = True

    def __init__(self, url: str) -> None:
        if not url.startswith("s3://"):
            raise SetupError(
                f"RIPPERONI_OUTPUT_DIR must be a local folder or start with s3://, not {url.partition('//')[0]}//"
            )
        if os.environ.get("AWS_PROFILE") and not os.environ.get("AWS_ACCESS_KEY_ID"):
            raise SetupError(
                "AWS_PROFILE is not supported: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
                "as `aws configure export-credentials --format env` prints them"
            )
        self.location = url
        self.state_dir = user_state_path("ripperoni") / short_hash(url)
        with self._as_os_error():
            # An endpoint that the user spelled with http:// is meant that way.
            self._store = S3Store.from_url(url, client_options={"allow_http": True})
            self._without_retries = S3Store.from_url(
                url, client_options={"allow_http": True}, retry_config={"max_retries": 0}
            )

    def read(self, path: str) -> bytes | None:
        with self._as_os_error(), suppress(FileNotFoundError):
            return bytes(self._store.get(path).bytes())
        return None

    def read_start(self, path: str, size: int) -> bytes | None:
        with self._as_os_error(), suppress(FileNotFoundError):
            return bytes(next(iter(self._store.get(path).stream(min_chunk_size=size)), b""))[:size]
        return None

    def exists(self, path: str) -> bool:
        return self._attributes_of(path) is not None

    def write(self, path: str, content: bytes) -> bool:
        return self._put(path, content, hashlib.sha256(content).hexdigest())

    def write_stream(self, path: str, pieces: Iterable[bytes]) -> None:
        with tempfile.TemporaryFile() as file:
            file.writelines(pieces)
            file.seek(0)
            digest = hashlib.file_digest(file, _HASH).hexdigest()
            file.seek(0)
            self._put(path, file, digest)

    def create(self, path: str, content: bytes) -> None:
        if self.exists(path):
            return
        try:
            for _ in range(2):  # a store that heeds the condition refuses the second
                self._without_retries.put(path, content, mode="create")
        except AlreadyExistsError:
            return
        except BaseError:  # it does not know the condition, or has a fault that shows again
            if not self.exists(path):
                self.write(path, content)
        time.sleep(_RACE_SECONDS)  # of workers that raced, the last wins, and all must read what it wrote

    def delete(self, path: str) -> None:
        with self._as_os_error(), suppress(FileNotFoundError):
            self._store.delete(path)

    def delete_tree(self, path: str) -> None:
        with self._as_os_error():
            for batch in self._store.list(f"{path}/"):
                self._store.delete([entry["path"] for entry in batch])

    def walk(self) -> Iterator[str]:
        return (path for path, _ in self.stamps())

    def stamp(self, path: str) -> str:
        return (self._attributes_of(path) or {}).get(_HASH, "")

    def stamps(self) -> Iterator[tuple[str, str]]:
        with self._as_os_error():
            entries = (entry for batch in self._store.list() for entry in batch if not entry["path"].startswith("."))
            yield from ((entry["path"], entry["e_tag"] or str(entry["last_modified"])) for entry in entries)

    def cache_dir(self) -> Path:
        self.state_dir.mkdir(parents=True, exist_ok=True)
        return self.state_dir

    def sweep(self) -> None:
        """A write that is cut short leaves no object."""

    def _put(self, path: str, content: bytes | IO[bytes], digest: str) -> bool:
        attributes = {_HASH: digest, _TYPE: _type_of(path)}
        if (self._attributes_of(path) or {}).get(_HASH) == digest:
            return False
        with self._as_os_error():
            self._store.put(path, content, attributes=attributes)
        return True

    def _attributes_of(self, path: str) -> dict[str, str] | None:
        with self._as_os_error(), suppress(FileNotFoundError):
            return self._store.get(path, options={"head": True}).attributes
        return None

    @contextmanager
    def _as_os_error(self) -> Iterator[None]:
        try:
            yield
        except BaseError as error:
            raise OSError(errno.EIO, str(error).partition("\n")[0][:_LONGEST_ERROR]) from error


def _type_of(path: str) -> str:
    return _TEXT_TYPES.get(PurePosixPath(path).suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
