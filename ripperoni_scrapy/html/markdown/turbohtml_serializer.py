"""The default serializer is turbohtml's, with its needless escapes taken back."""

import re

from turbohtml import Element, Markdown, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR
from ripperoni_scrapy.html.markdown.marks import EMPHASIS, MASKS

_STYLE = Markdown(links=Markdown.Links(autolink=False), tables=Markdown.Tables(cell_blocks="text"))
_MEANINGLESS = f":not(div,a,p,li,code,img,ul,td,tr,th,br,pre,{HEADING_SELECTOR},ol,table,blockquote,hr,q)"
_NEEDLESS_ESCAPES = (
    (re.compile(r"\\_(?<=[^\W_]\\_)(?=[^\W_])"), "_"),  # snake_case
    (re.compile(r"\\\*(?<=\w \\\*)(?= \w)"), "*"),  # 2 * 3
    (re.compile(r"\\~(?<=\w \\~)(?= \w)"), "~"),
    # Brackets as in items[0] need no escape where they cannot be a link, a footnote, an alert or a task box.
    (re.compile(r"\\\[(?<![\\\]!]\\\[)(?![ xX]\\\])([\w ,.'\"-]*)\\\](?![(:\[\ufdd0-\ufdef]|\\\[)"), r"[\1]"),
)
# A colon or a bar that starts a line needs its escape only if the line could be a table's row of dashes.
_NEEDLESS_LINE_ESCAPE = re.compile(r"^([-*>\d. ]*+)\\([:|])(?![:|\\ ]*+-[-:|\\ ]*+$)", re.MULTILINE)
# turbohtml keeps a no-break space at the edge of a line as a character reference.
_REFERENCE = r"&#(?<!\\&#)([0-9]+);"
_REFERENCE_ON_NEW_LINE = re.compile(r"\n[ >]*&#")
_SPACER_PARAGRAPH = re.compile(rf"^[ >]*{_REFERENCE}(?:{_REFERENCE}|[^\S\n])*(?:\n[ >]*(?:\n|\Z)|\Z)", re.MULTILINE)


def serialize(root: Element) -> str:
    # turbohtml writes HTML for emphasis that is hard to spell, so it gets marks in place of the elements.
    for element in list(root.iter_elements(EMPHASIS)):
        opener, closer = EMPHASIS[element.tag]
        element.insert(0, Text(opener))
        element.append(Text(closer))
    root.strip_tags(_MEANINGLESS)  # around nothing but a space, these would leave blank lines
    for code in root.select("code"):
        text = code.text
        if "\\" in text or "&#" in text:
            code.text = text.replace("\\", MASKS["\\"]).replace("&", MASKS["&"])
    markdown = root.to_markdown(_STYLE)
    for pattern, replacement in _NEEDLESS_ESCAPES:
        markdown = pattern.sub(replacement, markdown)
    if "\\:" in markdown or "\\|" in markdown:
        markdown = _NEEDLESS_LINE_ESCAPE.sub(r"\1\2", markdown)
    if "&#" in markdown:
        if _REFERENCE_ON_NEW_LINE.search(f"\n{markdown}"):
            markdown = _SPACER_PARAGRAPH.sub("", markdown)
        markdown = re.sub(_REFERENCE, lambda match: chr(int(match[1])), markdown)
    return markdown
