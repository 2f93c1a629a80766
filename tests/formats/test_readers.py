"""The samples were exported by pandoc and LibreOffice from one short text and one table."""

import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from ripperoni_scrapy import media_types
from ripperoni_scrapy.classify.attachments import is_twin
from ripperoni_scrapy.classify.reading import read_document_facts
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from tests.formats.pdfs import SCAN, simple_pdf

SAMPLES = {path.name: path.read_bytes() for path in (Path(__file__).parent / "samples").iterdir()}
PRICES = "| Loaf | Price |\n| --- | --- |\n| Crème | 4,5 |\n| Rye | \\*5\\* |\n"


def read(name, body):
    body = body.encode() if isinstance(body, str) else body
    return convert(Source(f"https://x.test/a/{name}", body, media_types.document_type(body, "", name)), Options())


@pytest.mark.parametrize("name", ["handbook.docx", "handbook.odt", "handbook.epub", "handbook.pptx"])
def test_office_files(name):
    page = read("download", SAMPLES[name])
    assert (page.title, page.metadata["author"]) == ("Bakery handbook", "Night shift")
    assert "Mix _flour_ and **water**, then see [the oven](https://example.com/oven)." in page.markdown
    assert "| Loaf | Price |\n| --- | --- |\n| Rye | 4.50 |\n| Spelt \\| white | 5.00 |" in page.markdown
    assert "1. Weigh\n2. Knead" in page.markdown and "The rise is $h" in page.markdown
    if name != "handbook.pptx":
        assert "\nif hot:\n    bake()\n```" in page.markdown and "[^1]: Not too warm.\n" in page.markdown


def test_a_spreadsheet():
    assert "| Crème brûlée | 5 | \\*new\\* |" in read("prices.xlsx", SAMPLES["prices.xlsx"]).markdown


@pytest.mark.parametrize(
    "body",
    [
        'Loaf,Price\nCrème,"4,5"\nRye,*5*\n',
        "Loaf;Price\r\nCrème;4,5\r\n;\r\n\r\nRye;*5*\r\n".encode("cp1252"),
        "Loaf\tPrice\t\rCrème\t4,5\t\rRye\t*5*\t".encode("utf-16"),
        "sep=|\nLoaf|Price\nCrème|4,5\nRye|*5*".encode("utf-8-sig"),
    ],
)
def test_a_table_as_people_save_it(body):
    assert read("P.CSV", body).markdown == PRICES


def test_a_title_above_the_header_and_a_single_column():
    assert read("p.csv", "Our prices;\n\nLoaf;Price\nCrème;4,5\nRye;*5*").markdown == f"Our prices\n\n{PRICES}"
    assert read("p.csv", "Loaf\nRye\n").markdown == "| Loaf |\n| --- |\n| Rye |\n"


def test_markdown_comes_out_in_our_dialect():
    body = (
        "---\ntitle: 'Oven'\ntags:\n  - heat\n  - bread\n---\nTop\n===\n\n* __hot__ <kbd>F1</kbd> [up](../b.md) $a_1 * b_2$\n\n"
        "<script>alert(1)</script>\n\n!!! warning\n    Burns.\n\n> [!TIP]\n> Gloves.\n\n    $x$ <b>\n"
    )
    page = read("oven.md", body)
    assert page.metadata == {"title": "Oven", "tags": ["heat", "bread"]}
    assert page.markdown == (
        "# Top\n\n- **hot** `F1` [up](https://x.test/b.md) $a_1 * b_2$\n\n"
        "> [!WARNING]\n> Burns.\n\n> [!TIP]\n> Gloves.\n\n```\n$x$ <b>\n```\n"
    )
    assert [(symbol["name"], symbol["anchor"], symbol["markdown_line"]) for symbol in page.symbols] == [
        ("Top", "top", 1),
        ("code", None, 11),
    ]


def test_plain_text_stays_text():
    body = (
        "Hours\n=====\n\nWe open at six in the morning on every day of the week but for\nSunday, *never* <b>late</b>.\n\n"
        "- Bread\n  - Rye\n\nDay      Opens\nMonday   6:00\n\n# 1 Mill Lane\nLeeds\n"
    )
    assert read("hours.txt", body).markdown == (
        "# Hours\n\nWe open at six in the morning on every day of the week but for Sunday, \\*never\\* \\<b>late\\</b>.\n\n"
        "- Bread\n  - Rye\n\n```\nDay      Opens\nMonday   6:00\n```\n\n\\# 1 Mill Lane  \nLeeds\n"
    )


def test_a_partly_scanned_pdf_says_what_is_missing():
    page = read("r.pdf", simple_pdf("The first page.", SCAN, SCAN, "The last page."))
    note = "> [!NOTE]\n> Pages 2 to 3 have no text that can be read, as in a scan."
    assert page.markdown == f"The first page.\n\n{note}\n\nThe last page.\n"
    assert (page.extraction["missing_pages"], page.page_lines, page.title) == ([2, 3], [1, 3, 6, 6], "r.pdf")


def swollen():
    with zipfile.ZipFile(packed := BytesIO(), "w") as package:
        package.writestr("word/document.xml", "")
        package.infolist()[0].file_size = 2**30 + 1
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "body", "reason"),
    [
        ("a.docx", SAMPLES["handbook.docx"][:5000], "truncated"),
        ("a.docx", b"<html>Not found</html>", "not the document"),
        ("a.docx", swollen(), "unpacks to more than"),
        ("a.csv", "a,b,c,d\n" * 400_000, "1,500,000 cells"),
    ],
    ids=range(4),
)
def test_bad_files_name_the_cause(name, body, reason):
    with pytest.raises(DocumentError, match=reason):
        read(name, body)


@pytest.mark.parametrize(
    ("body", "declared", "name", "expected"),
    [
        (b"%PDF-1.4", "text/html", "/view", media_types.PDF),
        (SAMPLES["handbook.epub"], "application/octet-stream", "/get", media_types.OFFICE["epub"]),
        (b"a,b", "application/vnd.ms-excel", "/a.csv", media_types.CSV),
        (b"# A", "text/plain", "/a.md", media_types.MARKDOWN),
        (b"Terms", "text/plain", "/LICENSE", media_types.TEXT),
        (b"%PDF", "application/acrobat", "/a.pdf", media_types.PDF),
        (b"import os", "text/plain", "/a.py", None),
        (b"<!DOCTYPE html>", "text/plain", "/a", None),
        (b"\0\1\2", "text/plain", "/a.txt", None),
        (b"a\0,b", "", "a.csv", media_types.CSV),
        (b"PK\x03\x04", "application/zip", "/a.zip", None),
    ],
    ids=range(11),
)
def test_a_file_is_known_by_content_and_headers(body, declared, name, expected):
    assert media_types.document_type(body, declared, name) == expected


@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("/3/library/os.html", "/3/_sources/library/os.rst.txt", True),
        ("/guide/", "/guide.md", True),
        ("/guide/", "/guide/index.html.md", True),
        ("/doku.php?id=a", "/doku.php?id=a&do=export_raw", True),
        ("/guide/", "/llms-full.txt", True),
        ("/report.html", "/report.pdf", False),
        ("/prices.html", "/prices.txt", False),
        ("/guide/", "/guide/notes.md", False),
    ],
)
def test_twins(page, link, expected):
    assert is_twin(f"https://x.test{link}", f"https://x.test{page}") is expected


def test_links_that_seem_to_lead_to_documents():
    wanted = {"/u/a.PDF": "a", "/download?id=7": "b", "/node/12": "Prices (PDF, 2 MB)", "/get?f=a.docx": "c"}
    others = {"/about": "About", "/pdf-tools.html": "PDF tools", "/a.zip": "All (3 MB)", "/x.md": "View source"}
    others |= {"/download/": "Get it", "/api/pdf/merge": "Merge", "/help": "How to export to CSV"}
    markdown = " ".join(f"[{label}](https://x.test{path})" for path, label in (wanted | others).items())
    facts = read_document_facts("https://x.test/list.md", markdown, "List")
    assert facts.documents == [f"https://x.test{path}" for path in wanted]


@pytest.mark.parametrize("name", ["handbook.docx", "handbook.odt", "handbook.epub", "handbook.pptx"])
def test_superscripts_keep_their_meaning(name):
    assert "10⁶ cells in H₂O" in read(name, SAMPLES[name]).markdown


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        (
            "a.md",
            "Put List<String> in the <title> tag.\n\n## Next",
            "Put List\\<String> in the \\<title> tag.\n\n## Next",
        ),
        ("a.md", '<iframe src="/v" />\n\nMore', "[↗](https://x.test/v)\n\nMore"),
        (
            "a.mdx",
            'import X from "x"\n\n## A {#a}\n\n<Steps>\n  <Step\n    title="Go" href="/i">\n    Do **it**.\n\n    ```sh\n    <Step>\n      x\n'
            '    ```\n  </Step>\n</Steps>\n\n<Tip>Easy.</Tip>\n\n:::warning\nHot.\n:::\n\n<Param path="n" type="int" />',
            "## A\n\n**[Go](https://x.test/i)**\n\nDo **it**.\n\n```sh\n<Step>\n  x\n```\n\n> [!TIP]\n> Easy.\n\n"
            "> [!WARNING]\n> Hot.\n\n**n** : `int`",
        ),
        ("a.csv", 'a,b\nA,"5 inch\nB,"x, y"', '| a | b |\n| --- | --- |\n| A | "5 inch |\n| B | x, y |'),
        ("a.csv", "Name\nSmith, John\nDoe", "| Name |\n| --- |\n| Smith, John |\n| Doe |"),
        ("a.txt", "Stock\n-----\nname    qty\nrye     3", "# Stock\n\n```\nname    qty\nrye     3\n```"),
    ],
    ids=range(6),
)
def test_nothing_is_swallowed(name, body, expected):
    assert read(name, body).markdown == expected + "\n"


def test_front_matter_that_is_folded_or_commented():
    page = read("a.md", '---\ntitle: "A: b" # c\ndescription: >\n  One\n  two\n---\nText')
    assert page.metadata == {"title": "A: b", "description": "One two"}


def test_a_stray_quote_spoils_no_other_cell():
    markdown = read("a.csv", 'Part,Note\nGasket,"one\ntwo"\n3" pipe,"a, b" \nPump,"spare\nLid,new\n').markdown
    assert '| Gasket | one<br>two |\n| 3" pipe | a, b |\n| Pump | "spare |\n| Lid | new |' in markdown


def test_a_fence_after_a_list_marker_does_not_hide_later_code():
    assert 'import a from "a";' in read("a.md", '- ```sh\n  npm i\n  ```\n\n```js\nimport a from "a";\n```\n').markdown


@pytest.mark.parametrize("front", ["og.image: a.png\ntitle: Pears\n---", "title: Pears\n..."])
def test_front_matter_in_its_rarer_forms(front):
    page = read("a.md", f"---\n{front}\nText.")
    assert (page.title, page.markdown) == ("Pears", "Text.\n")
