"""Read back the GitHub-Flavored Markdown that we write: its blocks, its inline markup, its words and its anchors."""
