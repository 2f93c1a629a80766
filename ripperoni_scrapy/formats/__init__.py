"""Files that are not HTML. A reader for each format gives plain HTML, which the usual rules turn into Markdown."""
