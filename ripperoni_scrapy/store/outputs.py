"""The store's side of the outputs that depend on a whole task. `exports/` makes their content, and this writes it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ripperoni_scrapy.options import Options
from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.history import Event, History
from ripperoni_scrapy.store.ledger import Ledger, Records
from ripperoni_scrapy.store.record import PageRecord
from ripperoni_scrapy.store.states import Saved

type Export = Callable[[Outputs, Options], None]


class Outputs:
    def __init__(self, folder: Folder, ledger: Ledger, history: History, run: int) -> None:
        self.folder = folder
        """An export only reads it."""
        self.pages: Records = ledger
        self._state = ledger.state
        self._history = history
        self._run = run
        self.relinked: list[Event] = []
        self.spared: list[str] = []
        """These outputs were not written, since a user's files have their names."""

    @property
    def home_url(self) -> str:
        return self._state.home_url.get()

    @property
    def first_host(self) -> str:
        return self._state.first_host.get()

    def are_made_from(self, inputs_hash: str) -> bool:
        return self._state.outputs_hash.get() == inputs_hash

    @contextmanager
    def making_from(self, inputs_hash: str) -> Iterator[None]:
        """Count the outputs as current only if the block runs to its end."""
        self._state.outputs_hash.set("")
        yield
        self._state.outputs_hash.set(inputs_hash)

    def write(self, name: str, parts: Iterable[bytes]) -> None:
        self.folder.write_stream(name, parts)

    def write_localized(self, record: PageRecord, content: bytes) -> None:
        """Give a page the Markdown with its local links, and note it if those links are all that has changed."""
        assert record.path and record.copy
        is_news = record.run == self._run and record.state in (Saved("new"), Saved("changed"))
        if record.is_listed and not is_news and self._last_reported_markdown(record.path) != content:
            self._history.keep(record.path)
            self.relinked.append(Event("relinked", record.url, record.path, record.copy.title))
        self.folder.write(record.path, content)

    def _last_reported_markdown(self, path: str) -> bytes | None:
        kept = self._history.before(self._history.next_number, path)  # by a run that did not end
        return kept.markdown if kept else self.folder.read(path)
