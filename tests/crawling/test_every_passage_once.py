"""On seeded sites that look as suspicious as can be, the crawl ends, and the mirror has every passage once."""

import datetime
import random
import re
from collections import Counter

import pytest

from tests.crawling.walking import walk
from tests.store.tasks import Task

SUSPICIOUS = ["tag", "history", "print", "delete", "search", "page", "sort", "feed"]
PLAIN = ["flour", "salt", "oven", "rest", "fold", "crust", "yeast", "steam", "rye", "spelt", "malt", "seed"]
PATHS = ["/{}", "/{}/", "/{}/{}", "/{}/{}/", "/{}-{}.html", "/{}/{}/{}", "/{}/{number}", "/a?{}={}", "/{}?id={number}"]
ARTICLES_ON_A_PAGE = 4


def html(title, content, menu=(), head=""):
    nav = "".join(f'<a href="{path}">{label}</a>' for path, label in menu)
    return f"<title>{title}</title>{head}<nav>{nav}</nav><main><h1>{title}</h1>{content}</main>"


class Article:
    def __init__(self, chance, number):
        self.path = chance.choice(PATHS).format(*chance.choices(SUSPICIOUS, k=3), number=chance.randrange(2, 9))
        self.title = " ".join(chance.choices(SUSPICIOUS, k=chance.randint(1, 3))).capitalize()
        count = chance.choice([1, 2, 5, 40])
        self.passages = [f"{' '.join(chance.choices(PLAIN, k=12))} a{number}p{place}z." for place in range(count)]
        self.menu = []

    def is_spelled_as_an_action(self):
        """A verb as a parameter, on a record's id or on a button is a strong sign, and such a link is not requested."""
        is_button = self.title in ("Delete", "Delete page", "Delete page page")
        signs = r"delete|\?" if is_button else r"delete(?:=|.*\d)"
        return re.search(signs, self.path) is not None

    def html(self, head=""):
        return html(self.title, "".join(f"<p>{passage}</p>" for passage in self.passages), self.menu, head)

    def excerpt(self):
        return f'<h2><a href="{self.path}">{self.title}</a></h2><p>May 5, 2024</p><p>{self.passages[0]}</p>'


class SeededSite:
    """Some articles are reached from other articles, and the rest only through an archive of excerpts."""

    def __init__(self, seed):
        chance = random.Random(seed)
        by_path = {article.path: article for article in (Article(chance, number) for number in range(30))}
        self.articles = [article for article in by_path.values() if not article.is_spelled_as_an_action()]
        self.pages = {}
        self.archived = self.articles[:12]
        for place, article in enumerate(self.articles[12:], start=12):
            chance.choice(self.articles[:place]).menu.append((article.path, article.title))
        copies = {self._copy_path(article, chance): article for article in chance.sample(self.articles, 8)}
        for path, article in copies.items():
            article.menu.append((path, "Another way to read this"))
        for path, article in copies.items():
            self.pages[path] = article.html(chance.choice(["", f'<link rel="canonical" href="{article.path}">']))
        self.pages |= {article.path: article.html() for article in self.articles}
        traps = chance.sample(["/calendar/2024-01", "/shelf?size=s", "/maze/"], chance.randint(1, 3))
        menu = [(path, "More") for path in ["/archive", *traps]]
        self.pages["/"] = html("Home", "<p>Welcome to a bakery that writes its recipes down.</p>", menu)

    def _copy_path(self, article, chance):
        joiner = "&" if "?" in article.path else "?"
        ending = chance.choice(["print=1", "sort=date", "ref=feed"])
        return chance.choice([f"{article.path}{joiner}{ending}", f"/mirror{article.path}"])

    def __call__(self, path):
        if path in self.pages:
            return self.pages[path]
        if "probe" in path:
            return None
        answer = {"/archi": self._archive, "/calen": self._calendar, "/shelf": self._shelf, "/maze/": self._maze}
        return answer[path[:6]](path) if path[:6] in answer else None

    def _archive(self, path):
        number = int(path.partition("=")[2] or 1)
        shown = self.archived[(number - 1) * ARTICLES_ON_A_PAGE :][:ARTICLES_ON_A_PAGE]
        content = "".join(article.excerpt() for article in shown) or "<p>Nothing more.</p>"
        return html(f"Archive, page {number}", content, [(f"/archive?page={number + 1}", "Older")])

    def _calendar(self, path):
        month = datetime.date.fromisoformat(f"{path[-7:]}-01")
        following = month + datetime.timedelta(31)
        return html(f"{month:%B %Y}", "<p>No events.</p>", [(f"/calendar/{following:%Y-%m}", "Next")])

    def _shelf(self, path):
        filters = [(f"{path}&{name}={value}", value) for name in ("size", "grain", "sort") for value in "abc"]
        shown = random.Random(path).sample(self.archived, 3)
        return html("Shelf", "".join(article.excerpt() for article in shown), filters)

    def _maze(self, path):
        return html("Maze", "<p>All the corridors are alike.</p>", [("left/", "Left"), ("right/", "Right")])


@pytest.mark.parametrize("seed", range(25))
def test_every_passage_is_in_the_mirror_once_in_either_order(tmp_path, seed):
    site, mirrors = SeededSite(seed), []
    for backwards in (False, True):
        task = Task(tmp_path / str(backwards))
        walk(task, site, backwards=backwards)
        words = Counter((task.root / "llms-full.txt").read_text().split())
        for article in site.articles:
            counts = {words[passage.split()[-1]] for passage in article.passages}
            assert counts == {1}, task.entries().get(article.path)
        mirrors.append(task.listed())
    assert mirrors[0] == mirrors[1]
