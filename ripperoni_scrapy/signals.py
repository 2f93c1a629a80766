"""Users' code can connect to these signals."""

page_settled = object()
"""Handlers get `url`, `outcome`, `reason`, `status` and `path` once a page's files and ledger row are in place."""
