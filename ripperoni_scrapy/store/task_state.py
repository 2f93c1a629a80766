"""What the ledger knows about a task as a whole. A shared run's workers all read it here."""

from typing import Protocol

import msgspec

from ripperoni_scrapy.classify.coverage import Home


class Move(msgspec.Struct, frozen=True):
    """A start now redirects to some other place, and a run is to carry its pages over."""

    start: str
    prefix: str
    """This is the scope that it had."""
    target: str


class Start(msgspec.Struct, frozen=True, omit_defaults=True):
    """This is what the last run that reached a start page found."""

    prefix: str = ""
    run: int = 0
    home: Home = Home()
    moves: tuple[Move, ...] = ()


class KnownDates(msgspec.Struct, frozen=True):
    """The sitemaps gave each page this date when it was last requested."""

    dates: dict[str, str] = {}
    last_sampled: int = -1


class ProbeAnswer(msgspec.Struct, frozen=True):
    """The site sent a page with these hashes for an address that cannot exist."""

    run: int = 0
    digest: str = ""
    imprint: int = 0


class Rejection(msgspec.Struct, frozen=True):
    run: int = 0
    message: str = ""


class _Facts(Protocol):
    def fact(self, key: str) -> str | None: ...

    def set_fact(self, key: str, value: str) -> None: ...

    def set_fact_once(self, key: str, value: str) -> str: ...

    def delete_fact(self, key: str) -> None: ...


class Slot[Value]:
    """One value in the ledger has the type of its default. Text is stored as it is, and anything else as JSON."""

    def __init__(self, facts: _Facts, key: str, default: Value) -> None:
        self._facts = facts
        self._key = key
        self._default = default

    def get(self) -> Value:
        return self._decode(self._facts.fact(self._key))

    def set(self, value: Value) -> None:
        self._facts.set_fact(self._key, self._encode(value))

    def set_once(self, value: Value) -> Value:
        """Set the value unless there is one, and return the value that holds."""
        return self._decode(self._facts.set_fact_once(self._key, self._encode(value)))

    def delete(self) -> None:
        self._facts.delete_fact(self._key)

    def _encode(self, value: Value) -> str:
        return value if isinstance(value, str) else msgspec.json.encode(value).decode()

    def _decode(self, stored: str | None) -> Value:
        if stored is None:
            return self._default
        kind = type(self._default)
        try:
            return msgspec.convert(stored, kind) if kind is str else msgspec.json.decode(stored, type=kind)
        except msgspec.DecodeError:
            return self._default  # what is damaged is found out again


class TaskState:
    """The keys are those of released ledgers, so none may be renamed."""

    def __init__(self, facts: _Facts) -> None:
        self._facts = facts
        self.format = Slot(facts, "format", 0)
        self.ledger_id = Slot(facts, "id", "")
        self.manifest_hash = Slot(facts, "manifest", "")
        """By this hash a ledger knows that the manifest in the folder is the one that it wrote."""
        self.outputs_hash = Slot(facts, "published", "")
        """The whole task's outputs were made from records and options with this hash."""

        self.home_url = Slot(facts, "home", "")
        self.first_host = Slot(facts, "first host", "")
        self.former_host = Slot(facts, "former host", "")

        self.run = Slot(facts, "run", 0)
        self.run_began = Slot(facts, "run began", 0.0)
        self.finished_run = Slot(facts, "finished run", 0)
        self.reported_run = Slot[int](facts, "reported run", -1)
        self.run_cut_short = Slot(facts, "cut short", -1)
        self.runs_by_start = Slot[dict[str, list[int]]](facts, "runs by start", {})
        """Each start that shares the task has its last crawl here, and the offline runs since."""
        self.rejection = Slot(facts, "rejected", Rejection())

    def start(self, url: str) -> Slot[Start]:
        return Slot(self._facts, f"start {url}", Start())

    def add_move(self, url: str, move: Move) -> None:
        start = self.start(url).get()
        if move not in start.moves:
            self.start(url).set(msgspec.structs.replace(start, moves=(*start.moves, move)))

    def sitemap_dates(self, start: str) -> Slot[KnownDates]:
        return Slot(self._facts, f"sitemap dates {start}", KnownDates())

    def probe_answer(self, url: str) -> Slot[ProbeAnswer]:
        return Slot(self._facts, f"probe {url}", ProbeAnswer())

    def login_mark(self, start_page: str) -> Slot[str]:
        """Return the slot that is set if the page offered to log out in the last good run."""
        return Slot(self._facts, f"logged in {start_page}", "")
