"""Builds small PDFs. A page is its content stream, so pieces are put together with `+`."""

from collections.abc import Sequence
from hashlib import md5

WIDTH, HEIGHT = 612, 792
FONTS = {"regular": "Helvetica", "bold": "Helvetica-Bold", "italic": "Helvetica-Oblique", "mono": "Courier"}
PASSWORD_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")

SCAN = b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 20e0e020> EI Q\n"
"""A page that is one picture."""
BLANK = b""


def simple_pdf(*page_texts: str | bytes, title: str | None = None) -> bytes:
    """One page for each text, with a line for each of its lines. `SCAN` and other streams are taken as they are."""
    pages = [page if isinstance(page, bytes) else lines(*page.splitlines()) for page in page_texts]
    return build_pdf(pages, info={"Title": title} if title else None)


def text(*runs: str | tuple[str, str], x: float = 72, y: float = 100, size: float = 10, font: str = "regular") -> bytes:
    """One line, whose baseline is `y` below the top of the page. A run is a text, or a font and a text."""
    stream = f"BT {x} {HEIGHT - y} Td "
    for run in runs:
        run_font, words = (font, run) if isinstance(run, str) else run
        stream += f"/{run_font} {size} Tf <{words.encode('cp1252').hex()}> Tj "
    return f"{stream}ET\n".encode()


def lines(*texts: str, x: float = 72, y: float = 100, size: float = 10, font: str = "regular") -> bytes:
    return b"".join(text(line, x=x, y=y + row * size * 1.2, size=size, font=font) for row, line in enumerate(texts))


def table(*rows: Sequence[str], y: float = 100, header: bool = True) -> bytes:
    """A ruled grid, with its first row in bold if that is a header."""
    stream = b""
    for row, cells in enumerate(rows):
        top = y + row * 20
        for column, cell in enumerate(cells):
            left = 72 + column * 120
            stream += f"{left} {HEIGHT - top - 20} 120 20 re S\n".encode()
            stream += text(cell, x=left + 5, y=top + 14, font="bold" if header and row == 0 else "regular")
    return stream


def build_pdf(
    pages: Sequence[bytes],
    *,
    info: dict[str, str] | None = None,
    language: str | None = None,
    bookmarks: Sequence[tuple[int, str, int]] = (),
    links: Sequence[tuple[int, tuple[float, float, float, float], str]] = (),
    password: str | None = None,
) -> bytes:
    """Bookmarks are (level, title, page), and links (page, (left, top, right, bottom), URL). All count from 1.

    An empty password makes a file that is encrypted, but that anyone may open.
    """
    key, encryption = (None, "") if password is None else _encryption(password)
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding /WinAnsiEncoding >>"
        for name, base in FONTS.items()
    )
    page_ids = [5 + 2 * index for index in range(len(pages))]
    kids = " ".join(f"{page_id} 0 R" for page_id in page_ids)
    objects: dict[int, str | bytes] = {
        1: f"<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R {f'/Lang ({language})' if language else ''} >>",
        2: f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 {WIDTH} {HEIGHT}] /Resources << /Font << {fonts} >> >> >>",
        3: "<< " + " ".join(f"/{name} {_string(value)}" for name, value in (info or {}).items()) + " >>",
    }
    for number, (page_id, stream) in enumerate(zip(page_ids, pages, strict=True), 1):
        annotations = " ".join(
            f"<< /Subtype /Link /Rect [{left} {HEIGHT - bottom} {right} {HEIGHT - top}] /A << /S /URI /URI <{url.encode().hex()}> >> >>"
            for page, (left, top, right, bottom), url in links
            if page == number
        )
        if key:
            stream = _rc4(md5(key + (page_id + 1).to_bytes(3, "little") + b"\0\0").digest()[:10], stream)
        objects[page_id] = f"<< /Type /Page /Parent 2 0 R /Contents {page_id + 1} 0 R /Annots [{annotations}] >>"
        objects[page_id + 1] = b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream)
    objects |= _outline(bookmarks, page_ids, first_id=5 + 2 * len(pages))
    return _serialize(objects, encryption)


def _string(value: str) -> str:
    return f"<feff{value.encode('utf-16-be').hex()}>"


def _outline(bookmarks: Sequence[tuple[int, str, int]], page_ids: list[int], first_id: int) -> dict[int, str]:
    entries = {4: ""}
    path = [4]  # the latest entry at each level, from the root down
    for entry, (level, title, page) in enumerate(bookmarks, first_id):
        if level < len(path):
            entries[path[level]] += f" /Next {entry} 0 R"
        else:
            entries[path[-1]] += f" /First {entry} 0 R"
        path[level:] = [entry]
        entries[entry] = f"/Title {_string(title)} /Parent {path[-2]} 0 R /Dest [{page_ids[page - 1]} 0 R /Fit]"
    return {entry: f"<< {fields} >>" for entry, fields in entries.items()}


def _encryption(password: str) -> tuple[bytes, str]:
    """The file's key and trailer entries, under the oldest standard security handler."""
    padded = (password.encode() + PASSWORD_PADDING)[:32]
    owner = _rc4(md5((b"owner" + PASSWORD_PADDING)[:32]).digest()[:5], padded)
    key = md5(padded + owner + (-64).to_bytes(4, "little", signed=True) + b"id").digest()[:5]
    user = _rc4(key, PASSWORD_PADDING)
    return (
        key,
        f"/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -64 /O <{owner.hex()}> /U <{user.hex()}> >>",
    )


def _rc4(key: bytes, data: bytes) -> bytes:
    state = list(range(256))
    j = 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    result = bytearray()
    i = j = 0
    for byte in data:
        i = (i + 1) % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        result.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(result)


def _serialize(objects: dict[int, str | bytes], trailer: str) -> bytes:
    body = bytearray(b"%PDF-1.4\n")
    xref = [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    for number, content in sorted(objects.items()):
        xref.append(f"{len(body):010} 00000 n \n")
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content.encode() if isinstance(content, str) else content)
    xref.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\n")
    xref.append(f"startxref\n{len(body)}\n%%EOF\n")
    return bytes(body) + "".join(xref).encode()
