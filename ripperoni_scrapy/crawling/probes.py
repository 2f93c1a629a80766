"""Ask the site for addresses that cannot exist, to learn what its soft 404 looks like."""

from collections import Counter, defaultdict

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.missing import may_be_missing, probe_for
from ripperoni_scrapy.store.states import Held, is_judged
from ripperoni_scrapy.store.store import Store
from ripperoni_scrapy.store.task_state import ProbeAnswer

_MOST_PROBES = 20
_FEWEST_ALIKE = 3


class Probes:
    """The answers are kept in the ledger, which a shared run's workers have in common."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._suspects: set[str] = set()

    def find_urls(self) -> list[str]:
        """Return the addresses to ask for: one beside the suspects of each folder, and first where they are most."""
        self._find_suspects()
        counts = Counter(map(probe_for, self.suspects()))
        return [url for url, _ in counts.most_common(_MOST_PROBES)]

    def _find_suspects(self) -> None:
        """Look for the short pages that say "not found", or that say the same as several others."""
        alike: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for record in self._store.visited():
            facts = record.latest_facts
            is_page = is_judged(record.state) or isinstance(record.state, Held)
            if record.depth == 0 or not is_page or not may_be_missing(facts):
                continue
            if facts.says_not_found:
                self._suspects.add(record.url)
            elif not address_of(record.url).options:  # a page is the same with any option that it ignores
                alike[facts.title, facts.passages.imprint].append(record.url)
        for urls in alike.values():
            if len(urls) >= _FEWEST_ALIKE:
                self._suspects.update(urls)

    def note_answer(self, url: str, facts: PageFacts) -> None:
        answer = ProbeAnswer(self._store.run.number, facts.passages.digest, facts.passages.imprint)
        self._store.state.probe_answer(url).set(answer)

    def is_missing(self, page: Seen) -> bool:
        if page.url not in self._suspects:
            return False
        answer = self._store.state.probe_answer(probe_for(page.url)).get()
        if answer.run != self._store.run.number:
            return False
        return answer.digest == page.facts.passages.digest or answer.imprint == page.facts.passages.imprint

    def suspects(self) -> list[str]:
        return sorted(self._suspects)
