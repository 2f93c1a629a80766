"""Ask the site for addresses that cannot exist, to learn what its soft 404 looks like."""

from collections import Counter, defaultdict

from ripperoni_scrapy.classify.addresses import address_of
from ripperoni_scrapy.classify.coverage import Seen
from ripperoni_scrapy.classify.facts import PageFacts
from ripperoni_scrapy.classify.missing import may_be_missing, probe_for
from ripperoni_scrapy.store.ledger import Ledger
from ripperoni_scrapy.store.states import Held, is_judged

_MOST_PROBES = 20
_FEWEST_ALIKE = 3


class Probes:
    """The answers are kept in the ledger, which a shared run's workers have in common."""

    def __init__(self, ledger: Ledger, run: int) -> None:
        self._ledger, self._run = ledger, run
        self._suspects: set[str] = set()

    def find_suspects(self) -> None:
        """Look for the short pages that say "not found", or that say the same as several others."""
        alike: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for record in self._ledger.records():
            facts = record.state.facts if isinstance(record.state, Held) else record.cached.facts
            is_page = is_judged(record.state) or isinstance(record.state, Held)
            if record.run == self._run and record.depth > 0 and is_page and may_be_missing(facts):
                if facts.says_not_found:
                    self._suspects.add(record.url)
                elif not address_of(record.url).options:  # a page is the same with any option that it ignores
                    alike[facts.title, facts.passages.imprint].append(record.url)
        self._suspects.update(url for urls in alike.values() if len(urls) >= _FEWEST_ALIKE for url in urls)

    def urls(self) -> list[str]:
        """Return the addresses to ask for: one beside the suspects of each folder, and first where they are most."""
        counts = Counter(map(probe_for, sorted(self._suspects)))
        return [url for url, _ in counts.most_common(_MOST_PROBES)]

    def note_answer(self, url: str, facts: PageFacts) -> None:
        self._ledger.set_fact(f"probe {url}", f"{self._run} {facts.passages.digest} {facts.passages.imprint}")

    def is_missing(self, page: Seen) -> bool:
        if page.url not in self._suspects:
            return False
        run, digest, imprint = (self._ledger.fact(f"probe {probe_for(page.url)}") or "0  ").split(" ")
        passages = page.facts.passages
        return int(run) == self._run and (digest == passages.digest or imprint == str(passages.imprint))

    def suspects(self) -> list[str]:
        return sorted(self._suspects)
