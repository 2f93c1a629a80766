"""What reaches the person who runs a crawl."""

import logging
import re
import sys

lazy from scrapy.settings import BaseSettings
lazy from tqdm import tqdm

from ripperoni_scrapy.errors import RipperoniError
from ripperoni_scrapy.printable import printable

logger = logging.getLogger("ripperoni")

_SECRET_SETTING = re.compile(r"('HTTPAUTH_(?:USER|PASS)': ).*")


def is_quiet(settings: BaseSettings) -> bool:
    """Whether the log shows warnings but not Scrapy's chatter, as in the bundled project."""
    return settings.getbool("LOG_ENABLED") and str(settings["LOG_LEVEL"]).upper() in ("WARNING", str(logging.WARNING))


def say(settings: BaseSettings, message: str) -> None:
    """Log the few lines that matter about any run, and show them even when the log is quiet."""
    message = printable(message)
    logger.info("%s", message)
    if is_quiet(settings) and sys.stderr.isatty():
        tqdm.write(message, file=sys.stderr)  # above the progress bar
    elif is_quiet(settings):
        print(message, file=sys.stderr)


def install_log_filter() -> None:
    for name in ("scrapy.crawler", "asyncio"):
        logging.getLogger(name).addFilter(_tidy)


def _tidy(record: logging.LogRecord) -> bool:
    """A refusal to start is one line, not a traceback. And Scrapy would list a password among the settings."""
    if record.exc_info and isinstance(error := record.exc_info[1], RipperoniError):
        record.name, record.msg, record.args, record.exc_info = logger.name, printable(str(error)), None, None
    elif "HTTPAUTH_" in (message := record.getMessage()):
        record.msg, record.args = _SECRET_SETTING.sub(r"\1'***',", message), None
    return True
