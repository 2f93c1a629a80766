"""An e-book is XHTML already, which our own rules read better than any detour."""

import posixpath
from urllib.parse import unquote

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.packages import metadata_in, open_package, parse_part
from ripperoni_scrapy.html.elements import part_of
from ripperoni_scrapy.html.markup import Markup

_ENCRYPTION = "META-INF/encryption.xml"
_NOTE_LINKS = "a[href^='#']:is([role^=doc-], [class*=note], sup > *, :has(> sup))"


def read_epub(body: bytes) -> Draft:
    with open_package(body) as package:
        roots = parse_part(package, "META-INF/container.xml").iter("{*}rootfile")
        index = next((str(root.get("full-path")) for root in roots), "")
        contents = parse_part(package, index)
        files = {item.get("id"): item for item in contents.iter("{*}item")}
        spine = (files[reference.get("idref")] for reference in contents.iter("{*}itemref"))
        addresses = (str(item.get("href")) for item in spine if "nav" not in str(item.get("properties")).split())
        names = [posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(name))) for name in addresses]
        locked = (
            unquote(package.read(_ENCRYPTION).decode(errors="replace")) if _ENCRYPTION in package.namelist() else ""
        )
        if any(name in locked for name in names):
            raise DocumentError("the e-book is locked by DRM")
        chapters = (_chapter(package.read(name), number) for number, name in enumerate(names))
        return Draft(["".join(chapters)], metadata_in(package))


def _chapter(markup: bytes, number: int) -> str:
    """A place or a picture within the book has no address. Notes keep their links, under names of this chapter."""
    body = part_of(Markup(markup, xhtml=True).parse(located=False), "body")
    for image in body.select("img:not([src^=http])"):
        image.tag, image.text = "span", image.attr("alt") or ""
    for link in body.select("a[href]:not([href^=http], [href^='mailto:'])"):
        if link.matches(_NOTE_LINKS):
            link.attrs["href"] = f"#c{number}-{(link.attr('href') or '')[1:]}"
        else:
            del link.attrs["href"]
    for target in body.select("[id]"):
        target.attrs["id"] = f"c{number}-{target.attr('id')}"
    body.tag = "div"
    return body.html
