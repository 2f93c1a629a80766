"""What only resembles a diff, a callout, a file tree or a pager is left as it was written."""

import pytest

from ripperoni_scrapy import Document, MarkdownConverter

TEXT = "<p>Raise the heat slowly for the first two hours, so that the last water leaves the clay.</p>"
ARROW = '<svg class="lucide lucide-chevron-right"></svg>'


def content(inside):
    return Document(f"<main><article>{inside}</article></main>", "https://example.com/docs/a/").content()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<pre><span class="line">a</span>\n<span class="line" data-diff="add">b</span></pre>', "```diff\n a\n+b\n```"),
        ('<pre><div class="line-removed">a</div><div class="line-added">b</div></pre>', "```diff\n-a\n+b\n```"),
        ('<pre><span class="line del">-a</span>\n<span class="line add">+b</span></pre>', "```\n-a\n+b\n```"),
        ('<pre><span class="line">set.<span class="add">add</span>(1)</span></pre>', "```\nset.add(1)\n```"),
        ('<pre><div class="add-margin">a</div><div class="address">b</div></pre>', "```\na\nb\n```"),
    ],
)
def test_only_whole_marked_lines_get_signs(html, expected):
    assert MarkdownConverter.convert(html) == expected


@pytest.mark.parametrize(
    ("attributes", "start"),
    [
        ('class="flex border bg-amber-50"', "> [!WARNING]\n> Hot."),
        ('data-type="tip"', "> [!TIP]\n> Hot."),
        ('class="flex border bg-white"', "Hot."),
    ],
)
def test_a_box_with_an_icon_is_an_alert_if_it_has_a_kind(attributes, start):
    assert MarkdownConverter.convert(f"<div {attributes}><svg></svg><p>Hot.</p></div>") == start


def test_a_button_keeps_words_of_a_sentence_but_not_an_action():
    html = """<p>Each kiln has a <button>thermocouple</button> behind its lining.</p><div><button>Copy page</button></div>
        <table><tr><td><button>Edit</button></td><td>a</td></tr><tr><td><button>Edit</button></td><td>b</td></tr></table>"""
    markdown = MarkdownConverter.convert(html)
    assert markdown.startswith("Each kiln has a thermocouple behind its lining.")
    assert "Copy" not in markdown
    assert "Edit" not in markdown


def test_an_accordion_with_icons_is_no_file_tree():
    html = '<div><button aria-expanded="true"><svg></svg>Why slowly?</button><div><p>See kiln.toml</p></div></div>'
    assert MarkdownConverter.convert(html) == "Why slowly?\n\nSee kiln.toml"


def test_a_trail_and_a_pager_with_arrows_go():
    trail = f"<div><span>Guides</span>{ARROW}<span>Firing</span></div>"
    pager = f'<div><a href="/docs/b/"><div>{ARROW}<p>Cooling</p></div><p>How to let it cool</p></a></div>'
    assert content(f"{trail}<h1>Firing</h1>{TEXT}{pager}") == content(f"<h1>Firing</h1>{TEXT}")


@pytest.mark.parametrize(
    "ending",
    [
        f'<div><a href="/docs/b/">{ARROW}<h3>Cooling</h3><p>How to let it cool</p></a></div>',
        '<div><a href="/docs/b/">Cooling</a> <a href="/docs/c/">Next steps for glazes</a></div>',
        '<div>Read <a href="/docs/b/" rel="next">Cooling</a> before you open the door.</div>',
    ],
)
def test_links_that_the_author_ends_with_stay(ending):
    assert "Cooling" in content(f"<h1>Firing</h1>{TEXT}{ending}")


@pytest.mark.parametrize(
    ("notice", "is_kept"),
    [
        ("You are reading about an older version of the kiln.", True),
        ("Please install the latest version of your browser.", False),
        ("We use cookies to count the visitors of this site.", False),
    ],
)
def test_only_a_notice_about_the_version_is_kept(notice, is_kept):
    html = f'<div role="alert">{notice}</div><main><h1>Firing</h1>{TEXT}</main>'
    assert (notice in Document(html).content()) == is_kept
