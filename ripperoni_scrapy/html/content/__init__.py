"""Choose the parts of a page that are its content. An extractor proposes; the user's selectors have the last word."""

from turbohtml import Element

from ripperoni_scrapy.html.content.banners import version_banners
from ripperoni_scrapy.html.content.choice import Choice, spare
from ripperoni_scrapy.html.markdown.rules.footnotes import find_notes
from ripperoni_scrapy.html.markdown.tree import Tree
lazy from ripperoni_scrapy.html.records import Records, choose_with_records
lazy from ripperoni_scrapy.html.style import Style


def choose_content(tree: Tree, style: Style) -> tuple[Choice, Records]:
    if style.content != "main":
        choice, records = Choice([], "full"), Records()
    elif style.extractor == "auto":
        choice, records = choose_with_records(tree, style.load_extractor(), keeps_comments=style.comments)
    else:
        choice, records = style.load_extractor()(tree), Records()
    wanted = [element for selector in style.keep for element in tree.select(selector)]
    for element in wanted:  # asked for by name, so no rule may take it for hidden noise
        for holder in (element, *element.ancestors):
            if type(holder) is Element:
                holder.attrs.pop("hidden", None)
                holder.attrs.pop("style", None)
    if choice.dropped:
        gone = set(choice.dropped)
        notes = find_notes(tree)
        wanted += (note for reference, note in notes if gone.isdisjoint(reference.ancestors))
        if style.extractor == "auto":
            wanted += version_banners(tree)
    unwanted = [element for selector in style.drop for element in tree.select(selector)]
    return choice._replace(dropped=spare(choice.dropped, wanted) + unwanted), records
