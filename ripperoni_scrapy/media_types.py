"""Tell which kind of document a file is: by its content first, then by its declared type and its name."""

import re
import zipfile
from codecs import BOM_UTF8
from contextlib import suppress
from io import BytesIO

MAX_DOCUMENT_SIZE = 256 * 1024 * 1024

PDF = "application/pdf"
CSV = "text/csv"
MARKDOWN = "text/markdown"
TEXT = "text/plain"
OPENAPI = "application/openapi"
_OPEN_XML = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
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
_KIN = {"docx": "docm dotx dotm", "xlsx": "xlsm xltx xltm", "pptx": "pptm ppsx ppsm potx", "ppt": "pps"}
"""Files with macros, templates and shows are read as the plain kind is. No macro is run."""
_VARIANTS = {extension: OFFICE[plain] for plain, others in _KIN.items() for extension in others.split()}
BY_EXTENSION = {"pdf": PDF} | OFFICE | _VARIANTS | _TEXTS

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
_SCRIPT_EXTENSIONS = ("", "php", "asp", "aspx", "ashx", "jsp", "cfm", "cgi", "do")
_DATA_TYPE = re.compile(r"json|ya?ml|openapi")
_JSON_KEYS = (re.compile(rb'"(?:openapi|swagger)"\s{0,9}:\s{0,9}"?[23]\.\d'), re.compile(rb'"info"\s{0,9}:\s{0,99}\{'))
_YAML_KEYS = (
    re.compile(rb"""(?m)^["']?(?:openapi|swagger)["']? ?: {1,9}["']?[23]\.\d"""),
    re.compile(rb"""(?m)^["']?info"""),
)
_PDF_HEADER = b"%PDF-"
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_RTF = b"{\\rtf"
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|\?xml)\b", re.IGNORECASE)
_UTF_16_BOMS = (b"\xff\xfe", b"\xfe\xff")

_BINARY_STARTS = (_PDF_HEADER, _ZIP, b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"\x1f\x8b")
_CONTROLS = bytes(byte for byte in range(0x20) if byte not in b"\t\n\f\r\x1b")
_MAX_STRAY_CONTROLS = 3
_MAX_STRAY_SHARE = 0.03  # of random bytes, a tenth are control characters
_SAMPLED_BYTES = 4096  # at either end


def extension_of(name: str) -> str:
    match = _EXTENSION.search(name.lower())
    return match[1] if match else ""


def is_text(media_type: str) -> bool:
    return media_type == OPENAPI or media_type in _TEXTS.values()


def has_signature(start: bytes) -> bool:
    """Return whether these bytes start as a PDF, a ZIP archive, an old office file or RTF does."""
    return start.startswith((_PDF_HEADER, _ZIP, _OLE, _RTF))


def claimed_type(declared: str, name: str) -> str | None:
    """Return the document type that a file's declared type and its name point to, if any."""
    extension = extension_of(name)
    by_extension = BY_EXTENSION.get(extension)
    if declared == TEXT:  # servers call all sorts of things plain text
        return TEXT if extension in _SCRIPT_EXTENSIONS else by_extension
    if _VAGUE_TYPE.fullmatch(declared):
        return by_extension
    if declared == OFFICE["xls"] and extension in _TEXTS:  # Windows calls CSV Excel
        return by_extension
    if declared in _DECLARED:
        return _DECLARED[declared]
    may_be_misspelt = declared.startswith(("application/", "text/pdf")) and "html" not in declared
    if may_be_misspelt and extension not in _TEXTS:
        return by_extension
    return None


def is_data(declared: str, name: str) -> bool:
    """Return whether a file is JSON or YAML, as an API's specification is."""
    return bool(_DATA_TYPE.search(declared)) or extension_of(name) in ("json", "yaml", "yml")


def is_unlabelled(declared: str, name: str) -> bool:
    """Return whether only a file's content can tell what it is."""
    return declared.startswith(("application/", "binary/")) and extension_of(name) in _SCRIPT_EXTENSIONS


def document_type(body: bytes, declared: str, name: str) -> str | None:
    """Return the media type of a document, or None if the file is no document.

    A file that only claims to be a PDF or an office file counts as a damaged one.
    """
    if body.startswith(_PDF_HEADER):
        return PDF
    if body.startswith(_RTF):
        return OFFICE["rtf"]
    if body.startswith(_ZIP):
        packaged = _type_of_package(body)
        if packaged:
            return packaged
    if (is_data(declared, name) or not extension_of(name)) and _is_specification(body):
        return OPENAPI
    claimed = claimed_type(declared, name)
    if claimed and is_text(claimed) and not _is_plain_text(body):
        return None
    return claimed


def is_binary(body: bytes, *, is_utf_16: bool = False) -> bool:
    """Return whether these bytes are binary data and not text, whatever their label says.

    Text may have a few stray control characters, or be padded with zeros. UTF-16 is full of zeros, so only the
    signature of a binary format counts against it.
    """
    if body.startswith(_BINARY_STARTS):
        return True
    if is_utf_16:
        return False
    unpadded = body.rstrip(b"\0") or body
    tail_start = max(_SAMPLED_BYTES, len(unpadded) - _SAMPLED_BYTES)
    sample = unpadded[:_SAMPLED_BYTES] + unpadded[tail_start:]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    a_few = min(_MAX_STRAY_CONTROLS, len(sample) // 2)
    return controls > max(a_few, len(sample) * _MAX_STRAY_SHARE)


def _is_specification(body: bytes) -> bool:
    if not _is_plain_text(body):
        return False
    text = body.decode("utf-16", "replace").encode() if body.startswith(_UTF_16_BOMS) else body.removeprefix(BOM_UTF8)
    keys = _JSON_KEYS if text.lstrip().startswith(b"{") else _YAML_KEYS
    return all(key.search(text) for key in keys)


def _is_plain_text(body: bytes) -> bool:
    if has_signature(body) or _MARKUP.match(body):
        return False
    return not is_binary(body, is_utf_16=body.startswith(_UTF_16_BOMS))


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
