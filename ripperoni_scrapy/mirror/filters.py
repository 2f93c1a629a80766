"""Narrow a search to a folder, a language or a version."""

from typing import NamedTuple

from ripperoni_scrapy.classify.editions import primary_language

ALL = "all"


class Filters(NamedTuple):
    """With neither a language nor an edition, the start page's hold."""

    under: str = ""
    language: str = ""
    edition: str = ""

    def as_sql(self) -> tuple[str, list[str]]:
        """Return a condition on the table of pages, and its parameters."""
        conditions, values = ["1"], []
        if self.under:
            conditions.append("instr(pages.path, ?) = 1")
            values.append(self.under.lstrip("/"))
        if self.language not in ("", ALL):
            conditions.append("pages.language = ?")
            values.append(primary_language(self.language))
        if self.edition not in ("", ALL):
            conditions.append("ltrim(lower(pages.version), 'v') = ltrim(lower(?), 'v')")
            values.append(self.edition)
        if not self.language and not self.under:
            conditions.append("NOT pages.is_other_language")
        if not self.edition and not self.under:
            conditions.append("NOT pages.is_other_version")
        return " AND ".join(conditions), values
