"""Links to notes on the same page become GFM footnotes."""

import re
from itertools import takewhile
from urllib.parse import unquote

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import child_elements, inline_neighbour, parent_of
from ripperoni_scrapy.html.markdown.marks import NOTE, verbatim
from ripperoni_scrapy.html.markdown.tree import Tree

_REFERENCES = (
    "sup > a[href*='#'], a[href*='#']:is([role=doc-noteref], [data-footnote-ref], [rel=footnote], [class*=footnote],"
    " [href^='#_ftn'], [href^='#_edn'], :has(> sup), [role=doc-noteref] > *, [class^=footnote-ref] > *)"
)
# A link with no such sign is a reference if its target links back to it, or repeats its number.
_ANCHORED = "a[href^='#']:is([id], [name], span[id] > *, [href^='#f'], [href^='#note'])"
_NUMBER = re.compile(r"\s*[\[(]?(?:\d{1,3}|[*†‡§]{1,3})[\])]?\s*")
_RETURN_SIGNS = "^↑↩⤴⏎\ufe0e\ufe0f \n"
_LABEL = re.compile(r"\s*+[\[(]?\s*+((?:[a-z]+ )?[\w*†‡§-]{1,20}(?::\d+)?)\s*+[\])]?\s*+", re.IGNORECASE)
_NOTE_NAME = re.compile(r"fn|ftn|edn|note|cit|ref", re.IGNORECASE)
_BACKLINKS = (
    "[role=doc-backlink], [data-footnote-backref], [class*=backref], [class*=backlink], .reversefootnote,"
    " .footnote-back, :scope > span.label, td.label"
)


def find_notes(tree: Tree) -> list[tuple[Element, Element]]:
    """Return each footnote reference with the note that it points to."""
    page = (tree.url or "").partition("#")[0]
    wanted = []
    for link in tree.select_by_tag(f"{_REFERENCES}, {_ANCHORED}"):
        address, _, fragment = (link.attr("href") or "").partition("#")
        if not (fragment and page.endswith(address) and _LABEL.fullmatch(link.text)):
            continue
        if _NUMBER.fullmatch(link.text) or link.matches(_REFERENCES):
            wanted.append((link, unquote(fragment)))
    if not wanted:
        return []
    targets = {
        element.attr("id") or element.attr("name"): element for element in reversed(tree.select("[id], a[name]"))
    }
    pairs = [(link, _note_at(targets.get(name), name, link)) for link, name in wanted]
    notes = {note for _, note in pairs if note}
    return [(link, note) for link, note in pairs if note and not _is_backlink(link, note, notes)]


def _is_backlink(link: Element, target: Element, notes: set[Element]) -> bool:
    """Return whether a link only looks like a reference, as a note's link back to its reference does.

    Such a link lies inside its own target, or is the first thing in a note.
    """
    if target in link.ancestors:
        return True
    return _opens_block(link) and not notes.isdisjoint(link.ancestors)


def _note_at(target: Element | None, name: str, link: Element) -> Element | None:
    """Return the note that `link` refers to, if `target`, the element with the id `name`, is one or opens one."""
    if target is None:
        return None
    repeats_number = target.tag == "a" and target.text.strip() == link.text.strip()
    if target.tag in ("a", "sup", "span"):
        if not _opens_block(target):
            return None
        target = target.closest("p, li, div")
    elif target.tag not in ("li", "p", "div", "aside", "table"):
        return None
    if target is None:
        return None
    described = f"{name} {target.attr('class')} {target.attr('role')}"
    if _NOTE_NAME.search(described) and link.matches(_REFERENCES):
        return target
    if not _NUMBER.fullmatch(link.text) or _opens_block(link):
        return None
    if repeats_number and len(target.select("a[name], a[id]")) == 1:
        return target
    names = _names_of(link)
    return target if any(_fragment_of(back) in names for back in target.select("a[href^='#']")) else None


def _names_of(link: Element) -> set[str | None]:
    """Return the ids by which a note may link back to this reference."""
    wrappers = takewhile(lambda node: type(node) is Element and node.tag in ("sup", "span"), link.ancestors)
    return {link.attr("id"), link.attr("name"), *(node.attr("id") for node in wrappers if type(node) is Element)}


def _fragment_of(link: Element) -> str:
    return unquote((link.attr("href") or "")[1:])


def _opens_block(element: Element) -> bool:
    before = inline_neighbour(element, skip_space=True)
    return before is None or before.text.strip() == "["


def normalize(tree: Tree) -> None:
    labels: dict[Element, str] = {}
    taken: set[str] = set()
    reference_ids: set[str | None] = set()
    for link, note in find_notes(tree):
        if note not in labels:
            labels[note] = _new_label(link, len(labels) + 1, taken)
            taken.add(labels[note])
        reference_ids |= _names_of(link)
        _replace_reference(link, labels[note])
    if not labels:
        return
    for separator in tree.select("hr[class*=footnote], [class*=footnote] > hr"):
        separator.extract()
    for note, label in labels.items():
        _define(note, label, reference_ids, tree)


def _new_label(link: Element, number: int, taken: set[str]) -> str:
    """Return a label made of the link's text, with the note's `number` where that text is missing or taken."""
    label = "-".join(re.findall(r"[^\W_]+", link.text)).lower() or str(number)
    return f"{label}-{number}" if label in taken else label


def _replace_reference(link: Element, label: str) -> None:
    """Replace the link with a GFM reference. A <sup> around it goes too, if it adds nothing but brackets."""
    parent = parent_of(link)
    outer = parent if parent and parent.tag == "sup" else link
    reference = verbatim(f"[^{label}]")
    if outer.text.strip("[]() ") == link.text.strip("[]() ") and outer.parent is not None:
        outer.replace_with(reference)
    else:
        link.replace_with(reference)
        outer.tag = "span"


def _define(note: Element, label: str, reference_ids: set[str | None], tree: Tree) -> None:
    """Strip a note of its backlinks and its number, and enclose it in the marks of a footnote definition."""
    note.remove(_BACKLINKS)
    for link in note.select("a[href^='#']"):
        is_return_sign = link.text.strip() and not link.text.strip(_RETURN_SIGNS)
        if is_return_sign or _fragment_of(link) in reference_ids:
            link.extract()
    _remove_typed_number(note, label)
    holder = parent_of(note)
    if note.tag == "table":
        note.strip_tags("tbody, tr, td")
    elif note.tag == "li" and holder and holder.tag in ("ol", "ul"):
        holder.tag = "div"
        for item in child_elements(holder):
            item.tag = "div"
    note.tag = "div"
    note.attrs.clear()
    if holder and holder.closest("li, blockquote, td, th, dd, [data-note], [class*=admonition]"):
        tree.root.append(note)  # a definition has to start its line
    note.attrs["data-note"] = label
    note.insert(0, Element("p", None, [Text(f"{NOTE}{label}{NOTE}")]))
    note.append(Element("p", None, [Text(NOTE * 2)]))


def _remove_typed_number(note: Element, label: str) -> None:
    """Remove the "1." or "[1]" that opens a note written by hand, or what is left of it without its link."""
    number = re.escape(label)
    typed = re.match(rf"\s*(?:\[\]|\[{number}\]|(?:{number})?[.):](?=\s))", note.text)
    marker = note.select_one("sup, a")
    if not typed and marker and marker.text.strip() == label:
        typed = re.match(rf"\s*{number}", note.text)
    if not typed:
        return
    remaining = typed.end()
    for node in note.descendants:
        if remaining <= 0:
            break
        if type(node) is Text:
            text = node.data
            node.data = text[remaining:]
            remaining -= len(text)
