"""Read the parts of an office package, and make a copy of it with some of them changed."""

import posixpath
import re
from collections.abc import Mapping
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree

type Element = etree._Element


class Relation(NamedTuple):
    kind: str
    target: str
    """This is the name of another part, or an address outside the file."""


class Parts:
    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._names = dict.fromkeys(package.namelist())
        self._unpacked: dict[str, bytes] = {}
        self._changed: dict[str, bytes] = {}

    def named(self, pattern: str) -> list[str]:
        return list(filter(re.compile(pattern).fullmatch, self._names))

    def read(self, name: str) -> bytes:
        """Return the part as it now is. One that is absent is empty."""
        if name in self._changed:
            return self._changed[name]
        if name not in self._unpacked:
            self._unpacked[name] = self._package.read(name) if name in self._names else b""
        return self._unpacked[name]

    def parse(self, name: str) -> Element:
        return etree.fromstring(
            self.read(name) or b"<absent/>", etree.XMLParser(resolve_entities=False, huge_tree=True)
        )

    def write(self, name: str, content: bytes | Element) -> None:
        self._changed[name] = content if isinstance(content, bytes) else etree.tostring(content, encoding="UTF-8")

    def relations(self, name: str) -> dict[str, Relation]:
        folder, file = posixpath.split(name)
        relations = {}
        for entry in self.parse(f"{folder}/_rels/{file}.rels").iter("{*}Relationship"):
            target = entry.get("Target") or ""
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            relations[entry.get("Id") or ""] = Relation((entry.get("Type") or "").rpartition("/")[2], target)
        return relations

    def related(self, name: str, kind: str) -> list[str]:
        return [relation.target for relation in self.relations(name).values() if relation.kind == kind]

    def packed(self, replaced: Mapping[str, bytes] = frozendict()) -> bytes | None:
        """Return the package with its changes, or None if it has none."""
        if not self._changed and not replaced:
            return None
        copy = BytesIO()
        with ZipFile(copy, "w") as writer:
            for name in self._names:
                writer.writestr(name, replaced.get(name) or self.read(name))
        return copy.getvalue()


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute in whichever namespace, as the strict and the transitional standard differ in that."""
    values = () if element is None else element.attrib.items()
    return next((str(value) for key, value in values if str(key).rpartition("}")[2] == name), "")


def text_of(element: Element) -> str:
    """Return the text of the element's paragraphs, as one line."""
    paragraphs = list(element.iter("{*}p")) or [element]
    texts = ("".join(text.text or "" for text in paragraph.iter("{*}t")) for paragraph in paragraphs)
    return " ".join(" ".join(texts).split())


def like(element: Element, tag: str) -> Element:
    """Return a new element in the same namespace."""
    return element.makeelement(f"{{{etree.QName(element).namespace}}}{tag}")


def replace(element: Element, *others: Element) -> None:
    parent = element.getparent()
    if parent is not None:
        for other in others:
            element.addprevious(other)
        parent.remove(element)
