import re

import pytest

from tests.live.applications import WordPress, mariadb
from tests.live.mirrors import changes_of, pages_of, prose, titles_of

POSTS = ["Grafting", "Late frost", "Wasps", "Pressing day", "Ladders", "Mulch", "剪定", "Harvest"]
NOT_TO_REQUEST = re.compile(r"wp-login|wp-admin|xmlrpc|nonce|action=|replytocom")
PUBLISH = """
foreach ($given as $post) {
    $id = wp_insert_post($post + ['post_status' => 'publish', 'post_author' => 1]);
    wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => 'A reader', 'comment_content' => 'Thank you.']);
}"""
LOG_IN = "echo LOGGED_IN_COOKIE, '=', rawurlencode(wp_generate_auth_cookie(1, time() + 3600, 'logged_in'));"


def post(number, title, **fields):
    return {
        "import_id": 100 + number,
        "post_title": title,
        "post_content": f"<p>{prose(title)}</p><h2>Next time</h2><p>{prose(number)}</p>",
        "post_date": f"2024-{number + 1:02}-01 09:00:00",
        "tags_input": [f"row {number % 3}"],
    } | fields


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with mariadb(tmp_path_factory.mktemp("db")) as socket:
        yield socket


@pytest.fixture
def blog(database, tmp_path_factory, theme, permalinks):
    blog = WordPress(tmp_path_factory.mktemp("blog"), database, theme, permalinks)
    posts = [post(number, title) for number, title in enumerate(POSTS)]
    posts[0]["post_content"] += (
        f"<!-- wp:nextpage --><!--nextpage--><!-- /wp:nextpage --><p>The second part. {prose('more')}</p>"
    )
    blog.evaluate(PUBLISH, [*posts, post(9, "About", post_type="page")])
    with blog.server:
        yield blog


@pytest.mark.parametrize(
    ("theme", "permalinks", "address", "is_logged_in"),
    [("twentytwentythree", "/posts/%post_id%/", "posts/{}/", False), ("twentytwentyone", "", "?p={}", True)],
)
def test_a_blog_is_mirrored_and_kept_current(blog, crawl, address, is_logged_in):
    cookies = blog.evaluate(LOG_IN) if is_logged_in else None
    crawl(blog.url, COOKIES=cookies)
    requests = blog.take_requests()
    titles = titles_of(crawl)
    assert [titles.count(title) for title in (*POSTS[1:], "About")] == [1] * len(POSTS)
    assert sum("The second part." in page for page in pages_of(crawl)) == 1
    assert len(titles) == len(POSTS) + len(["the start page", "About", "the second part"])
    assert not list(filter(NOT_TO_REQUEST.search, requests))
    assert len(requests) <= 50

    crawl(blog.url, COOKIES=cookies)
    assert changes_of(crawl) == []

    blog.evaluate("wp_update_post($given);", {"ID": 101, "post_content": prose("again")})
    blog.evaluate("wp_delete_post(103, true);")
    blog.evaluate(PUBLISH, [post(99, "Scab", post_date="2023-01-01 09:00:00")])
    crawl(blog.url, COOKIES=cookies)
    expected = [("changed", 101), ("new", 199), ("removed", 103)]
    assert changes_of(crawl) == [(outcome, address.format(number)) for outcome, number in expected]
