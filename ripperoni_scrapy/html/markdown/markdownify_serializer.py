"""This serializer runs markdownify, or a user's subclass of it, on the normalized tree."""

import re
from collections.abc import Callable
from typing import Any

import markdownify
from bs4 import Tag
from turbohtml import Element

from ripperoni_scrapy.html.elements import BLOCKS, parent_of
from ripperoni_scrapy.html.markdown.marks import EMPHASIS, MASKS

_SPECIAL = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|<(?!\s)|&(?=#?\w*(?:;|$))|!$")
_BLOCK_START = re.compile(r"^\s*+(?:(?=[#>]|[-+](?:\s|$)|[-=][-=:| ]*$)|\d*(?=[.)](?:\s|$)))")
_MAX_DEPTH = 60  # markdownify recurses
_SHORTEST_FENCE = 3
_MEANINGFUL = frozenset(("a", "code", "pre", "li", "ul", "ol", "table", "tr", "td", "th", *EMPHASIS))


class _Converter(markdownify.MarkdownConverter):
    """This converter makes markdownify write what the default serializer writes."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = _SPECIAL.sub(r"\\\g<0>", text.replace("\n", " "))
        if "_inline" in parent_tags:
            return re.sub(r"#(?=\s*$)", r"\\#", text)
        return _BLOCK_START.sub(r"\g<0>\\", text, count=1)

    def convert_strong(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        opener, closer = EMPHASIS[el.name]
        return opener + text + closer

    convert_em = convert_del = convert_strong

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        spelled: str = super().convert_code(el, text, parent_tags)  # type: ignore[misc]
        return spelled.replace("\\", MASKS["\\"])  # in code it escapes nothing

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n" if text.strip() else "\n\n"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"![{self.escape(str(el['alt']), {'_inline'})}]({el['src']})"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        longest_run = max(map(len, re.findall("`+", text)), default=0)
        fence = "`" * max(_SHORTEST_FENCE, longest_run + 1)
        language = ""
        if el.code:
            language = "".join(el.code.get_attribute_list("class")).removeprefix("language-")
        return f"\n\n{fence}{language}\n{text}\n{fence}\n\n"

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " + text.replace("|", "\\|").strip().replace("\n", " ") + " |"

    convert_th = convert_td


def serializer_for(subclass: type[Any]) -> Callable[[Element], str]:
    """Return a serializer in which the subclass's own `convert_<tag>` methods win over ours."""
    bases = (_Converter,) if subclass is markdownify.MarkdownConverter else (subclass, _Converter)
    converter = type(subclass.__name__, bases, {})(heading_style=markdownify.ATX, bullets="-", autolinks=False)

    def serialize(root: Element) -> str:
        _limit_depth(root)
        return str(converter.convert(root.inner_html))

    return serialize


def _limit_depth(root: Element) -> None:
    """Unwrap the elements that lie too deep for markdownify, unless they mean something in Markdown."""
    depths: dict[Element | None, int] = {root: 0}
    for element in list(root.iter_elements()):
        depth = depths[parent_of(element)] + 1
        if depth > _MAX_DEPTH and len(element) and element.tag not in _MEANINGFUL and element.tag[:1] != "h":
            if element.tag in BLOCKS:
                element.insert_before(Element("div"))
                element.insert_after(Element("div"))
            element.unwrap()
        else:
            depths[element] = depth
