import re

import pytest

from tests.live.mirrors import prose
from tests.live.surveys import Survey
from tests.live.trac import Trac

# Some of these names are also those of Trac's views and actions.
LINKED = ["Pruning", "Pruning/Winter", "Harvest", "Timeline", "prefs", "Team/prefs", "query", "blame", "Delete"]
WIKI_PAGES = [*LINKED, "Orphan"]
TREES = ["apple", "pear", "plum", "quince", "medlar", "cherry", "damson", "walnut", "fig", "mulberry", "hazel", "peach"]
TICKETS = [
    "The gate sags",
    "Wasps in the shed",
    "Edit",
    "Log out",
    "Blunt saw",
    *(f"Stake the {tree}" for tree in TREES),
]
CLOSED_TICKETS = ["Wasps in the shed", "Blunt saw"]
MILESTONES = ["Spring", "Autumn"]
FILES = ["planting.txt", "watering.txt"]
ATTACHMENTS = [
    {"realm": "ticket", "parent": "1", "name": "hinges.txt", "text": prose("hinges")},
    {"realm": "wiki", "parent": "Harvest", "name": "yields.txt", "text": prose("yields")},
]
ACTIONS = re.compile(r"action=(?:edit|delete|new|rename)|replyto=|^/logout")
# These stand for each kind of view that the platform's entry refuses.
VIEWS = [
    "/wiki/Harvest?action=history",
    "/wiki/Harvest?action=diff&version=2",
    "/wiki/Harvest?format=txt",
    "/ticket/1?format=rss",
    "/report/1?asc=1&sort=owner",
    "/query?group=status&milestone=Spring",
    "/timeline?from=2020-03-01T00:00:00Z&precision=second",
    "/browser/planting.txt?rev={commit}",
    "/browser/planting.txt?order=name",
    "/prefs",
]


def wiki():
    """Return the versions of each page, oldest first."""
    pages = {name: [f"Superseded. {prose(0)}", f"= {name} =\n{prose(name)} See UnwrittenPage."] for name in WIKI_PAGES}
    links = "".join(f"\n * [wiki:{name}]" for name in LINKED)
    pages["WikiStart"] = [f"= The orchard =\n{prose('start')}\n{links}\n\nSee the TitleIndex too."]
    pages["TitleIndex"] = ["[[TitleIndex]]"]
    return pages


def ticket(number, summary):
    fields = {"summary": summary, "description": prose(summary), "milestone": MILESTONES[number % 2]}
    if summary in CLOSED_TICKETS:
        fields |= {"status": "closed", "resolution": "fixed"}
    return {"fields": fields, "comments": [prose(f"{summary} {place}") for place in range(number % 3)]}


def real_pages(trac):
    pages = {"/": [prose("start")]}
    for name in WIKI_PAGES:
        pages[f"/wiki/{name}"] = [prose(name)]
    for name in MILESTONES:
        pages[f"/milestone/{name}"] = [prose(name)]
    for name in FILES:
        pages[f"/browser/{name}"] = [prose(name)]
        pages[f"/changeset/{trac.last_commit_of(name)}"] = [f"Write {name}"]
    for number, summary in enumerate(TICKETS, start=1):
        pages[f"/ticket/{number}"] = [prose(summary), *ticket(number, summary)["comments"]]
    for attachment in ATTACHMENTS:
        pages["/attachment/{realm}/{parent}/{name}".format_map(attachment)] = [attachment["text"]]
    return pages


@pytest.fixture(scope="module")
def trac(tmp_path_factory):
    trac = Trac(tmp_path_factory.mktemp("trac"))
    for name in FILES:
        trac.commit(name, f"Superseded. {prose(0)}")
        trac.commit(name, prose(name))
    content = {
        "wiki": wiki(),
        "milestones": {name: prose(name) for name in MILESTONES},
        "tickets": [ticket(number, summary) for number, summary in enumerate(TICKETS, start=1)],
        "attachments": ATTACHMENTS,
    }
    trac.seed(content)
    with trac:
        yield trac


@pytest.fixture(scope="module")
def survey(trac, tmp_path_factory):
    return Survey(trac, "/", real_pages(trac), tmp_path_factory.mktemp("mirror"))


def test_every_real_page_is_saved_with_its_text(survey):
    assert survey.unsaved_pages() == []
    assert survey.lost_texts() == []


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_exists_but_is_not_requested(trac, survey, view):
    path = view.format(commit=trac.last_commit_of("planting.txt"))
    status, _ = trac.request(path)
    assert status == 200
    assert survey.was_refused_as_view(path)


def test_a_page_that_nobody_has_written_is_not_requested(survey):
    assert survey.was_refused_as_view("/wiki/UnwrittenPage")


def test_no_action_is_requested(survey):
    assert survey.requested(ACTIONS) == []
    assert survey.writing_requests() == []


def test_files_and_requests_are_in_proportion(survey):
    assert len(survey.files) <= survey.file_budget
    assert len(survey.requests) <= survey.request_budget


def test_a_second_run_finds_no_page_new_or_removed(survey):
    assert survey.pages_come_or_gone() == []
