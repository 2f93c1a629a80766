"""All knowledge of HTML, as rules that reduce any page to the few elements that Markdown has."""

from ripperoni_scrapy.document.markdown.rules import (
    admonitions,
    breaks,
    code_blocks,
    definitions,
    emphasis,
    footnotes,
    gaps,
    headings,
    inline_code,
    links,
    lists,
    math,
    media,
    noise,
    panels,
    scripts,
    structure,
    tables,
    word_lists,
)
from ripperoni_scrapy.document.markdown.tree import Rule

RULES: tuple[Rule, ...] = (
    # These read markup that the later rules remove: scripts, hidden elements, buttons and fragment links.
    math.normalize,
    panels.normalize,
    media.normalize,
    noise.normalize,
    headings.remove_permalinks,
    footnotes.normalize,
    # These turn conventions into plain elements.
    code_blocks.normalize,
    admonitions.normalize,
    word_lists.normalize,
    definitions.normalize,
    gaps.normalize,
    links.normalize,
    scripts.normalize,
    emphasis.normalize,
    # These bend plain elements into shapes that Markdown can hold.
    structure.normalize,
    inline_code.normalize,
    emphasis.trim,
    headings.normalize,
    lists.normalize,
    tables.normalize,
    breaks.normalize,
)
