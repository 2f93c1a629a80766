"""A bad night at the site never damages the mirror and never passes for a good one. A real change goes through."""

import random
import shutil

import pytest

from tests.crawling.walking import walk
from tests.server import Reply, redirect
from tests.store.tasks import Task

PATHS = [f"/p{number}" for number in range(12)]


def page(title, text, *links):
    words = random.Random(text).choices(["flour", "salt", "oven", "rest", "fold"], k=60)
    nav = "".join(f'<a href="{link}">go</a>' for link in links)
    return f"<nav>{nav}</nav><main><h1>{title}</h1><p>{' '.join(words)}</p></main>"


def site(paths=PATHS, edition="", home_links=()):
    return {path: page(path, path + edition) for path in paths} | {"/": page("Home", edition, *paths, *home_links)}


def everywhere(answer):
    return {path: answer(path) for path in PATHS}


OUTAGES = {
    "one notice": everywhere(lambda _: "<h1>メンテナンス中</h1><p>しばらくお待ちください。</p>")
    | {"/": "<p>メンテナンス中</p>"},
    "a notice under each title": everywhere(lambda path: page(path, "The database is down")),
    "a notice with an id": everywhere(lambda path: f"<p>Fehler bei {path} um 03:{10 + len(path)}, {hash(path):x}9</p>"),
    "a notice on most pages": dict.fromkeys(PATHS[:8], page("Session expired", "expired")),
    "404": everywhere(lambda _: None),
    "404 with the start page": everywhere(lambda _: None) | {"/": None},
    "soft 404": everywhere(lambda _: "<h1>Page not found</h1>"),
    "redirects home": everywhere(lambda _: redirect("/")),
    "redirects to a notice": everywhere(lambda _: redirect("/down", 302)) | {"/down": page("Down", "down")},
}


def contents(task):
    paths = (path for path in task.root.rglob("*") if path.is_file() and path.name != "manifest.jsonl")
    return {str(path.relative_to(task.root)): path.read_bytes() for path in paths if ".ripperoni" not in path.parts}


@pytest.mark.parametrize("night", OUTAGES)
def test_an_outage_changes_nothing_and_says_so(task, night):
    walk(task, site())
    before = contents(task)
    for _ in range(2):
        walk(task, site() | OUTAGES[night], prune=True)
        assert contents(task) == before
        assert task.start_fault or "--force" in task.report.faults[0]
        assert not {"removed", "changed", "new"} & set(task.outcomes().values())
    walk(task, site(), prune=True)
    assert (contents(task), task.report.faults, set(task.outcomes().values())) == (before, [], {"unchanged"})
    assert not list(task.root.glob(".ripperoni/held/*"))


@pytest.mark.parametrize("night", ["404", "redirects to a notice", "a notice on most pages"])
def test_force_accepts_it_once_and_for_all(task, night):
    walk(task, site())
    before = contents(task)
    for force in (True, False):
        walk(task, site() | OUTAGES[night], prune=True, force=force)
        assert (task.report.faults, contents(task) != before) == ([], True)


@pytest.mark.parametrize(
    "changed",
    [
        site(edition="rewritten"),
        site([f"/new{number}" for number in range(10)], "rebuilt"),
        site(PATHS[:9]),
        {path: html + "<main><p>" + "A new legal notice. " * 20 for path, html in site(edition="redesigned").items()},
    ],
)
def test_a_real_change_goes_through_unaided(task, changed):
    walk(task, site())
    requested = walk(task, changed, prune=True)
    assert (task.report.faults, task.listed()) == ([], sorted(changed))
    assert len(requested) == len(set(requested))


def test_an_expired_login_loses_no_private_page(task):
    walk(task, site([*PATHS, "/private"], home_links=["/logout"]))
    for _ in range(2):
        walk(task, site(home_links=["/login"]), prune=True)
        assert "no longer offers to log out" in task.report.faults[0]
        assert "/private" in task.listed()
    walk(task, site(home_links=["/logout"]), prune=True)
    assert (task.report.faults, "private.md" in task.files()) == ([], False)


@pytest.mark.parametrize("seed", range(4))
def test_twenty_mixed_nights_end_like_a_fresh_crawl(task, tmp_path, seed):
    chance = random.Random(seed)
    texts = {path: path for path in PATHS}
    for night in range(20):
        texts[chance.choice(sorted(texts))] = f"edit {night}"
        if chance.random() < 0.3:
            texts[f"/q{night}"] = f"new {night}"
        if chance.random() < 0.2:
            del texts[chance.choice(sorted(texts))]
        pages = {path: page(path, text) for path, text in texts.items()} | {"/": page("Home", "", *texts)}
        faults = OUTAGES | {"errors": everywhere(lambda _: Reply(status=302, headers={"Location": "/login"}))}
        is_bad = 0 < night < 19 and chance.random() < 0.5
        walk(task, pages | faults[chance.choice(sorted(faults))] if is_bad else pages, prune=True)
    walk(fresh := Task(tmp_path / "fresh"), pages)
    assert (task.report.faults, contents(task)) == ([], contents(fresh))


def test_a_failed_request_holds_back_an_apology_but_not_a_rewrite(task):
    def with_failed_request(html):
        return site() | {"/p1": Reply(html, headers={"X-Incomplete": "1"})}

    walk(task, site())
    walk(task, with_failed_request("<h1>p1</h1><p>Something went wrong.</p>"))
    assert (task.report.faults, task.outcomes()["/p1"]) == ([], "failed")
    assert "went wrong" not in (task.root / "p1.md").read_text()
    walk(task, with_failed_request(page("p1", "rewritten").replace("salt", "a pinch of salt")))
    assert (task.report.faults, task.outcomes()["/p1"]) == ([], "changed")


def filled(paths):
    return {path: f"<main><h1>{path}</h1><p>This position has been filled. Thank you.</p></main>" for path in paths}


def test_odd_pages_are_quarantined_while_the_rest_lands_and_are_accepted_if_they_stay(task):
    walk(task, site())
    later = site([*PATHS, "/fresh", "/unlucky"]) | filled([*PATHS[:3], "/unlucky"])
    walk(task, later)
    assert (task.report.faults, task.report.failure_share) == ([], 0)
    assert [path for path, outcome in task.outcomes().items() if outcome == "failed"] == [*PATHS[:3], "/unlucky"]
    assert "/fresh" in task.listed()
    assert not any(b"filled" in content for content in contents(task).values())
    walk(task, later)
    assert [task.outcomes()[path] for path in [*PATHS[:3], "/unlucky"]] == ["changed"] * 3 + ["new"]


def test_a_notice_on_two_pages_replaces_and_deletes_neither(task):
    walk(task, site())
    before = contents(task)
    walk(task, site() | dict.fromkeys(PATHS[:2], "<h1>Maintenance</h1><p>We will be back soon.</p>"), prune=True)
    assert contents(task) == before


def test_a_notice_that_comes_back_after_a_good_night_is_quarantined_again(task):
    for is_bad in (False, True, False, True):
        walk(task, site() | filled(PATHS[: 3 * is_bad]))
        assert "filled" not in (task.root / "p0.md").read_text()


def test_an_edit_to_a_paragraph_that_products_share_lands_at_once(task):
    def shop(word):
        shared = f"<p>All our tins are {word} by hand{', and then packed with care' * 9}.</p>"
        return site() | {path: f"<main><h1>Tin {path}</h1><p>Size {path}.</p>{shared}</main>" for path in PATHS[:8]}

    walk(task, shop("made"))
    walk(task, shop("pressed"))
    assert (task.report.faults, [task.outcomes()[path] for path in PATHS[:8]]) == ([], ["changed"] * 8)


@pytest.mark.parametrize("answer", [redirect("/all"), None])
def test_pages_that_are_merged_into_one_are_no_loss(task, answer):
    walk(task, site())
    whole = "".join(page(path, path).replace("main>", "section>") for path in PATHS[:11])
    walk(task, site([PATHS[11], "/all"]) | dict.fromkeys(PATHS[:11], answer) | {"/all": f"<main>{whole}</main>"})
    assert (task.report.faults, task.listed()) == ([], ["/", "/all", PATHS[11]])


def test_a_front_page_with_all_new_stories_cuts_nothing_off(task):
    for night in range(4):
        walk(task, site([f"/{night}{path}" for path in PATHS], edition=str(night)), max_pages=4)
        assert task.report.faults == []


def test_a_removal_is_news_once_and_is_checked_ever_more_rarely(task):
    walk(task, site())
    checks, outcomes = [], []
    for night in range(17):
        if "/p11" in walk(task, site(PATHS[:11])):
            checks.append(night)
        outcomes.append(task.outcomes()["/p11"])
    assert (checks, outcomes) == ([0, 1, 3, 7, 15], ["removed"] + ["skipped"] * 16)
    assert "/p11" not in walk(task, site(PATHS[:11]), prune=True)
    assert "p11.md" not in task.files()


def test_a_link_to_a_removed_page_brings_it_back_at_once(task):
    for paths in [PATHS] + [PATHS[:11]] * 5 + [PATHS]:
        walk(task, site(paths))
    assert "/p11" in task.listed()


def test_a_clone_of_a_mirror_with_old_removals_goes_on(task):
    for count in (12, 9, 6, 4):
        walk(task, site(PATHS[:count]))
    shutil.rmtree(task.root / ".ripperoni")
    walk(task, site(PATHS[:4]))
    assert (task.report.faults, task.report.counts["removed"], len(task.listed())) == ([], 0, 5)


def test_a_hundred_nights_need_no_force_and_let_no_outage_in(task, tmp_path):
    chance, outages = random.Random(1), 0
    texts = {f"/p{number}": [f"first {number}"] for number in range(24)}
    redirects = {}
    for night in range(100):
        if 0 < night < 98:
            _edit(texts, redirects, chance, night)
        pages = redirects | {path: _merged(path, parts) for path, parts in texts.items()}
        pages["/"] = page("Home", "", *texts)
        if 0 < night < 98 and night % 7 == 0:
            struck = chance.sample(sorted(texts), chance.choice([3, 5, len(texts)]))
            is_sitewide = len(struck) == len(texts)
            answers = [f"<h1>OUTAGE</h1><p>Back at 03:{night % 60:02}.</p>", *[None, redirect("/")] * is_sitewide]
            walk(task, pages | dict.fromkeys(struck, chance.choice(answers)), prune=True)
            outages += 1
            assert bool(task.report.faults) == is_sitewide
            assert set(struck) & set(task.listed()) == set(struck) - {f"/q{night}"}
        else:
            walk(task, pages, prune=True)
            assert task.report.faults == []
        assert not any(b"OUTAGE" in content for content in contents(task).values())
    walk(fresh := Task(tmp_path / "fresh"), pages)
    assert (outages, contents(task)) == (13, contents(fresh))


def _merged(path, parts):
    paragraphs = "".join(page(path, part).partition("</h1>")[2].removesuffix("</main>") for part in parts)
    return f"<main><h1>{path}</h1>{paragraphs}</main>"


def _edit(texts, redirects, chance, night):
    kind = chance.choice(["edit", "edit", "add", "add", "add", "remove", "merge", "fill"])
    first, *others = chance.sample(sorted(texts), 3)
    if kind == "add" or len(texts) < 20:
        texts[f"/q{night}"] = [f"new {night}"]
    elif kind == "edit":
        texts[first][0] = f"edit {night}"
    elif kind == "remove":
        del texts[first]
    elif kind == "fill":
        texts |= {path: [f"filled {night}"] for path in (first, *others)}
    else:
        for other in others:
            texts[first] += texts.pop(other)
            redirects[other] = redirect(first)
