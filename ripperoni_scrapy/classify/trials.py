"""Put families of URLs on trial, so that a crawl gives up on those that lead to nothing new.

A page is fresh if it brings a new passage, and barren if it does not. A family is spent when its last few members
brought no new passage, and no link to one.

The plain links of a page that brought something new are requested at once. Links with options, and all links of a page
that brought nothing, wait until nothing else is under way. They are then tried a few at a time, in an order that does
not depend on which page arrived first.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from ripperoni_scrapy.classify.addresses import Address, address_of, without_numbers
from ripperoni_scrapy.classify.coverage import Home, Seen, is_disowned
from ripperoni_scrapy.classify.rules import MAX_DEPTH, MAX_URL_LENGTH
from ripperoni_scrapy.urls import without_parameters

_ALLOWANCE = 48
_REWARD = 12
# A barren member costs each of its families one of these.
_SUSPECT_COST = 12
_COST = 4
_DATED_COST = 1  # a calendar may well have a long gap

_LONGEST_CYCLE = 4
_REPEATS_IN_A_LOOP = 3
_NUMERIC_REPEATS_IN_A_LOOP = 7

type Unseen = Callable[[list[str]], list[str]]
"""Such a function picks the URLs that the crawl has not come to yet."""
type Claim = tuple[str, ...]
"""A claim is one reason to request a link. It names families, which must all have allowance left."""


class Lead(NamedTuple):
    """A lead is a link that waits for its trial."""

    url: str
    kind: str
    """This names the group that the link is in, among those of a barren page."""
    view: str = ""
    """This is the word, such as "print", that the link's path adds to that of its page."""


class Arrival(msgspec.Struct, frozen=True, array_like=True, gc=False):
    url: str
    depth: int
    cost: int = 0
    """This is what the page costs its families, which is zero if it was fresh."""
    root: str = ""
    """The families that stem from this page are named after this."""
    wording: int = 0
    leads: tuple[Lead, ...] = ()


class _Member(NamedTuple):
    depth: int
    claims: tuple[Claim, ...]
    root: str = ""
    finders: tuple[str, ...] = ()
    """These are the families of the barren page that linked to the member."""
    steps: int = 0
    """This counts the links on trial that led here. Unlike the depth, it does not depend on the order of arrival."""

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(family for claim in self.claims for family in claim))


def arrival_of(page: Seen, depth: int, home: Home, waiting: list[str], *, is_fresh: bool) -> Arrival:
    """Describe a page for the trials. `waiting` has those of its links that are not requested at once."""
    address, facts = page.address, page.facts
    entries = set(facts.entries)
    leads = tuple(_lead(address_of(url), address, is_entry=url in entries) for url in waiting)
    if is_fresh:
        return Arrival(page.url, depth, leads=leads)
    cost = _SUSPECT_COST if is_disowned(page, home) else _cost_of(address)
    if facts.is_list:
        return Arrival(page.url, depth, cost, address.section, leads=leads)
    wording = facts.passages.wording or int(facts.passages.digest[:8] or "0", 16)
    return Arrival(page.url, depth, cost, str(wording), wording, leads)


def _lead(link: Address, page: Address, *, is_entry: bool) -> Lead:
    """Put a link in a group, so that a barren page's menu cannot spend the allowance of its entries or its pager."""
    kind = "entries" if is_entry else "links"
    if link.is_later_page and not link.options:
        kind = link.pager
    return Lead(link.url, kind, " ".join(sorted(link.view_words_added_to(page))))


def _cost_of(address: Address) -> int:
    if address.has_view_word or address.is_later_page:
        return _SUSPECT_COST
    if address.is_dated and not address.options:
        return _DATED_COST
    return _COST


class Trials(msgspec.Struct):
    arrivals: list[Arrival] = []
    """These pages have arrived since the last round."""
    allowances: dict[str, int] = {}
    """This is what each family has left to spend."""
    queue: dict[str, _Member] = {}
    pending: dict[str, _Member] = {}
    spent: dict[str, _Member] = {}
    bases: set[str] = set()
    """These are the URLs, less their view parameters, of which one variant has been requested without a trial."""
    numbers: dict[str, int] = {}
    """This counts, for each family, the links from fresh pages whose option is a number."""
    repeats: set[str] = set()
    """These marks tell where the wording of each barren page has been met."""

    def next_round(self, unseen: Unseen, end_of: Callable[[str], str | None]) -> dict[str, int]:
        """Return the URLs to request next, with their depths.

        `end_of` gives the page that a request led to, "" if it failed, or None if it has not been answered yet.
        """
        arrivals = {arrival.url: arrival for arrival in self.arrivals}
        self.arrivals = []
        members = self._settle_accounts(arrivals, end_of)
        chosen: dict[str, int] = {}
        for url in sorted(url for url, arrival in arrivals.items() if arrival.leads):
            self._enlist(arrivals[url], members.get(url), chosen, unseen)
        self._choose_batch(chosen, unseen)
        return chosen

    def unrequested(self) -> Iterator[tuple[str, str, int]]:
        """Yield the family, the URL and the depth of each link that was never requested as its family was spent."""
        for url, member in sorted(self.spent.items()):
            spent_family = next(family for family in member.families if self.allowances[family] <= 0)
            yield spent_family, url, member.depth

    def _settle_accounts(self, arrivals: dict[str, Arrival], end_of: Callable[[str], str | None]) -> dict[str, _Member]:
        """Charge each family for its barren members, and reward it for fresh ones. Return the members by page."""
        members = {}
        rewarded = []
        for url, member in sorted(self.pending.items()):
            end = end_of(url)
            if end is None:
                continue
            del self.pending[url]
            members[end] = member
            # A broken link says little about the next. One that leads to no new page says as much as a view does.
            cost_without_arrival = _SUSPECT_COST if end else _DATED_COST
            arrival = arrivals.get(end, Arrival(end, member.depth, cost_without_arrival))
            if arrival.cost == 0 or self._is_part_of_a_copy(arrival, member):
                rewarded += [*member.families, *member.finders]
                continue
            for family in member.families:
                self.allowances[family] -= arrival.cost
        if any(self.allowances[family] <= 0 for family in rewarded):
            self.queue = self.spent | self.queue
            self.spent = {}
        for family, count in Counter(rewarded).items():
            self.allowances[family] = max(self.allowances[family] + count * _REWARD, _ALLOWANCE)
        return members

    def _is_part_of_a_copy(self, arrival: Arrival, member: _Member) -> bool:
        """Note a barren page's wording, and return whether the page may belong to a second copy of a manual.

        Such a copy repeats other pages but never itself, and ends. It may differ in its last page.
        """
        address = address_of(arrival.url)
        if not arrival.wording or arrival.cost != _COST or address.options:
            return False
        marks = {f"{arrival.wording} in {member.root}", f"{arrival.wording} at {address.template}"}
        is_new = self.repeats.isdisjoint(marks)
        self.repeats |= marks
        return is_new

    def _enlist(self, arrival: Arrival, finder: _Member | None, chosen: dict[str, int], unseen: Unseen) -> None:
        """Queue a page's leads, or add them to `chosen` if they need not wait. `finder` is the page's own trial."""
        depth = arrival.depth + 1
        is_fresh = arrival.cost == 0
        root = arrival.root
        if finder and finder.root:
            root = finder.root
        finders: tuple[str, ...] = ()
        if finder and not is_fresh:
            finders = finder.families
        steps = finder.steps + 1 if finder else 0
        new = set(unseen([lead.url for lead in arrival.leads]))
        for lead in arrival.leads:
            if lead.url not in new or lead.url in chosen or lead.url in self.queue or lead.url in self.spent:
                continue
            link = address_of(lead.url)
            claims = self._claims_of_variant(link, lead.view, unseen)
            if is_fresh and not claims:
                chosen[lead.url] = depth
                continue
            has_free_try = is_fresh and self._is_second_number_on_its_path(claims)
            if not claims:
                is_first_list = lead.kind == "entries" and finder is None
                named_after = arrival.url if is_first_list else root
                claim = (f"{named_after} {lead.kind}",)
                claims = (claim,)
            member = _Member(depth, claims, "" if is_fresh else root, finders, steps)
            for family in member.families:
                self.allowances.setdefault(family, _ALLOWANCE)
            if has_free_try:
                chosen[lead.url] = depth
                self.pending[lead.url] = member
            else:
                self.queue[lead.url] = member

    def _is_second_number_on_its_path(self, claims: tuple[Claim, ...]) -> bool:
        """Count a link's numeric options, and return whether one of them is the second on its path.

        Numbers may be the keys of pages on one path and mere anchors on all others, so each path gets one try.
        """
        numbered = [claim[0] for claim in claims if claim[-1].endswith("=*")]
        for family in numbered:
            self.numbers[family] = self.numbers.get(family, 0) + 1
        return any(self.numbers[family] == 2 for family in numbered)

    def _claims_of_variant(self, link: Address, view: str, unseen: Unseen) -> tuple[Claim, ...]:
        """Return a claim for each thing that the link adds to a page which the crawl has met.

        An option has two families: its name on this path, and its name and value anywhere in the section.
        """
        section = f"/{link.section}/" if len(link.stem) > 1 else "/"
        if view:
            return ((f"{section} {view}",),)
        names = self._added_names(link, unseen)
        claims = []
        for pair, name in link.options.items():
            if name in names:
                value = without_numbers(pair.partition("=")[2])
                claims.append((f"{link.bare} {name}", f"{section} {name}={value}"))
        return tuple(claims)

    def _added_names(self, link: Address, unseen: Unseen) -> set[str]:
        """Return the names of the options that the link adds to a URL which the crawl has met."""
        names = set(link.options.values())
        single_names = [{name} for name in sorted(names)]
        for added in [*single_names, link.view_parameters, names]:
            if added and not unseen([without_parameters(link.url, added)]):
                return added
        # Some sites put a parameter such as `?ref=menu` on every link. The first is then the only way to its page.
        if link.base in self.bases:
            return link.view_parameters
        if link.view_parameters:
            self.bases.add(link.base)
        return set()

    def _choose_batch(self, chosen: dict[str, int], unseen: Unseen) -> None:
        """Take as many links as each family can afford to lose. The deepest go first, as lists end in pages."""
        left = self.allowances.copy()

        def can_afford(member: _Member, allowances: dict[str, int]) -> bool:
            return any(all(allowances[family] > 0 for family in claim) for claim in member.claims)

        def reserve(url: str, member: _Member) -> None:
            for family in member.families:
                left[family] -= max(_COST, _cost_of(address_of(url)))

        for url, member in self.pending.items():
            reserve(url, member)
        waiting = {url: self.queue[url] for url in unseen(list(self.queue)) if url not in chosen}
        self.queue = {}
        for url in sorted(waiting, key=lambda url: (url.count("&"), -waiting[url].steps, url)):
            member = waiting[url]
            if can_afford(member, left):
                reserve(url, member)
                chosen[url] = member.depth
                self.pending[url] = member
            elif can_afford(member, self.allowances):
                self.queue[url] = member
            else:
                self.spent[url] = member


def is_past_limits(url: str, depth: int) -> bool:
    """Return whether a URL is so long, deep or repetitive that no site means it, whatever its page would say."""
    return len(url) > MAX_URL_LENGTH or depth > MAX_DEPTH or _repeats_folders(url)


def _repeats_folders(url: str) -> bool:
    """Return whether up to four folders come four times in a row. Numbers do that in real paths, so they get eight."""
    folders = url.partition("?")[0].split("/")[3:]  # after the scheme and the host
    if len(folders) - len(set(folders)) < _REPEATS_IN_A_LOOP:
        return False
    for period in range(1, _LONGEST_CYCLE + 1):
        matches = 0
        for place in range(period, len(folders)):
            matches = matches + 1 if folders[place] == folders[place - period] else 0
            is_numeric = all(map(str.isdigit, folders[place - period : place]))
            repeats = _NUMERIC_REPEATS_IN_A_LOOP if is_numeric else _REPEATS_IN_A_LOOP
            if matches >= period * repeats:
                return True
    return False
