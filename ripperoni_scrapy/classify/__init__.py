"""Decide what a URL, a link and a page are. Text that the mirror has nowhere else is never dropped on a guess."""
