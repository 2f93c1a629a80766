"""Read files that are not HTML. Each format's reader gives plain HTML, which the usual rules turn into Markdown."""
