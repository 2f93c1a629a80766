"""Turn the DOM into plain data, and that into XML."""

import re
from html import escape
from typing import Any

from turbohtml import DocumentFragment, Element, Node, Text

from ripperoni_scrapy.html.positions import Locator

type DeepNode = dict[str, Any]

MAX_DEPTH = 200
"""Deeper elements become siblings, as a browser makes them at 512. JSON and XML readers give up not far beyond."""
POSITIONS_NAMESPACE = "urn:ripperoni:source"

_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9_.-]|^[0-9.-]|^[xX](?=[mM][lL])|_(?=x[0-9A-F]{4})")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_deep_json(element: Element, locator: Locator, depth: int = 1) -> DeepNode:
    node = _located(element.tag, element, locator)
    attributes = node["attrs"] = {}
    for name, value in element.attrs.copy().items():
        if isinstance(value, list):
            attributes[name] = " ".join(value)
        else:
            attributes[name] = value or ""
    children = _children_of(element)
    if children and all(type(child) is Text for child in children):
        node["text"] = "".join(child.text for child in children)
        return node
    if depth >= MAX_DEPTH:
        node["children"] = []
        return node
    if depth == MAX_DEPTH - 1:
        children = _flattened(children)
    converted = node["children"] = []
    for child in children:
        if type(child) is Element:
            converted.append(to_deep_json(child, locator, depth + 1))
        else:
            converted.append(_located("#text", child, locator) | {"text": child.text})
    return node


def _located(kind: str, node: Node, locator: Locator) -> DeepNode:
    span = locator.span(node)
    if span is None:
        return {"type": kind, "line": None, "end_line": None}
    return {"type": kind, "line": span.line, "end_line": span.end_line}


def _children_of(element: Node) -> list[Node]:
    if len(element) == 1 and type(element[0]) is DocumentFragment:  # a template's content
        element = element[0]
    return [child for child in element if type(child) is Element or type(child) is Text]


def _flattened(nodes: list[Node]) -> list[Node]:
    flat: list[Node] = []
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        flat.append(node)
        children = _children_of(node)
        if any(type(child) is Element for child in children):
            pending += reversed(children)
    return flat


def to_deep_xml(root: DeepNode) -> str:
    parts: list[str] = []
    _write_xml(root, parts, f' xmlns:source="{POSITIONS_NAMESPACE}"')
    return _NOT_IN_XML.sub("\ufffd", "".join(parts))


def _write_xml(node: DeepNode, parts: list[str], declaration: str = "") -> None:
    if node["type"] == "#text":
        parts.append(escape(node["text"], quote=False))
        return
    name = _xml_name(node["type"])
    parts.append(f"<{name}{declaration}")
    if node["line"] is not None:
        parts.append(f' source:line="{node["line"]}" source:end-line="{node["end_line"]}"')
    parts += (f' {_xml_name(key)}="{escape(value)}"' for key, value in node["attrs"].items())
    parts.append(">" + escape(node.get("text", ""), quote=False))
    for child in node.get("children", ()):
        _write_xml(child, parts)
    parts.append(f"</{name}>")


def _xml_name(name: str) -> str:
    """Spell what XML forbids as `_xHHHH_`, the convention of SQL/XML, so that distinct names stay distinct."""
    return _NOT_IN_NAME.sub(lambda match: f"_x{ord(match[0]):04X}_", name)
