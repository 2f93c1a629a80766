"""Respell what anydoc would lose or misread in a Word file as plain runs of text."""

import re
from copy import copy

from ripperoni_scrapy.formats.office.marks import Marks
from ripperoni_scrapy.formats.office.parts import Element, Parts, attribute, like, replace, text_of
from ripperoni_scrapy.formats.symbol_fonts import is_symbol_font, symbol_text

_SIGNS = (b":sym ", b":noBreakHyphen", b":ruby>", b":sdt>", b":ffData", b":vanish", b":dstrike", b":commentReference")
_SYMBOL_FONTS = (b'="Symbol', b'="Wingdings', b'="Webdings')
_OFF = ("0", "false", "off")
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"
_MOST_BASES = 20


def mend(parts: Parts, marks: Marks) -> None:
    names = parts.named(r"word/(?:document\d?|footnotes|endnotes)\.xml")
    if not names:
        return
    styles = _styles_that_matter(parts)
    levels = {name: level for name in styles if (level := _numbering_of(name, styles)) is not None}
    hidden = {name for name, style in styles.items() if _is_on(style.find("{*}rPr/{*}vanish"))}
    comments = {attribute(comment, "id"): comment for comment in parts.parse("word/comments.xml").iter("{*}comment")}
    for name in names:
        xml = parts.read(name)
        if any(sign in xml for sign in _SIGNS + _SYMBOL_FONTS) or any(
            f'"{style}"'.encode() in xml for style in (*levels, *hidden)
        ):
            root = parts.parse(name)
            _mend_runs(root, hidden)
            _mend_structure(root, levels)
            _cite_comments(root, comments, marks)
            parts.write(name, root)
    for name in parts.named(r"word/(?:header|footer)\d*\.xml"):
        root = parts.parse(name)
        _mend_runs(root, hidden)
        lines = map(text_of, root.iter("{*}p"))
        marks.margins += [line for line in lines if re.sub(r"(?i)\bpage\b|\bof\b|\b\d{1,3}\b|\W", "", line)]


def _styles_that_matter(parts: Parts) -> dict[str, Element]:
    """A file may have hundreds of styles, and seldom one that hides text or is numbered."""
    xml = parts.read("word/styles.xml")
    if b":ilvl" not in xml and b":vanish" not in xml:
        return {}
    properties = parts.parse("word/styles.xml").iter("{*}numPr", "{*}vanish")
    return {attribute(style, "styleId"): style for each in properties for style in each.iterancestors("{*}style")}


def _mend_runs(root: Element, hidden_styles: set[str]) -> None:
    for run in list(root.iter("{*}r")):
        properties = run.find("{*}rPr")
        if properties is None:
            continue
        switch = properties.find("{*}vanish")
        is_hidden_by_style = switch is None and attribute(properties.find("{*}rStyle"), "val") in hidden_styles
        if _is_on(switch) or is_hidden_by_style:
            for text in run.findall("{*}t"):  # the run may also open or close a field
                replace(text)
        font = attribute(properties.find("{*}rFonts"), "ascii")
        if is_symbol_font(font):
            for text in run.findall("{*}t"):
                text.text = symbol_text(text.text or "", font)
        for double in properties.findall("{*}dstrike"):
            if _is_on(double):
                replace(double, like(double, "strike"))
    for symbol in list(root.iter("{*}sym")):
        code = attribute(symbol, "char")
        character = chr(int(code, 16)) if re.fullmatch(r"[0-9A-Fa-f]{2,4}", code) else "\ufffd"
        replace(symbol, _text(symbol, symbol_text(character, attribute(symbol, "font"))))
    for hyphen in list(root.iter("{*}noBreakHyphen")):
        replace(hyphen, _text(hyphen, "-"))
    for ruby in list(root.iter("{*}ruby")):
        base, reading = ("".join(map(text_of, ruby.findall(f"{{*}}{part}"))) for part in ("rubyBase", "rt"))
        replace(ruby, _text(ruby, f"{base}({reading})" if reading else base))
    for field in list(root.iter("{*}ffData")):
        _show_value(field)


def _show_value(field: Element) -> None:
    """Write the state of a check box, or the chosen entry of a list, before its field."""
    run = next(field.iterancestors("{*}r"), None)
    box, choices = field.find("{*}checkBox"), field.find("{*}ddList")
    if box is not None:
        state = box.find("{*}checked")
        value = "☒" if _is_on(box.find("{*}default") if state is None else state) else "☐"
    elif choices is not None:
        entries = {str(place): attribute(entry, "val") for place, entry in enumerate(choices.findall("{*}listEntry"))}
        chosen = attribute(choices.find("{*}result"), "val") or attribute(choices.find("{*}default"), "val")
        value = entries.get(chosen or "0", "")
    else:
        return
    if run is not None:
        shown = like(run, "r")
        shown.append(_text(run, value))
        run.addprevious(shown)


def _mend_structure(root: Element, levels: dict[str, Element]) -> None:
    for control in reversed(list(root.iter("{*}sdt"))):
        content = control.find("{*}sdtContent")
        if content is not None and (content.find("{*}tr") is not None or content.find("{*}tc") is not None):
            replace(control, *content)
    # anydoc takes a numbered style for the first level, unless the numbering names the style in its turn.
    for style in root.iter("{*}pStyle"):
        numbering, properties = levels.get(attribute(style, "val")), style.getparent()
        if numbering is not None and properties is not None and properties.find("{*}numPr") is None:
            style.addnext(copy(numbering))


def _numbering_of(name: str, styles: dict[str, Element]) -> Element | None:
    """Return the numbering of a style that is below the first level. Its list may be that of a style it is based on."""
    numbering = styles[name].find("{*}pPr/{*}numPr")
    if numbering is None or attribute(numbering.find("{*}ilvl"), "val") in ("", "0"):
        return None
    style = styles[name]
    for _ in range(_MOST_BASES):
        if numbering.find("{*}numId") is not None:
            return numbering
        style = styles.get(attribute(style.find("{*}basedOn"), "val"), style)
        numbering.extend(copy(inherited) for inherited in style.findall("{*}pPr/{*}numPr/{*}numId"))
    return None


def _cite_comments(root: Element, comments: dict[str, Element], marks: Marks) -> None:
    for reference in list(root.iter("{*}commentReference")):
        comment = comments.get(attribute(reference, "id"))
        if comment is not None:
            replace(reference, _text(reference, marks.comment(attribute(comment, "author"), text_of(comment))))


def _text(beside: Element, text: str) -> Element:
    element = like(beside, "t")
    element.text = text
    element.set(_PRESERVE, "preserve")
    return element


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF
