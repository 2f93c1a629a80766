"""Render pages through scrapy-playwright. Nothing here but `finding` is imported until a page needs it."""
