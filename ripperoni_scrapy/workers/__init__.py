"""Conversion in worker processes, so that it never blocks the reactor and a crash costs one page."""
