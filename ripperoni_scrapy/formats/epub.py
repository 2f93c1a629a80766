"""Read an e-book. It is XHTML already, which our own rules read better than any detour."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.packages import metadata_in, open_package, parse_part
from ripperoni_scrapy.html.elements import part_of
from ripperoni_scrapy.html.markup import Markup

_ENCRYPTION = "META-INF/encryption.xml"
_NOTE_LINKS = "a:is([role^=doc-], [class*=note], sup > *, :has(> sup))"


def read_epub(body: bytes) -> Draft:
    with open_package(body) as package:
        names = _chapter_names(package)
        if _is_any_encrypted(package, names):
            raise DocumentError("the e-book is locked by DRM")
        numbers = {name: number for number, name in enumerate(names)}
        chapters = (_chapter(package.read(name), name, numbers) for name in names)
        return Draft(["".join(chapters)], metadata_in(package))


def _chapter_names(package: ZipFile) -> list[str]:
    """Return the names of the chapters' files in reading order, without the table of contents."""
    roots = parse_part(package, "META-INF/container.xml").iter("{*}rootfile")
    index = next((str(root.get("full-path")) for root in roots), "")
    contents = parse_part(package, index)
    items = {item.get("id"): item for item in contents.iter("{*}item")}
    names = []
    for reference in contents.iter("{*}itemref"):
        item = items[reference.get("idref")]
        is_picture = str(item.get("media-type")).startswith("image/") and "svg" not in str(item.get("media-type"))
        if "nav" not in str(item.get("properties")).split() and not is_picture:
            path = posixpath.join(posixpath.dirname(index), unquote(str(item.get("href"))))
            names.append(posixpath.normpath(path))
    return names


def _is_any_encrypted(package: ZipFile, names: list[str]) -> bool:
    if _ENCRYPTION not in package.namelist():
        return False
    encrypted = unquote(package.read(_ENCRYPTION).decode(errors="replace"))
    return any(name in encrypted for name in names)


def _chapter(markup: bytes, name: str, numbers: dict[str, int]) -> str:
    """Return a chapter's HTML, without the links and pictures that point into the book and so have no address.

    Notes keep their links, with the chapter's number added to their ids.
    """
    body = part_of(Markup(markup, xhtml=True).parse(located=False), "body")
    for image in body.select("img:not([src^=http])"):
        image.tag = "span"
        image.text = image.attr("alt") or ""
    for link in body.select("a[href]:not([href^=http], [href^='mailto:'])"):
        file, _, fragment = (link.attr("href") or "").partition("#")
        chapter = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(file))) if file else name
        is_declared = "noteref" in (link.attr("epub:type") or "")
        if fragment and chapter in numbers and (is_declared or link.matches(_NOTE_LINKS)):
            link.attrs["href"] = f"#c{numbers[chapter]}-{fragment}"
            if is_declared:
                link.attrs["role"] = "doc-noteref"
        else:
            del link.attrs["href"]
    for target in body.select("[id]"):
        target.attrs["id"] = f"c{numbers[name]}-{target.attr('id')}"
    body.tag = "div"
    return body.html
