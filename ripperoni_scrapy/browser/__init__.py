"""Rendering through scrapy-playwright. Nothing here is imported, bar `finding`, until a page needs it."""
