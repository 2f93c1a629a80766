"""What a task knows about each URL that its crawls start from. A shared run's workers all read it here."""

import msgspec

from ripperoni_scrapy.classify.coverage import Home
from ripperoni_scrapy.store.ledger import Ledger


class Move(msgspec.Struct, frozen=True):
    """A start that now redirects to some other place, whose pages a run is to carry over."""

    start: str
    prefix: str
    """The scope that it had."""
    target: str


class Start(msgspec.Struct, frozen=True, omit_defaults=True):
    prefix: str = ""
    """The scope, as the last run that reached the start page found it."""
    run: int = 0
    home: Home = Home()
    moves: tuple[Move, ...] = ()


class Starts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def get(self, url: str) -> Start:
        stored = self._ledger.fact(f"start {url}")
        if stored:
            return msgspec.json.decode(stored, type=Start)
        _, _, prefix = (self._ledger.fact(f"scope {url}") or "").partition(" ")  # where format 2 has it
        return Start(prefix)

    def put(self, url: str, start: Start) -> None:
        self._ledger.set_fact(f"start {url}", msgspec.json.encode(start).decode())

    def add_move(self, url: str, move: Move) -> None:
        start = self.get(url)
        if move not in start.moves:
            self.put(url, msgspec.structs.replace(start, moves=(*start.moves, move)))

    def delete(self, url: str) -> None:
        for name in (f"start {url}", f"scope {url}", f"sitemap dates {url}"):
            self._ledger.delete("facts", name)
