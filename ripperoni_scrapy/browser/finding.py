"""Find a browser to run, and check the settings that concern it."""

import pkgutil
import shutil
from pathlib import Path

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.responses import PageFailedError

_ON_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")


class NoBrowserError(PageFailedError):
    pass


def find_browser(setting: str | None, playwrights_own: str) -> str | None:
    """Return the executable to launch, or None for Playwright's headless shell, which it finds by itself."""
    if setting:
        return shutil.which(setting)
    if any(map(_has_headless_shell_beside, Path(playwrights_own).parents)):
        return None
    if Path(playwrights_own).exists():
        return playwrights_own
    for name in _ON_PATH:
        if found := shutil.which(name):
            return found
    raise NoBrowserError("the page needs a browser and none is installed; run: playwright install chromium")


def _has_headless_shell_beside(folder: Path) -> bool:
    """Return whether this is the folder of Playwright's Chromium, and its headless shell is installed next to it.

    Playwright tells only where its full Chromium would be. Either may be installed without the other.
    """
    name, _, revision = folder.name.partition("-")
    return name == "chromium" and folder.with_name(f"chromium_headless_shell-{revision}").is_dir()


def check_browser_options(options: Options) -> None:
    if options.browser and not shutil.which(options.browser):
        raise SetupError(f"RIPPERONI_BROWSER={options.browser} is not an executable")
    try:
        if options.js_actions:
            pkgutil.resolve_name(options.js_actions)
    except (ImportError, AttributeError, ValueError) as error:
        raise SetupError(f"RIPPERONI_JS_ACTIONS: {options.js_actions!r} cannot be imported: {error}") from None
