"""Mark superscripts and subscripts in the text that anydoc gets. It knows neither, and would read 10⁶ as 106."""

import re
import zipfile
from io import BytesIO

_OPEN_SUP, _OPEN_SUB, _CLOSE_SUP, _CLOSE_SUB = "\U0010fff0\U0010fff1\U0010fff2\U0010fff3"
_TAGS = str.maketrans({_OPEN_SUP: "<sup>", _OPEN_SUB: "<sub>", _CLOSE_SUP: "</sup>", _CLOSE_SUB: "</sub>"})

_TEXT_PART = re.compile(r"(?:word/(?:document|\w+notes)|ppt/slides/\w+|xl/sharedStrings|content)\.xml")
_OPEN_XML_RUN = re.compile(
    r"""(?:vertAlign\ (?:w:)?val="(?P<position>su(?:per|b))script"|\ baseline="(?P<shift>-?[1-9]))
        (?:(?!</(?:\w:)?[rp]>|</w:pPr>).){0,600}?<(?:\w:)?t(?:\ [^<>]*)?>(?P<text>[^<]+)""",
    re.VERBOSE | re.DOTALL,
)
_OPEN_DOCUMENT_STYLE = re.compile(
    r'style:name="([^"]+)"(?:(?!style:name=)[^<>])*+>\s*'
    r'<style:text-properties[^<>]*text-position="(su[pb]|-?[1-9])'
)
_OPEN_DOCUMENT_SPAN = re.compile(r'<text:span text:style-name="(?P<style>[^"]+)">(?P<text>[^<]+)')


def with_marks(package: zipfile.ZipFile) -> bytes | None:
    """Return a copy of the package with its superscripts and subscripts marked, or None if it has none."""
    marked = {}
    for name in filter(_TEXT_PART.fullmatch, package.namelist()):
        xml = package.read(name).decode(errors="replace")
        changed = _mark_spans(xml) if name == "content.xml" else _OPEN_XML_RUN.sub(_mark_run, xml)
        if changed != xml:
            marked[name] = changed.encode()
    if not marked:
        return None
    copy = BytesIO()
    with zipfile.ZipFile(copy, "w") as writer:
        for name in dict.fromkeys(package.namelist()):
            writer.writestr(name, marked.get(name) or package.read(name))
    return copy.getvalue()


def marks_as_tags(html: str) -> str:
    return html.translate(_TAGS) if _OPEN_SUP in html or _OPEN_SUB in html else html


def _mark_run(run: re.Match[str]) -> str:
    return _marked(run, run["position"] or run["shift"])


def _mark_spans(xml: str) -> str:
    positions = dict(_OPEN_DOCUMENT_STYLE.findall(xml))

    def mark(span: re.Match[str]) -> str:
        return _marked(span, positions[span["style"]]) if span["style"] in positions else span[0]

    return _OPEN_DOCUMENT_SPAN.sub(mark, xml) if positions else xml


def _marked(match: re.Match[str], position: str) -> str:
    text = match["text"]
    tags = match[0].removesuffix(text)
    if position.startswith(("sub", "-")):
        return f"{tags}{_OPEN_SUB}{text}{_CLOSE_SUB}"
    return f"{tags}{_OPEN_SUP}{text}{_CLOSE_SUP}"
