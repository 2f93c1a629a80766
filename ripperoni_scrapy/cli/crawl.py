"""Run `ripperoni crawl`, which is the site spider with the bundled settings, from any folder."""

import os
from argparse import Namespace
from typing import Any

lazy from scrapy.cmdline import execute
lazy from scrapy.settings import Settings

from ripperoni_scrapy.cli.parser import spider_arguments_from
from ripperoni_scrapy.startup import hasten_start
lazy from ripperoni_scrapy.options import Options
lazy from ripperoni_scrapy.spiders.arguments import as_count, as_url

_BUNDLED = "ripperoni_scrapy.settings"


def crawl(arguments: Namespace, overrides: dict[str, Any]) -> int:
    hasten_start()
    Options.from_settings(overrides)  # here a mistake exits as wrong usage
    as_url("URL", arguments.url)
    as_count("--max-pages", getattr(arguments, "max_pages", None), 1)
    as_count("--max-depth", getattr(arguments, "max_depth", None), 0)
    os.environ["SCRAPY_SETTINGS_MODULE"] = _BUNDLED
    settings = Settings()
    settings.setmodule(_BUNDLED)
    settings.setdict(overrides, "cmdline")
    command = ["scrapy", "crawl", "site", "-a", f"url={arguments.url}"]
    for name, value in spider_arguments_from(arguments).items():
        command += ["-a", f"{name}={value}"]
    if "feed" in arguments:
        command += ["-O", "-:jsonl" if arguments.feed == "-" else arguments.feed]
    execute(command, settings)  # exits
    return 0
