"""The name of a run's task."""

import re

from scrapy import Spider

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.store.layout import slug

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def task_name(spider: Spider, setting: str | None, default: str) -> str:
    """As in a feed's URI, `%(name)s` stands for that attribute of the spider."""

    def attribute(match: re.Match[str]) -> str:
        if not hasattr(spider, match[1]):
            raise SetupError(f"the task name has {match[0]}, but the {spider.name} spider has no such attribute")
        return slug(str(getattr(spider, match[1])))

    given = getattr(spider, "task", None)
    name = given if isinstance(given, str) else setting
    return _PLACEHOLDER.sub(attribute, name) if name else slug(default)
