"""Check spider arguments, which arrive from the command line as text."""

import re
from collections.abc import Iterable
from typing import Any

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import suggest
from ripperoni_scrapy.urls import typed_url, without_login


def reject_unknown(given: Iterable[str], known: list[str], spider: str) -> None:
    for name in given:
        if name not in known and not name.startswith("_"):  # Scrapyd passes _job
            hint = suggest(name, known) or f"; it takes {', '.join(known)}"
            raise SetupError(f"the {spider} spider has no argument {name!r}{hint}")


def as_count(name: str, value: Any, least: int) -> int | None:
    if value is None:
        return None
    if not re.fullmatch(r"[0-9]{1,12}", str(value).strip()) or int(value) < least:
        raise SetupError(f"{name}={value} is not valid: use a whole number, {least} or more")
    return int(value)


def as_url(name: str, value: Any) -> str:
    if not value:
        raise SetupError(f"the argument {name} is missing: add -a {name}=https://example.com/docs/")
    url = typed_url(str(value))
    if url is None:
        shown = without_login(str(value))
        raise SetupError(f"{name}={shown} is not an http(s) URL")
    return url


def as_globs(value: str | Iterable[str] | None) -> list[str]:
    if not value:
        return []
    globs = re.split(r"[,\s]+", value) if isinstance(value, str) else value
    return [glob for glob in globs if glob]
