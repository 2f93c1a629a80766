"""A saved page as it stands, to be put back if what begins to replace it is given up."""

from ripperoni_scrapy.store.folder import Folder
from ripperoni_scrapy.store.layout import draft_of, sibling
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.record import PageRecord


class Snapshot:
    def __init__(self, folder: Folder, ledger: Ledger, record: PageRecord) -> None:
        assert record.path and record.copy
        self._folder = folder
        self._ledger = ledger
        self._record = record
        paths = [sibling(record.path, suffix) for suffix in record.copy.suffixes]
        self._contents = {path: folder.read(path) for path in [*paths, draft_of(record.path)]}

    def restore(self) -> None:
        for path, content in self._contents.items():
            if content is not None:
                self._folder.write(path, content)
        self._ledger.save(self._record)
