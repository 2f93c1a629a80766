"""A page whose relative times or view counts have moved is unchanged. Any other figure is a change."""

import pytest

from ripperoni_scrapy import Document
from tests.crawling.walking import walk

ROW = '<div class="row"><div><a href="/t">{}</a></div><div>{}</div><div>{}</div></div>'.format
GRID = f"<div><div>{ROW('Topic', 'Replies', 'Views')}</div><div>{ROW('Relay chatters', '{}', '{}')}</div></div>".format
TABLE = "<table><tr><th>Topic<th>Replies<th>Views<tr><td>Relay chatters<td>{}<td>{}</table>".format


def post(markup):
    return {"/": f"<main><h1>Relay</h1><p>{'It chatters when the kiln is hot. ' * 9}</p><div>{markup}</div></main>"}


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ('<time datetime="2024-03-02T10:00:00Z">3 minutes ago</time>', "2024-03-02"),
        ('<time datetime="2024-03-02T10:00:00Z">Yesterday at 10:00 AM</time>', "2024-03-02"),
        ('<time datetime="2024-03-02T10:00:00+01:00">vor 3 Minuten</time>', "2024-03-02"),
        ('<time datetime="2024-03-02">3 天前</time>', "2024-03-02"),
        ('<span title="March 2, 2024 at 10:00">about an hour ago</span>', "2024-03-02"),
        ('<span class="age" data-time="1709373600000">3d</span>', "2024-03-02"),
        ('<abbr class="date" data-created="1709373600">2 years ago</abbr>', "2024-03-02"),
        ('<span title="2024-03-02T10:00"><a href="/c">5 hours ago</a></span>', "[2024-03-02](/c)"),
        (
            '<a title="See it" href="/log?from=2024-03-02T10%3A00">7 years</a> ago',
            "[2024-03-02](/log?from=2024-03-02T10%3A00)",
        ),
        ('<time datetime="2024-12-24">Christmas Eve</time>', "Christmas Eve"),
        ('<time datetime="2024-03-02T10:00">10:00</time>', "10:00"),
        ('<time datetime="PT3H">3h</time>', "3h"),
        ('<a title="The story" href="/2024/03/02/flood">100 years ago</a>', "[100 years ago](/2024/03/02/flood)"),
    ],
)
def test_a_relative_time_becomes_the_date_in_its_markup(markup, written):
    assert Document(f"<p>Posted {markup}.</p>").content() == f"Posted {written}."


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("Asked 3 minutes ago", "Asked a day ago", "unchanged"),
        ("Asked just now", "Asked 2 weeks, 1 day ago", "unchanged"),
        ("Gefragt vor 59 Minuten", "Gefragt vor 2 Stunden", "unchanged"),
        ("Read by 9 views", "Read by 1.2k views", "unchanged"),
        ("<dl><dt>Views<dd>99</dl>", "<dl><dt>Views<dd>1K</dl>", "unchanged"),
        (GRID(2, 9), GRID(2, 10), "unchanged"),
        (GRID(2, 9).replace("Views", "<!---->Views"), GRID(2, 10).replace("Views", "<!---->Views"), "unchanged"),
        (TABLE(2, 9), TABLE(2, 10), "unchanged"),
        (GRID(2, 9), GRID(3, 9), "changed"),
        (TABLE(2, 9), TABLE(3, 9), "changed"),
        ("£12.50, 3 in stock", "£12.50, 2 in stock", "changed"),
        ("Ships in 3 days", "Ships in 5 days", "changed"),
        ("The free plan allows 900 views a month.", "The free plan allows 500 views a month.", "changed"),
        ("Throw it out if it was fed 2 days ago.", "Throw it out if it was fed 7 days ago.", "changed"),
        ("<b>The free plan allows 900 views a month.</b>", "<b>The free plan allows 500 views a month.</b>", "changed"),
        ("如果酵母是在2天前喂的，就把它扔掉重新开始。", "如果酵母是在7天前喂的，就把它扔掉重新开始。", "changed"),
        ("发布于2天前。", "发布于3天前。", "unchanged"),
        ("This page has been viewed 9 times.", "This page has been viewed 10 times.", "unchanged"),
        ("It opens today", "It opens", "changed"),
        ("<pre>git log --since '2 days ago'</pre>", "<pre>git log --since '3 days ago'</pre>", "changed"),
    ],
)
def test_only_a_counter_may_move_unreported(task, before, after, outcome):
    walk(task, post(before))
    files = [(task.root / name).read_bytes() for name in ("index.md", "index.json")]
    walk(task, post(after))
    assert task.outcomes()["/"] == outcome
    assert ([(task.root / name).read_bytes() for name in ("index.md", "index.json")] == files) == (outcome != "changed")
