"""Decide which messages reach the person who runs a crawl."""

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
    """Return whether the log shows warnings but not Scrapy's chatter, as in the bundled project."""
    return settings.getbool("LOG_ENABLED") and str(settings["LOG_LEVEL"]).upper() in ("WARNING", str(logging.WARNING))


def say(settings: BaseSettings, message: str) -> None:
    """Log the few lines that matter about any run, and show them even when the log is quiet."""
    message = printable(message)
    logger.info("%s", message)
    if not is_quiet(settings):
        return
    if sys.stderr.isatty():
        tqdm.write(message, file=sys.stderr)  # above the progress bar
    else:
        print(message, file=sys.stderr)


def install_log_filter() -> None:
    for name in ("scrapy.crawler", "asyncio"):
        logging.getLogger(name).addFilter(_tidy)


def _tidy(record: logging.LogRecord) -> bool:
    """Turn a refusal to start into one line with no traceback, and mask the login in Scrapy's list of settings."""
    if record.exc_info:
        error = record.exc_info[1]
        if isinstance(error, RipperoniError):
            record.name = logger.name
            record.msg = printable(str(error))
            record.args = None
            record.exc_info = None
            return True
    message = record.getMessage()
    if "HTTPAUTH_" in message:
        record.msg = _SECRET_SETTING.sub(r"\1'***',", message)
        record.args = None
    return True
