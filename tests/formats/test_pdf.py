import pytest

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.pdf import read_pdf
from ripperoni_scrapy.formats.pdf.file import MAX_PAGES
from tests.formats.pdfs import BLANK, SCAN, build_pdf, lines, simple_pdf, table, text

PROSE = "This line of plain words is as wide as the column that it stands in."
FULL = "This line of plain words is as wide as the column, and it runs on to"


def parts(*pages, **options):
    return read_pdf(build_pdf(pages, **options)).parts


def test_each_page_is_a_part_and_only_pictures_are_missing(capfd):
    draft = read_pdf(simple_pdf("Fish & <chips>", SCAN, BLANK, SCAN + text("Caption")))
    assert draft.parts == ["<p>Fish &amp; &lt;chips&gt;</p>", "", "", "<p>Caption</p>"]
    assert draft.missing_pages == [2]
    assert capfd.readouterr() == ("", "")


def test_a_page_that_cannot_be_loaded_is_missing():
    draft = read_pdf(simple_pdf("One", "Two").replace(b"[5 0 R 7 0 R]", b"[5 0 R 0 0 R]"))
    assert (draft.parts, draft.missing_pages) == (["<p>One</p>", ""], [2])


def test_a_long_file_is_read_to_its_end():
    found = parts(*[text("Words")] * 1001, table(["Name", "Age"], ["Ann", "30"]))
    assert found[:-1] == ["<p>Words</p>"] * 1001
    assert found[-1] == "<table><tr><th>Name</th><th>Age</th></tr><tr><td>Ann</td><td>30</td></tr></table>"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "no %PDF- header"),
        (b" " * 1025 + simple_pdf("Hello"), "no %PDF- header"),
        (b"%PDF-1.4\nnonsense\n%%EOF", "truncated or damaged"),
        (simple_pdf("One", "Two")[:-400], "truncated or damaged"),
        (simple_pdf("One") + b"9 0 obj\n<< /Length 50 >>\nstream\nBT", "truncated or damaged"),
        (build_pdf([text("Secret")], password="sesame"), "needs a password"),
        (build_pdf([BLANK] * (MAX_PAGES + 1)), "10,001 pages, over the limit of 10,000"),
    ],
    ids=["empty", "late header", "nonsense", "cut", "cut in an update", "locked", "too long"],
)
def test_a_bad_file_is_refused_with_its_reason(body, reason):
    with pytest.raises(DocumentError, match=reason):
        read_pdf(body)


def test_junk_around_a_file_and_an_owner_password_do_no_harm():
    assert read_pdf(b"junk\n" * 200 + simple_pdf("Hello") + b"\0" * 5000).parts == ["<p>Hello</p>"]
    assert parts(text("Hello"), password="") == ["<p>Hello</p>"]


def test_metadata():
    info = {
        "Title": " Über  uns ",
        "Author": "Ann",
        "Subject": "Who we are",
        "Keywords": "a, b; a",
        "CreationDate": "D:20240229120000Z",
        "ModDate": "D:20241399",
    }
    assert read_pdf(build_pdf([BLANK], info=info, language="de-CH")).metadata == {
        "title": "Über uns",
        "author": "Ann",
        "description": "Who we are",
        "tags": ["a", "b"],
        "published": "2024-02-29",
        "language": "de-CH",
    }


@pytest.mark.parametrize("title", ["Microsoft Word - x", "untitled", "Untitled 1", "report_v2.docx", "-"])
def test_a_junk_title_is_disregarded(title):
    assert read_pdf(simple_pdf("Hello", title=title)).metadata == {}


def test_bookmarks_give_headings_their_levels_whatever_their_type():
    page = text("1 Start", font="bold") + text(PROSE, y=130) + text("1.1 Details", y=160, size=14) + text(PROSE, y=190)
    assert parts(page, bookmarks=[(1, "Start", 1), (2, "1.1 Details", 1), (2, "Not on the page", 1)]) == [
        f"<h1>1 Start</h1><p>{PROSE}</p><h2>1.1 Details</h2><p>{PROSE}</p>"
    ]


def test_without_bookmarks_sizes_give_the_levels():
    page = text("Guide", size=20) + text("Part", y=140, size=14) + text("Point", y=170, font="bold")
    assert parts(page + text(PROSE, y=190)) == [f"<h1>Guide</h1><h2>Part</h2><h3>Point</h3><p>{PROSE}</p>"]


def test_page_numbers_go_and_a_running_header_stays_once():
    chapters = {"Apples.": "Fruit", "Pears.": "Fruit", "Plums.": "Fruit", "Leeks.": "Vegetables"}
    pages = [
        text(header, y=40) + text(body) + text(f"Page {number}", y=760)
        for number, (body, header) in enumerate(chapters.items(), 7)
    ]
    assert parts(*pages) == [
        "<p>Fruit</p><p>Apples.</p>",
        "<p>Pears.</p>",
        "<p>Plums.</p>",
        "<p>Vegetables</p><p>Leeks.</p>",
    ]


def test_a_paragraph_belongs_to_the_page_where_it_starts():
    first = lines(FULL, FULL.lower(), y=600) + text("1 A footnote.", y=700, size=8)
    second = text("the next page.") + text("Another.", y=130)
    assert parts(first, second) == [
        f"<p>{FULL} {FULL.lower()} the next page.</p><p>1 A footnote.</p>",
        "<p>Another.</p>",
    ]


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "joined"),
    [
        ("con-", "verted", "Nothing", "converted"),
        ("well-", "known", "A well-known fact", "well-known"),
        ("data-", "base", "The database has data at its base", "database"),
        ("non-", "Debian", "Nothing", "non-Debian"),
        ("pre-", "and post-war", "Nothing", "pre- and post-war"),
    ],
)
def test_only_the_hyphens_of_wrapping_are_removed(end, start, elsewhere, joined):
    assert parts(lines(f"{FULL} {end}", start), text(elsewhere))[0] == f"<p>{FULL} {joined}</p>"


def test_code_keeps_its_spacing_even_over_a_page_break():
    first = text(PROSE) + lines("def f(x):", "    a  = x < 1", "", "    if a:", y=130, font="mono")
    second = text("return a", x=72 + 8 * 6, font="mono") + text(PROSE, y=130)
    assert parts(first, second) == [
        f"<p>{PROSE}</p><pre>def f(x):\n    a  = x &lt; 1\n\n    if a:\n        return a</pre>",
        f"<p>{PROSE}</p>",
    ]


def test_a_typewritten_document_is_not_code():
    assert parts(lines(FULL, "the end.", font="mono")) == [f"<p>{FULL} the end.</p>"]


def test_inline_styles_and_links():
    page = text("Run (", ("mono", "make all"), "), ", ("bold", "now"), " or ", ("italic", "never"), ".")
    links = [(1, (70, 120, 97, 133), "https://example.com/?a&b")]
    assert parts(page + text("Read this.", y=130), links=links) == [
        "<p>Run (<code>make all</code>), <strong>now</strong> or <em>never</em>.</p>"
        '<p><a href="https://example.com/?a&amp;b">Read</a> this.</p>'
    ]


def test_lists_nest_and_keep_their_numbers():
    page = text("3. Three") + text("• Inner", x=90, y=112) + lines("4. Four", "7. Seven", y=124) + text("End.", y=170)
    assert parts(page) == [
        '<ol start="3"><li>Three<ul><li>Inner</li></ul></li><li>Four</li></ol><ol start="7"><li>Seven</li></ol><p>End.</p>'
    ]


def test_a_continued_table_gets_its_header_again():
    first = table(["Name", "Age"], ["Ann", "30"], ["Bob", "41"], y=600)
    second = table(["Cy", "52"], ["Di", "63"], header=False)
    header = "<table><tr><th>Name</th><th>Age</th></tr>"
    assert parts(first, second) == [
        f"{header}<tr><td>Ann</td><td>30</td></tr><tr><td>Bob</td><td>41</td></tr></table>",
        f"{header}<tr><td>Cy</td><td>52</td></tr><tr><td>Di</td><td>63</td></tr></table>",
    ]


def test_the_rows_of_a_long_table_are_not_taken_for_furniture():
    pages = [table(["Id", "Name"], *([str(page + row), "Same"] for row in range(30)), y=60) for page in range(3)]
    assert [part.count("<tr>") for part in parts(*pages)] == [31, 31, 31]


def test_rules_keep_a_tall_cell_in_its_row():
    page = table(["Name", "Note"], ["Ann", "First"], ["Bob", ""], ["Cy", "Last"])
    page += text("Over two", x=197, y=148, size=8) + text("lines", x=197, y=158, size=8)
    assert "<tr><td>Ann</td><td>First</td></tr><tr><td>Bob</td><td>Over two lines</td></tr>" in parts(page)[0]


def test_a_table_needs_no_rules():
    page = lines("Item", "Tea", "Cake") + lines("Price", "2.00", "4.25", x=200)
    assert parts(page) == [
        "<table><tr><th>Item</th><th>Price</th></tr><tr><td>Tea</td><td>2.00</td></tr><tr><td>Cake</td><td>4.25</td></tr></table>"
    ]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(row_by_row):
    left = [f"on the left there stands line {row} of the page" for row in range(6)]
    right = [f"on the right there stands line {row} of the page" for row in range(6)]
    page = lines(*left, y=300) + lines(*right, x=320, y=300)
    if row_by_row:
        page = b"".join(
            text(left[row], y=300 + row * 12) + text(right[row], x=320, y=300 + row * 12) for row in range(6)
        )
    assert parts(page) == [f"<p>{' '.join(left + right)}</p>"]


def test_text_that_is_drawn_out_of_turn_is_put_in_its_place():
    assert parts(text("Second.", y=300) + text("First.", y=200)) == ["<p>First.</p><p>Second.</p>"]


def test_a_turned_page_is_read_upright():
    page = b"0 1 -1 0 792 0 cm " + text("Title", y=300, size=20) + lines(FULL, "the end.", y=330)
    assert parts(page) == [f"<h1>Title</h1><p>{FULL} the end.</p>"]


def test_dot_leaders_are_tamed():
    assert parts(lines("Start . . . . . . . . . . 1", "End.................. 12")) == [
        "<ul><li>Start … 1</li><li>End … 12</li></ul>"
    ]
