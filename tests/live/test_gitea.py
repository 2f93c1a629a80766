import re

import pytest

from tests.live.gitea import REPOSITORY, Gitea, encoded
from tests.live.mirrors import prose
from tests.live.surveys import Survey

# Some of these names are also those of Gitea's views and actions.
FILES = ["README.md", "docs/cleaning.md", "docs/blame.md", "docs/commits/style.md"]
WIKI_PAGES = ["Home", "Timeline", "blame", "prefs", "activity", "Watch", "Delete"]
PARTS = ["screw", "tray", "basket", "handle", "spout", "hopper", "frame", "ratchet", "lid", "sieve", "stand", "mill"]
ISSUES = ["Juice is cloudy", "Sort", "Star", "Delete old cloths", "Rust", *(f"The {part} is worn" for part in PARTS)]
CLOSED_ISSUES = ["Juice is cloudy", "Rust"]
VERSIONS = ["v1.0", "v1.1"]
ACTIONS = re.compile(
    r"/action/|/_(?:new|edit|delete|upload|diffpatch)\b|action=_(?:new|edit|delete)|/(?:fork|logout)\b"
)
# Paths within the repository, for each kind of view that the platform's entry refuses.
VIEWS = [
    "/commit/{commit}",
    "/src/commit/{commit}",
    "/src/tag/v1.0/README.md",
    "/src/branch/main/README.md?display=source",
    "/raw/branch/main/README.md",
    "/blame/branch/main/README.md",
    "/commits/branch/main/README.md",
    "/commits/tag/v1.0",
    "/rss/branch/main",
    "/find/branch/main",
    "/compare/v1.0...main",
    "/activity/monthly",
    "/wiki/Timeline?action=_revision",
    "/issues?labels=1",
    "/issues?assignee=1",
    "/issues?type=all&state=open&milestone=1",
    "/issues?type=all&state=open&project=-1",
    "/issues?type=all&state=open&sort=oldest",
]


def seed_files(gitea):
    pages = {}
    for name in FILES:
        draft = gitea.api("POST", f"contents/{name}", content=encoded(f"Superseded. {prose(0)}"), message=f"Add {name}")
        final = encoded(f"# About {name}\n\n{prose(name)}")
        gitea.api("PUT", f"contents/{name}", content=final, sha=draft["content"]["sha"], message=f"Rewrite {name}")
        path = REPOSITORY if name == "README.md" else f"{REPOSITORY}/src/branch/main/{name}"
        pages[path] = [prose(name)]
    return pages


def seed_wiki(gitea):
    pages = {}
    for title in WIKI_PAGES:
        gitea.api("POST", "wiki/new", title=title, content_base64=encoded(f"Superseded. {prose(0)}"))
        gitea.api("PATCH", f"wiki/page/{title}", title=title, content_base64=encoded(prose(title)))
        path = f"{REPOSITORY}/wiki" if title == "Home" else f"{REPOSITORY}/wiki/{title}"
        pages[path] = [prose(title)]
    return pages


def seed_issues(gitea):
    labels = [gitea.api("POST", "labels", name=name, color="#447733") for name in ("fault", "wish")]
    milestones = [gitea.api("POST", "milestones", title=title) for title in ("Spring", "Autumn")]
    pages = {}
    for number, title in enumerate(ISSUES, start=1):
        filing = {"labels": [labels[number % 2]["id"]], "milestone": milestones[number % 2]["id"]}
        gitea.api("POST", "issues", title=title, body=prose(title), closed=title in CLOSED_ISSUES, **filing)
        replies = [prose(f"{title} {place}") for place in range(number % 3)]
        for reply in replies:
            gitea.api("POST", f"issues/{number}/comments", body=reply)
        pages[f"{REPOSITORY}/issues/{number}"] = [prose(title), *replies]

    # Its URL has no extension, and lies outside the start folder.
    attachment = gitea.attach("issues/1", "measurements.txt", prose("measurements"))
    pages[f"/attachments/{attachment['uuid']}"] = [prose("measurements")]
    return pages


def seed_pull_request(gitea):
    name = "docs/filter.md"
    gitea.api("POST", f"contents/{name}", content=encoded(prose(name)), new_branch="filter", message="Add a filter")
    pull = gitea.api("POST", "pulls", base="main", head="filter", title="Filter the juice", body=prose("pull"))
    return {
        f"{REPOSITORY}/pulls/{pull['number']}": [prose("pull")],
        f"{REPOSITORY}/src/branch/filter/{name}": [prose(name)],
    }


def seed_releases(gitea):
    pages = {}
    for version in VERSIONS:
        release = gitea.api("POST", "releases", tag_name=version, name=f"Press {version}", body=prose(version))
        gitea.attach(f"releases/{release['id']}", "notes.txt", prose(f"notes {version}"))
        pages[f"{REPOSITORY}/releases/tag/{version}"] = [prose(version)]
        pages[f"{REPOSITORY}/releases/download/{version}/notes.txt"] = [prose(f"notes {version}")]
    return pages


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with Gitea(tmp_path_factory.mktemp("gitea")) as gitea:
        gitea.create_repository()
        gitea.real_pages = {}
        for seed in (seed_files, seed_wiki, seed_issues, seed_pull_request, seed_releases):
            gitea.real_pages |= seed(gitea)
        yield gitea


@pytest.fixture(scope="module")
def survey(gitea, tmp_path_factory):
    return Survey(gitea, REPOSITORY, gitea.real_pages, tmp_path_factory.mktemp("mirror"))


def test_the_text_of_every_real_page_is_saved(survey):
    assert survey.lost_texts() == []


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_exists_but_is_not_requested(gitea, survey, view):
    commit = gitea.api("GET", "branches/main")["commit"]["id"]
    path = REPOSITORY + view.format(commit=commit)
    status, _ = gitea.request(path)
    assert status == 200
    assert survey.was_refused_as_view(path)


def test_no_action_is_requested(survey):
    assert survey.requested(ACTIONS) == []
    assert survey.writing_requests() == []


def test_files_and_requests_are_in_proportion(survey):
    assert len(survey.files) <= survey.file_budget
    assert len(survey.requests) <= survey.request_budget


def test_a_second_run_finds_no_page_new_or_removed(survey):
    assert survey.pages_come_or_gone() == []
