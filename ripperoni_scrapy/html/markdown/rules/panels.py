"""Every panel of a set of tabs or of a <details> stays, under its label."""

from turbohtml import Element, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, child_elements, parent_of, words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_PANELS = "[role=tabpanel], .tab-pane, .tabbed-block, .tabs-panel, .tab-panel, .vp-code-group > .blocks > *"
_LABELS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], .tabbed-labels > label, .tabs > label"
_LABEL_BARS = ("tabbed-labels", "nav-tabs", "nav-pills", "vp-code-group")
_ANCESTORS_SEARCHED = 3


def normalize(tree: Tree) -> None:
    if "tab" in tree.roles or not tree.class_names.isdisjoint(_LABEL_BARS):
        _pair_tabs(tree)
    for label in tree.with_class(("tabbed-set", "sd-tab-set", "tab-set"), template="{} > label"):
        label.replace_with(bold_line(words_of(label)))
    for summary in tree.select_by_tag("summary"):
        summary.tag = "div"
        if not summary.select_one(HEADING_SELECTOR):
            summary.wrap_children(Element("strong"))
        summary.attrs["data-summary"] = ""


def bold_line(text: str) -> Element:
    return Element("p", None, [Element("strong", None, [Text(printable(text))])])


def _pair_tabs(tree: Tree) -> None:
    """Move each tab's label to just before its panel."""
    panels = tree.select(_PANELS)
    by_id = {panel.attr("id"): panel for panel in panels}
    groups: dict[Element, list[Element]] = {}
    for label in tree.select(_LABELS):
        bar = parent_of(label) if label.tag == "label" else label.closest("[role=tablist], ul")
        if bar:
            groups.setdefault(bar, []).append(label)
    for bar, labels in groups.items():
        named = [by_id.get(_target_of(label)) for label in labels]
        targets = [panel for panel in named if panel] if all(named) else _panels_beside(bar)
        if len(targets) != len(labels):
            continue
        labelled: set[Element] = set()
        for label, panel in zip(labels, targets, strict=True):
            if panel not in labelled:  # further tabs of one panel only filter it
                labelled.add(panel)
                panel.attrs["role"] = "tabpanel"
                panel.insert_before(bold_line(words_of(label)))
            label.extract()


def _target_of(label: Element) -> str:
    return (label.attr("aria-controls") or label.attr("data-bs-target") or label.attr("href") or "#").lstrip("#")


def _panels_beside(bar: Element) -> list[Element]:
    """Return the first panel near the bar with its siblings, which leaves out the panels of tabs nested inside."""
    scope = parent_of(bar)
    for _ in range(_ANCESTORS_SEARCHED):
        if scope is None:
            break
        first = scope.select_one(_PANELS)
        holder = parent_of(first) if first else None
        if holder:
            return [child for child in child_elements(holder) if child.matches(_PANELS)]
        scope = parent_of(scope)
    return []
