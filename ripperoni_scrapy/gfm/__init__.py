"""Read back the GitHub-Flavored Markdown that we write: its blocks, its words and its anchors."""
