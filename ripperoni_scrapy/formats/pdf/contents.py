"""Read the entries of tables of contents and indexes as list items, without their dot leaders."""

import re
from dataclasses import replace

from ripperoni_scrapy.formats.pdf.layout import Line, Page, Paragraph

LEADER = re.compile(r" ?(?:[.·…] ?){4,}+")
ENTRY_END = re.compile(r"(?:[.·…] ?){4}\s*[^\s.·…][^·…]{0,40}$")
PAGE_REFERENCE = re.compile(r"\d+|[ivxlc]+")
SHORT_LEADER = re.compile(r"(?: \.){2,3} (?=\d+$)")
ENDING_LENGTH = 60
MIN_LEADER_DOTS = 4


def claim_contents(page: Page) -> None:
    entries = {line for line in page.lines if _has_leader(line)}
    if not any(line.text[-1].isdigit() for line in entries) and len(entries) < 2:
        return
    right_edges = {round(line.right) for line in entries}
    for line in page.lines:
        # Chapters often have no leader, and nor has an entry that fills its line.
        ends_like_entry = round(line.right) in right_edges and _ends_in_page_reference(line)
        is_entry = line in entries or ends_like_entry
        if is_entry and line not in page.claimed:
            page.claim([line], Paragraph([_without_leader(line)], marker="•"))


def _has_leader(line: Line) -> bool:
    ending = line.text[-ENDING_LENGTH:]
    is_dotted = ending.count(".") >= MIN_LEADER_DOTS or not ending.isascii()
    return is_dotted and ENTRY_END.search(ending) is not None and not line.is_monospaced


def _ends_in_page_reference(line: Line) -> bool:
    if SHORT_LEADER.search(line.text):
        return True
    last = line.spans[-1]
    return last.after_gap and PAGE_REFERENCE.fullmatch(last.text) is not None


def _without_leader(line: Line) -> Line:
    spans = [replace(span, text=SHORT_LEADER.sub(" … ", LEADER.sub(" … ", span.text))) for span in line.spans]
    if not any("…" in span.text for span in spans):
        spans[-1].text = f"… {spans[-1].text}"
    return Line(spans, line.baseline)
