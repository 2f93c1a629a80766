"""Open the ZIP packages that office documents and e-books come in."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

from lxml import etree

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.metadata import stated_metadata

MAX_UNPACKED_SIZE = 1024 * 1024 * 1024

_PROPERTIES_PART = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
_ENCRYPTED_FLAG = 1


@contextmanager
def open_package(body: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(body)) as package:
            if sum(entry.file_size for entry in package.infolist()) > MAX_UNPACKED_SIZE:
                raise DocumentError(f"the document unpacks to more than the limit of {MAX_UNPACKED_SIZE >> 20} MiB")
            if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in package.infolist()):
                raise DocumentError("the document needs a password")
            yield package
    except zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, KeyError, ValueError, NotImplementedError:
        raise DocumentError("the document is truncated or damaged") from None


def parse_part(package: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))


def metadata_in(package: zipfile.ZipFile) -> dict[str, Any]:
    for name in filter(_PROPERTIES_PART.fullmatch, package.namelist()):
        with suppress(etree.XMLSyntaxError):
            fields = parse_part(package, name).iter("{*}*")
            return stated_metadata((etree.QName(field).localname, field.text or "") for field in fields)
    return {}
