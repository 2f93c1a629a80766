"""These are the bundled Scrapy project's settings. The add-on supplies the safe defaults of the bundled spiders."""

import os
import sys

from scrapy.settings import default_settings

from ripperoni_scrapy import __version__
from ripperoni_scrapy.startup import hasten_start, is_scrapy_program

# Scrapy runs nothing else of ours until it has loaded all of its commands, and the first worker need not wait for that.
if os.environ.get("SCRAPY_SETTINGS_MODULE") == __name__ and is_scrapy_program() and sys.argv[1:2] == ["crawl"]:
    hasten_start()

BOT_NAME = "ripperoni"
SPIDER_MODULES = ["ripperoni_scrapy.spiders"]
ADDONS = {"ripperoni_scrapy.Addon": 500}

USER_AGENT: str = f"Ripperoni/{__version__} (a Scrapy crawler that saves pages as Markdown)"
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# If they were only switched off, they would still be imported, with an HTTP server behind them.
EXTENSIONS_BASE = {
    path: order
    for path, order in default_settings.EXTENSIONS_BASE.items()
    if not path.endswith((".TelnetConsole", ".RemoteControl"))
}

LOG_LEVEL = "WARNING"
FEED_EXPORT_ENCODING = "utf-8"
