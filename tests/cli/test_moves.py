"""A task follows its site to a new address with one command, and a start can be taken out of it."""

import json

import pytest

from tests.server import page, redirect

NAMES = ["rye", "spelt", "oats"]


def manual(folder, names=NAMES):
    return {folder: page("Manual", *names)} | {folder + name: page(name.title()) for name in NAMES}


def moved(pages, old, new):
    return {path: redirect(path.replace(old, new)) for path in pages}


def last_changes(crawl):
    changes = json.loads(crawl.cli("changes", crawl.task, "--last", "1", "--json").stdout)
    return sorted((change["kind"], change["path"]) for change in changes)


def starts_of(crawl):
    return [job["start"] for job in json.loads((crawl.task / ".ripperoni/jobs.json").read_text())]


@pytest.mark.parametrize("way", ["force", "new address", "new scope"])
def test_one_command_follows_a_move_to_another_folder(site, crawl, way):
    site.pages |= manual("/docs/")
    crawl.cli("crawl", f"{site.url}/docs/", "--task", "t", *(["--scope", "/docs/"] if way == "new scope" else []))
    site.pages |= moved(site.pages, "/docs/", "/guide/") | manual("/guide/", NAMES[:2])
    assert "if the site has moved" in crawl.cli("update", crawl.task, expect=1).stderr
    commands = {
        "force": ["update", crawl.task, "--force"],
        "new address": ["crawl", f"{site.url}/guide/", "--task", "t"],
        "new scope": ["update", crawl.task, "--scope", "/guide/"],
    }
    crawl.cli(*commands[way])
    files = sorted(f"guide/{name}.md" for name in ["index", *NAMES])
    assert last_changes(crawl) == [("moved", path) for path in files]
    assert starts_of(crawl) == [f"{site.url}/guide/"]
    assert "4 unchanged" in crawl.cli("update", crawl.task, "--prune").stderr
    assert crawl.files() == files


def test_after_a_move_to_another_host_the_files_keep_their_names(site, other_site, crawl):
    site.pages |= manual("/")
    crawl.cli("crawl", site.url, "--task", "t")
    files, new = crawl.files(), other_site.url.replace("127.0.0.1", "localhost")
    other_site.pages |= manual("/")
    site.pages = {"/": redirect(f"{new}/")}
    crawl.cli("update", crawl.task, "--force")
    assert (crawl.files(), last_changes(crawl)) == (files, [("moved", path) for path in files])
    site.hits.clear()
    crawl.cli("update", crawl.task)
    assert (site.hits, starts_of(crawl)) == ([], [f"{new}/"])


def test_a_second_edition_is_no_move_and_can_be_forgotten(site, crawl):
    site.pages |= manual("/v1/") | manual("/v2/")
    for edition in ("v1", "v2"):
        crawl.cli("crawl", f"{site.url}/{edition}/", "--task", "t", "--llms-txt")
    assert (len(crawl.files()), len(starts_of(crawl))) == (8, 2)
    assert f"it has {site.url}/v1/, " in crawl.cli("forget", crawl.task, f"{site.url}/v3/", expect=2).stderr

    crawl.cli("forget", crawl.task, f"{site.url}/v1/")
    assert {kind for kind, _ in last_changes(crawl)} == {"removed"}
    assert (len(crawl.files()), "v1/" in crawl.read("llms.txt")) == (8, False)
    site.hits.clear()
    crawl.cli("update", crawl.task, "--prune")
    assert not [hit for hit in site.hits if "/v1/" in hit.path]
    assert {path[:3] for path in crawl.files()} == {"v2/"}
