"""Put a ruled table that stands beside another below it, so that their rows are not read as one."""

from collections import Counter, defaultdict
from itertools import pairwise

from ripperoni_scrapy.formats.pdf.layout import Line, Page, Rule

MIN_GUTTER = 14
MIN_RULES = 3
MAX_CAPTION_DISTANCE = 36
SPACE_BETWEEN = 60


def stack_neighbours(page: Page) -> None:
    gutter = _gutter_of(page.rules)
    if gutter is None:
        return
    x, top, bottom = gutter
    top -= MAX_CAPTION_DISTANCE
    across = [line.baseline for line in page.lines for cell in line.cells() if cell.left < x < cell.right]
    top = max([top, *(baseline + 1 for baseline in across if baseline < gutter[1])])
    if any(top < baseline < bottom for baseline in across):
        return
    shift = bottom - top + SPACE_BETWEEN
    before, left, right, after = [], [], [], []
    for line in page.lines:
        if line.baseline < top:
            before.append(line)
        elif line.baseline > bottom:
            after.append(Line(line.spans, line.baseline + shift))
        else:
            left += _line_of(line, x, is_left=True, shift=0)
            right += _line_of(line, x, is_left=False, shift=shift)
    page.lines = before + left + right + after
    moved = (rule.y > bottom or (rule.y > top and rule.left > x) for rule in page.rules)
    page.rules = [
        rule._replace(y=rule.y + shift) if moves else rule for rule, moves in zip(page.rules, moved, strict=True)
    ]
    page.is_rearranged = True


def _line_of(line: Line, x: float, *, is_left: bool, shift: float) -> list[Line]:
    spans = [span for span in line.spans if (span.left < x) == is_left]
    if spans:
        spans[0].after_gap = False
    return [Line(spans, line.baseline + shift)] if spans else []


def _gutter_of(rules: list[Rule]) -> tuple[float, float, float] | None:
    """Return where the rules of several rows all break off, with the top and the bottom of those rows."""
    by_height: defaultdict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        by_height[round(rule.y)].append(rule)
    gaps = [(round(x), y) for y, level in by_height.items() for x in _gaps_in(level)]
    common = Counter(x for x, _ in gaps).most_common(2)
    # The underlines of a form or of a table's figures break off in many places.
    if not common or common[0][1] < MIN_RULES or (len(common) > 1 and common[1][1] >= MIN_RULES):
        return None
    x = common[0][0]
    heights = [y for place, y in gaps if place == x]
    if any(rule.left < x < rule.left + rule.width and min(heights) <= rule.y <= max(heights) for rule in rules):
        return None
    return x, min(heights), max(heights)


def _gaps_in(level: list[Rule]) -> list[float]:
    gaps = []
    level.sort()
    reach = level[0].left + level[0].width
    for _, rule in pairwise(level):
        if rule.left - reach > MIN_GUTTER:
            gaps.append((rule.left + reach) / 2)
        reach = max(reach, rule.left + rule.width)
    return gaps
