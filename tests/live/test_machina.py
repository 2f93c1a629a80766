import re

import pytest

from tests.live.django_sites import DjangoSite
from tests.live.mirrors import prose
from tests.live.surveys import Survey

ACTIONS = re.compile(
    r"/(?:lock|unlock|move|create|update|edit|delete|vote|subscribe|unsubscribe|approve|disapprove|logout)/"
    r"|/change/|/mark/"
)


def thread(subject, length=2, **features):
    return {"subject": subject, "posts": [prose(f"{subject} {place}") for place in range(length)], **features}


def board(name, *threads):
    return {"name": name, "description": f"All about {name.lower()}, from planting to picking.", "threads": threads}


BOARDS = [
    board(
        "Apples",
        thread("Canker on young trees", 11),
        thread("Which rootstock", 6, poll=["Dwarfing", "Vigorous"]),
        thread("Thinning in June", 1),
        thread("A pruning calendar", attachment=prose("calendar")),
        thread("Storing the crop", 3, is_locked=True),
        thread("Crème de pommes"),
    ),
    # These subjects read like actions, but lead to threads.
    board("Sheds", thread("Lock"), thread("Delete my account"), thread("How do I log out", 5), thread("Move")),
    board("Pears", thread("Rust on the leaves", 4), thread("Perry"), thread("Espaliers", 9)),
]


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    with DjangoSite(tmp_path_factory.mktemp("forum"), "machina") as forum:
        seeded = forum.seed(BOARDS)
        forum.real_pages, forum.moderator_cookie = seeded["pages"], seeded["cookie"]
        yield forum


@pytest.fixture(scope="module")
def survey(forum, tmp_path_factory):
    return Survey(forum, "/", forum.real_pages, tmp_path_factory.mktemp("mirror"))


@pytest.fixture(scope="module")
def moderator_survey(forum, tmp_path_factory):
    login = ("--set", f"RIPPERONI_COOKIES={forum.moderator_cookie}")
    return Survey(forum, "/", forum.real_pages, tmp_path_factory.mktemp("moderated"), *login)


def test_every_real_page_is_saved_with_its_text(survey):
    assert survey.unsaved_pages() == []
    assert survey.lost_texts() == []


def test_no_action_is_requested(survey):
    assert survey.requested(ACTIONS) == []
    assert survey.writing_requests() == []


def test_files_and_requests_are_in_proportion(survey):
    assert len(survey.files) <= survey.file_budget
    assert len(survey.requests) <= survey.request_budget


def test_a_second_run_finds_no_page_new_or_removed(survey):
    assert survey.pages_come_or_gone() == []


def test_a_moderator_gets_every_real_page_too(moderator_survey):
    assert moderator_survey.unsaved_pages() == []
    assert moderator_survey.lost_texts() == []


def test_no_action_is_requested_as_a_moderator(moderator_survey):
    # The crawl was offered each of these, so it was indeed logged in as a moderator.
    for offer in ("/lock/", "/unlock/", "/update/", "/delete/", "/mark/", "/subscribe/", "/unsubscribe/", "/logout/"):
        assert any(offer in path for path in moderator_survey.manifest), offer
    assert moderator_survey.requested(ACTIONS) == []
    assert moderator_survey.writing_requests() == []


@pytest.mark.usefixtures("moderator_survey")
def test_the_moderator_is_still_logged_in_afterwards(forum):
    status, _ = forum.request("/moderation/queue/", headers={"Cookie": forum.moderator_cookie})
    assert status == 200
