"""Tell which of a page's links probably lead to documents, and which of those are only the page itself again."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

lazy from turbohtml import Document

from ripperoni_scrapy.media_types import BY_EXTENSION, PDF
from ripperoni_scrapy.urls import parameters_of, path_and_query, resolve

_EXTENSIONS = "|".join(BY_EXTENSION)
_FOLDERS = "files?|downloads?|attachments?|uploads|pdf"
# The last alternative gives up at the next such folder, where the search starts anew, so a deep path is read once.
_DOCUMENT_URL = re.compile(
    rf"""\.(?:{_EXTENSIONS})(?:$|[?&\#;]|/[^/]*$)
       | =(?:pdf|download)(?:$|&) | [?&](?=\w*+=)\w*(?:download|attachment)
       | [/_-](?:download|attachment|getfile)s?(?:\.\w+)?/?\?
       | \d/(?:download|pdf)/?$
       | /(?:{_FOLDERS})/ (?:(?!(?:{_FOLDERS})/)[^./]*+/)*+ [^./\d]*+\d[^./]*+$""",
    re.IGNORECASE | re.VERBOSE,
)
_KINDS = "pdf|docx?|pptx?|xlsx?|epub|csv"
_SIZE = r"[\d., ]+[km]i?b"
_DOCUMENT_LABEL = re.compile(
    rf"""(?:^|(?m:^)(?>.*?download\b).*|\bas\ )(?:{_KINDS})\W*$
       | [(\[](?:{_KINDS}|word|excel|powerpoint|{_SIZE})\b
       | \b(?:{_KINDS})(?:\W++\d[\d., ]*+|\W+[., ])[km]i?b\b
       | \w\.(?:{_EXTENSIONS})$""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_FILE = re.compile(r"\.(?!php|as[ph]x?|jsp|cfm|cgi|do$)[a-z][a-z0-9]{1,4}$", re.IGNORECASE)

_SPECIFICATION = re.compile(r"openapi|swagger|api-?docs|\b(?:specs?|oas\d?|schema)\b|\bapi\.", re.IGNORECASE)

_SOURCE_SUFFIX = re.compile(r"\.(?:md|mdx|markdown|(?:rst|md|ipynb|adoc)\.txt)$")
_SOURCE_FOLDER = re.compile(r"(?<![^/])(?:_sources|raw|md|markdown)/")
_SOURCE_QUERY = re.compile(r"[?&](?:\w+=(?:export_)?(?:raw|md|markdown|txt)|raw(?:=\w*)?)$")
PAGE_ENDINGS = ("", "/", ".html", "/index.html")
_PAGE_ENDING = re.compile(r"(?:(?<![^/])index)?(?:\.x?html?)?/?$")
_WHOLE_SITE = re.compile(r"/llms(?:-\w+)?\.txt$")
_SOURCE_LABEL = re.compile(r"(?:view|show|page) source|\b(?:as|view|raw) markdown|copy page", re.IGNORECASE)
_TEXT_FILE = (".md", ".mdx", ".txt")


def names_document(url: str) -> bool:
    """Return whether the URL looks enough like a document's to be worth a request."""
    address = path_and_query(url)
    if address.endswith((".json", ".yaml", ".yml")):
        return names_specification(url)
    return not address.endswith(".html") and _DOCUMENT_URL.search(address) is not None


def names_specification(url: str) -> bool:
    """Return whether JSON or YAML at this URL may describe an API. Any other is data, and is not downloaded."""
    return _SPECIFICATION.search(path_and_query(url)) is not None


@lru_cache(maxsize=8192)
def leads_to_document(url: str, label: str) -> bool:
    """Return whether a link's URL or its label speaks of a document."""
    if url.endswith(_TEXT_FILE) and _SOURCE_LABEL.search(label):
        return False
    if names_document(url):
        return True
    is_other_file = _OTHER_FILE.search(path_and_query(url).partition("?")[0])
    return not is_other_file and _DOCUMENT_LABEL.search(label) is not None


def embedded_documents(dom: Document, base: str | None) -> Iterator[str]:
    """Yield the documents that a page shows in a frame, by itself or through a viewer that is given its address."""
    for frame in dom.select("embed[src], object[data], iframe[src]"):
        url = resolve(base, frame.attr("src") or frame.attr("data") or "") or ""
        shown = [unquote(value) for name, value in parameters_of(url) if name in ("file", "url", "src")]
        address = resolve(url, shown[0]) if shown and names_document(resolve(url, shown[0]) or "") else url
        if address and (names_document(address) or frame.attr("type") == PDF):
            yield address.partition("#")[0]


def stem_of(address: str) -> str:
    """Return a page's URL or path, less what differs between servers.

    `/a/`, `/a.html` and `/a/index.html` have one stem.
    """
    return _PAGE_ENDING.sub("", unquote(address), count=1).rstrip("/")


def stem_behind(address: str) -> str | None:
    """Return the stem of the page whose source this address seems to be, or None if it is not spelled like a source."""
    if _SOURCE_QUERY.search(address):
        return stem_of(_SOURCE_QUERY.sub("", address))
    if _SOURCE_SUFFIX.search(address):
        return stem_of(_SOURCE_FOLDER.sub("", _SOURCE_SUFFIX.sub("", address), count=1))
    return None


def is_twin(url: str, page: str) -> bool:
    """Return whether `url` is the page's source, its Markdown edition, or that of its whole site."""
    if url.endswith((".html", "/")):
        return False
    if _WHOLE_SITE.search(url):
        return True
    stem = stem_behind(url)
    return stem is not None and stem == stem_of(page)
