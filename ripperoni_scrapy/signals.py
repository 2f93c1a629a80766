"""Signals for users' code."""

page_settled = object()
"""Sent with `url`, `outcome`, `reason`, `status` and `path` once a page's files and its ledger row are in place."""
