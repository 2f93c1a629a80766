"""From a URL to a readable path that is valid on Linux, macOS and Windows, and stays inside the task folder."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote, unquote_plus, urlsplit

from ripperoni_scrapy.hashes import short_hash
from ripperoni_scrapy.urls import host_of

STATE = ".ripperoni"
TASK_ID = f"{STATE}/task"
LEDGER_ID = f"{STATE}/ledger-id"
IGNORE_FILE = f"{STATE}/.gitignore"
HELD = f"{STATE}/held"
MANIFEST = "manifest.jsonl"
SOURCE_SUFFIXES = (".html", ".source")
"""The first is for the kept source of a web page, and the second for that of a document."""
PAGE_SUFFIXES = (".md", ".json", *SOURCE_SUFFIXES)
SAVED_IMAGE = re.compile(r"images/[0-9a-f]{24}\.(?!md|json|html)\w+")

_PAGE_EXTENSION = re.compile(r"(?<=.)\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm)$", re.IGNORECASE)
_FILE_LIKE = re.compile(r"\.(?:md|jsonl?|html|txt)$", re.IGNORECASE)
_RESERVED = re.compile(r"(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)", re.IGNORECASE)
_ORDINARY = re.compile(r"[A-Za-z0-9_.-]*")
_MAX_NAME_BYTES = 100
_MAX_PATH_LENGTH = 180  # leaves room for the output folder within Windows' 260
_HASH_LENGTH = 8
_HASH_ROOM = _HASH_LENGTH + 1  # with its separator


def slug(text: str) -> str:
    """Turn text into one file or folder name. Letters and digits of every script stay."""
    name = text
    if not _ORDINARY.fullmatch(name):
        kept = (
            c if c in "_.-+=,@()" or unicodedata.category(c)[0] in "LMN" else " "
            for c in unicodedata.normalize("NFC", name)
        )
        name = "-".join("".join(kept).split())
    name = re.sub(r"^[.-]|\.$", "_", name) or "_"
    if reserved := _RESERVED.match(name):
        name = f"{reserved[1]}_{name[reserved.end() :]}"
    if len(encoded := name.encode()) > _MAX_NAME_BYTES:
        name = f"{encoded[: _MAX_NAME_BYTES - _HASH_ROOM].decode(errors='ignore')}-{short_hash(text, _HASH_LENGTH)}"
    return name


@lru_cache(maxsize=64)
def stem_for(url: str, first_host: str) -> str:
    """Return the path that the URL's files would have, without a suffix. Two URLs can want the same one."""
    parts = urlsplit(url)
    *folders, name = (unquote(segment) for segment in parts.path.split("/"))
    name = _PAGE_EXTENSION.sub("", name)
    query = parts.query
    if parts.fragment.startswith(("/", "!")):
        route, _, route_query = parts.fragment.lstrip("!").partition("?")
        *deeper, last = (unquote(segment) for segment in route.split("/"))
        folders += [name if name != "index" else "", *deeper]
        name = last.removesuffix(".md")
        query = "&".join(filter(None, (query, route_query)))
    if (host := host_of(url)) != first_host:
        folders.insert(0, host.replace(":", "_"))
    name = name or "index"
    if query:
        name += "@" + unquote_plus(query.replace("&", ","))
    name = slug(name)
    # No folder ends like a file, so a folder never takes a file's name.
    folder = "".join(_FILE_LIKE.sub(r"\g<0>_", slug(segment)) + "/" for segment in folders if segment)
    if len(folder) + len(name) > _MAX_PATH_LENGTH:
        start = folder[: _MAX_PATH_LENGTH - len(name) - _HASH_ROOM].rpartition("/")[0]
        folder = f"{start}/{short_hash(folder, _HASH_LENGTH)}/".lstrip("/")
    return folder + name


def may_be_path_of(url: str, path: str) -> bool:
    """Return whether a task could have given the URL this .md, whichever its first host."""
    stems = "|".join(re.escape(stem_for(url, host)) for host in (host_of(url), "another host"))
    return re.fullmatch(rf"(?:{stems})(?:(?:-[0-9a-f]{{6}})?\.md|(?<=\.md))", path) is not None


def collision_key(path: str) -> str:
    """Return a key that is equal for two paths of a .md that some file system takes for the same."""
    return unicodedata.normalize("NFD", path.removesuffix(".md")).casefold().upper()


def sibling(path: str, suffix: str) -> str:
    """Return the path of another file of the page whose .md is at `path`."""
    return path.removesuffix(".md") + suffix


def draft_of(path: str) -> str:
    """Return where a page's Markdown is kept with its links still absolute."""
    name = short_hash(path)
    return f"{STATE}/drafts/{name[:2]}/{name}"


def held_path(url: str) -> str:
    """Return where a response is kept while its page waits or is held back."""
    return f"{HELD}/{short_hash(url, 32)}"


def replay_path(url: str) -> str:
    """Return where a response is kept for an external spider, to be given to it again after a 304."""
    name = short_hash(url, 32)
    return f"{STATE}/responses/{name[:2]}/{name}"


def image_path(content: bytes, extension: str) -> str:
    return f"images/{short_hash(content, 24)}{extension}"


def is_saved_image(path: str) -> bool:
    return bool(SAVED_IMAGE.fullmatch(path))
