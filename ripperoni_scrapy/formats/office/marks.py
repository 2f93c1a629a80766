"""Carry what anydoc's model has no place for through its text, as characters for private use."""

import re
from html import escape

OPEN_SUP, OPEN_SUB, CLOSE_SUP, CLOSE_SUB = "\uf8f0\uf8f1\uf8f2\uf8f3"
SHEET_END = "\U0010fff0"
_COMMENT, _OPEN_LINK, _CLOSE_LINK, _NUMBER_END = "\U0010fff1\U0010fff2\U0010fff3\U0010fff4"
_TAGS = {OPEN_SUP: "<sup>", OPEN_SUB: "<sub>", CLOSE_SUP: "</sup>", CLOSE_SUB: "</sub>", _CLOSE_LINK: "</a>"}
_MARK = re.compile(f"([{_COMMENT}{_OPEN_LINK}])(\\d{{1,9}}){_NUMBER_END}|[{''.join(_TAGS)}]")


class Marks:
    def __init__(self) -> None:
        self._comments: list[str] = []
        self._links: list[str] = []
        self.margins: list[str] = []
        """These lines stand in the headers and the footers of the pages."""

    def comment(self, author: str, text: str) -> str:
        """Return the mark that makes a reviewer's comment a footnote at its place."""
        self._comments.append(f"Comment by {author}: {text}" if author else f"Comment: {text}")
        return f"{_COMMENT}{len(self._comments)}{_NUMBER_END}"

    def link(self, url: str, label: str) -> str:
        self._links.append(url)
        return f"{_OPEN_LINK}{len(self._links)}{_NUMBER_END}{label}{_CLOSE_LINK}"

    def as_tags(self, html: str) -> str:
        cited: set[int] = set()

        def tag(mark: re.Match[str]) -> str:
            number = int(mark[2] or 0)
            if mark[1] == _COMMENT and 0 < number <= len(self._comments):
                cited.add(number)
                return _citation(number)
            if mark[1] == _OPEN_LINK and 0 < number <= len(self._links):
                return f'<a href="{escape(self._links[number - 1])}">'
            return _TAGS.get(mark[0], "")

        html = html if html.isascii() else _MARK.sub(tag, html)
        html += "".join(f"<p>{escape(line)}</p>" for line in dict.fromkeys(self.margins))
        for number, comment in enumerate(self._comments, 1):
            tag_of_note = f'div id="footnote-c{number}"' if number in cited else "div"
            html += f"<{tag_of_note}><p>{escape(comment)}</p></div>"
        return html


def _citation(number: int) -> str:
    return f'<sup><a href="#footnote-c{number}">{number}</a></sup>'
