"""Mark superscripts and subscripts in the text that anydoc gets. It knows neither, and would read 10⁶ as 106."""

import re
from collections.abc import Callable

from ripperoni_scrapy.formats.office.marks import CLOSE_SUB, CLOSE_SUP, OPEN_SUB, OPEN_SUP
from ripperoni_scrapy.formats.office.parts import Parts

_TEXT_PART = r"(?:word/(?:document|\w+notes)|ppt/slides/\w+|xl/sharedStrings|content)\.xml"
_OPEN_XML_RUN = re.compile(
    r"""(?:vertAlign\ (?:w:)?val="(?P<position>su(?:per|b))script"|(?:\ baseline|w:position\ w:val)="(?P<shift>-?[1-9]))
        (?:(?!</(?:\w:)?[rp]>|</w:pPr>).){0,600}?<(?:\w:)?t(?:\ [^<>]*)?>(?P<text>[^<]+)""",
    re.VERBOSE | re.DOTALL,
)
_OPEN_DOCUMENT_STYLE = re.compile(
    r'style:name="([^"]+)"(?:(?!style:name=)[^<>])*+>\s*'
    r'<style:text-properties[^<>]*text-position="(su[pb]|-?[1-9])'
)
_OPEN_DOCUMENT_SPAN = re.compile(r'<text:span text:style-name="(?P<style>[^"]+)">(?P<text>[^<]+)')
_LONGEST_POWER = 4
"""A longer text that is only moved up or down has been aligned with something."""
_RTF_TOKEN = re.compile(rb"\\(?!u-?\d)([a-z]{1,32})(-?\d{1,10})? ?|\\[^'u]|[{}]", re.DOTALL)
_RTF_POSITIONS = {
    b"super": OPEN_SUP,
    b"up": OPEN_SUP,
    b"sub": OPEN_SUB,
    b"dn": OPEN_SUB,
    b"nosupersub": "",
    b"plain": "",
}
_RTF_DEFINITIONS = (b"stylesheet", b"listtable", b"fonttbl", b"pict")
_CLOSING = {OPEN_SUP: CLOSE_SUP, OPEN_SUB: CLOSE_SUB}
# These are instructions in a DOC's runs, each with an operand of one byte.
_DOC_RAISED, _DOC_STRUCK = b"\x48\x2a\x01", b"\x37\x08\x01"
_DOC_MOVED_UP = re.compile(rb"\x45\x48[\x04-\x18]\x00")
_RAISED_TEXT_IS_LOST = '<div class="admonition note">Raised text is set on the line here, so 10⁶ may read as 106.</div>'


def mend_package(parts: Parts) -> None:
    for name in parts.named(_TEXT_PART):
        if not any(sign in parts.read(name) for sign in (b"vertAlign", b"baseline=", b"position")):
            continue
        xml = parts.read(name).decode(errors="replace")
        changed = _mark_spans(xml) if name == "content.xml" else _OPEN_XML_RUN.sub(_mark_run, xml)
        if changed != xml:
            parts.write(name, changed.encode())


def mend_rtf(body: bytes) -> bytes:
    """Put marks around each stretch of text that is raised or lowered. A group ends what was begun in it."""
    if not re.search(rb"\\(?:super|sub|up[1-9]|dn[1-9])", body):
        return body
    pieces: list[bytes] = []
    groups = [("", False)]  # each with its position, and whether it holds only definitions
    end = 0
    for token in _RTF_TOKEN.finditer(body):
        position, is_definition = groups[-1]
        text = body[end : token.start()]
        if position and text.strip() and not is_definition:
            text = _in_rtf(position) + text + _in_rtf(_CLOSING[position])
        pieces += text, token[0]
        end = token.end()
        if token[0] == b"{":
            groups.append(groups[-1])
        elif token[0] == b"}" and len(groups) > 1:
            groups.pop()
        elif token[1] in _RTF_POSITIONS:
            groups[-1] = "" if token[2] == b"0" else _RTF_POSITIONS[token[1]], is_definition
        elif token[1] in _RTF_DEFINITIONS:
            groups[-1] = position, True
    return b"".join(pieces) + body[end:]


def _in_rtf(mark: str) -> bytes:
    return b"{\\uc0\\u%d }" % (ord(mark) - 0x10000)


def read_doc(body: bytes, as_html: Callable[[bytes], str]) -> str:
    """Have raised text read as struck text, which anydoc does know. Where that cannot work, say what is lost."""
    html = as_html(body)
    if _DOC_MOVED_UP.search(body) or (_DOC_RAISED in body and "<del>" in html):
        return _RAISED_TEXT_IS_LOST + html
    if _DOC_RAISED not in body:
        return html
    return as_html(body.replace(_DOC_RAISED, _DOC_STRUCK)).replace("<del>", "<sup>").replace("</del>", "</sup>")


def _mark_run(run: re.Match[str]) -> str:
    is_nudged = run[0].startswith("w:position") and len(run["text"]) > _LONGEST_POWER
    return run[0] if is_nudged else _marked(run, run["position"] or run["shift"])


def _mark_spans(xml: str) -> str:
    positions = dict(_OPEN_DOCUMENT_STYLE.findall(xml))

    def mark(span: re.Match[str]) -> str:
        return _marked(span, positions[span["style"]]) if span["style"] in positions else span[0]

    return _OPEN_DOCUMENT_SPAN.sub(mark, xml) if positions else xml


def _marked(match: re.Match[str], position: str) -> str:
    text = match["text"]
    tags = match[0].removesuffix(text)
    if position.startswith(("sub", "-")):
        return f"{tags}{OPEN_SUB}{text}{CLOSE_SUB}"
    return f"{tags}{OPEN_SUP}{text}{CLOSE_SUP}"
