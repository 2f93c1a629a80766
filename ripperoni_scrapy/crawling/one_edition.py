"""Keep a crawl to the start page's version and language. One page of another shows that its folder is not wanted."""

from ripperoni_scrapy.classify.editions import Edition, folder_of_edition, is_other_edition
from ripperoni_scrapy.store.store import Store


class OneEdition:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._home: Edition | None = None
        self._other_folders: tuple[str, ...] = ()

    def rules_out(self, url: str) -> bool:
        """A page that an earlier run saved is requested once more, so that it is retired on its own evidence."""
        return url.startswith(self._other_folders) and not self._store.pages.record(url).is_listed

    def is_other(self, page: Edition, home_url: str) -> bool:
        if self._home is None:
            self._home = page if page.url == home_url else self._store.pages.record(home_url).edition
        is_other = is_other_edition(page, self._home)
        if not is_other and not self._home.version and page.is_default_version:  # the start is a landing page
            self._home = page
        folder = folder_of_edition(page.url) if is_other else None
        if folder and folder not in self._other_folders and not self._home.url.startswith(folder):
            self._other_folders += (folder,)
        return is_other
