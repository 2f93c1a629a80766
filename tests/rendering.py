"""Markdown is judged by what cmark-gfm renders from it."""

import cmarkgfm


def render(markdown):
    options = cmarkgfm.Options.CMARK_OPT_FOOTNOTES | cmarkgfm.Options.CMARK_OPT_UNSAFE
    return cmarkgfm.markdown_to_html_with_extensions(markdown, options, ["table", "strikethrough", "tasklist"])
