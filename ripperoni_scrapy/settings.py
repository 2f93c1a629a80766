"""These are the bundled Scrapy project's settings. The add-on supplies the safe defaults of the bundled spiders."""

from scrapy.settings import default_settings

from ripperoni_scrapy import __version__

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
