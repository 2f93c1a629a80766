"""Which kind of document a file is: by its content first, then by its declared type and its name."""

import re
import zipfile
from contextlib import suppress
from io import BytesIO

MAX_DOCUMENT_SIZE = 256 * 1024 * 1024

PDF, CSV, MARKDOWN, TEXT = "application/pdf", "text/csv", "text/markdown", "text/plain"
_OPEN_XML, _OPEN_DOCUMENT = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"
OFFICE = {
    "docx": f"{_OPEN_XML}.wordprocessingml.document",
    "pptx": f"{_OPEN_XML}.presentationml.presentation",
    "xlsx": f"{_OPEN_XML}.spreadsheetml.sheet",
    "odt": f"{_OPEN_DOCUMENT}.text",
    "odp": f"{_OPEN_DOCUMENT}.presentation",
    "ods": f"{_OPEN_DOCUMENT}.spreadsheet",
    "epub": "application/epub+zip",
    "doc": "application/msword",
    "ppt": "application/vnd.ms-powerpoint",
    "xls": "application/vnd.ms-excel",
    "rtf": "application/rtf",
}
_TEXTS = {"csv": CSV, "tsv": CSV, "md": MARKDOWN, "mdx": MARKDOWN, "markdown": MARKDOWN, "txt": TEXT, "text": TEXT}
BY_EXTENSION = {"pdf": PDF} | OFFICE | _TEXTS

_DECLARED = {media_type: media_type for media_type in BY_EXTENSION.values()} | {
    "application/x-pdf": PDF,
    "application/csv": CSV,
    "text/comma-separated-values": CSV,
    "text/tab-separated-values": CSV,
    "text/x-markdown": MARKDOWN,
    "text/rtf": OFFICE["rtf"],
}
_MAIN_PARTS = {"word/document.xml": "docx", "ppt/presentation.xml": "pptx", "xl/workbook.xml": "xlsx"}
_VAGUE_TYPE = re.compile(r"|.*(?:octet-?stream|download|unknown|binary)|application/(?:x-)?zip(?:-compressed)?")
_EXTENSION = re.compile(r"\.([a-z][a-z0-9]{0,7})$")
_SCRIPTS = ("", "php", "asp", "aspx", "ashx", "jsp", "cfm", "cgi", "do")
_ZIP, _OLE, _RTF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|\?xml)\b", re.IGNORECASE)
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


def extension_of(name: str) -> str:
    match = _EXTENSION.search(name.lower())
    return match[1] if match else ""


def is_text(media_type: str) -> bool:
    return media_type in (CSV, MARKDOWN, TEXT)


def has_signature(start: bytes) -> bool:
    return start.startswith((b"%PDF-", _ZIP, _OLE, _RTF))


def claimed_type(declared: str, name: str) -> str | None:
    """What its labels say. Servers call all sorts of things plain text, and Windows calls CSV Excel."""
    extension = extension_of(name)
    if declared == TEXT and extension in _SCRIPTS:
        return TEXT
    if declared == TEXT or _VAGUE_TYPE.fullmatch(declared) or (declared == OFFICE["xls"] and extension in _TEXTS):
        return BY_EXTENSION.get(extension)
    if declared in _DECLARED:
        return _DECLARED[declared]
    is_misspelt = (
        declared.startswith(("application/", "text/pdf")) and "html" not in declared and extension not in _TEXTS
    )
    return BY_EXTENSION.get(extension) if is_misspelt else None


def is_unlabelled(declared: str, name: str) -> bool:
    """Whether only its content can tell what it is."""
    return declared.startswith(("application/", "binary/")) and extension_of(name) in _SCRIPTS


def document_type(body: bytes, declared: str, name: str) -> str | None:
    """None if it is no document. One that only claims to be a PDF or an office file is a damaged one."""
    claimed = claimed_type(declared, name)
    if body.startswith(b"%PDF-"):
        return PDF
    if body.startswith(_RTF):
        return OFFICE["rtf"]
    if body.startswith(_ZIP) and (packaged := _type_of_package(body)):
        return packaged
    if claimed and is_text(claimed):
        return None if has_signature(body) or _is_binary(body[:4096]) or _MARKUP.match(body) else claimed
    return claimed


def _is_binary(start: bytes) -> bool:
    """An export may leave a stray control character, or pad its text with zeros."""
    controls = _CONTROLS.findall(start.rstrip(b"\0"))
    return len(controls) > max(2, len(start) // 30) and not start.startswith(_UTF_16)


def _type_of_package(body: bytes) -> str | None:
    with (
        suppress(zipfile.BadZipFile, KeyError, OSError, ValueError, RuntimeError),
        zipfile.ZipFile(BytesIO(body)) as file,
    ):
        for part in _MAIN_PARTS.keys() & file.namelist():
            return OFFICE[_MAIN_PARTS[part]]
        with file.open("mimetype") as entry:
            return _DECLARED.get(entry.read(100).decode("latin-1").strip())
    return None
