"""An office file says in Markdown what it says in its own program."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree

from ripperoni_scrapy.formats.office import large_sheets
from tests.formats.offices import SCHEMAS, SHEET, docx, run, xlsx
from tests.formats.test_readers import SAMPLES, read

PRICES = [["Tool", "Fee"], ["Spade", 3], ["Press", 12]]
TABLE = "| Tool | Fee |\n| --- | --- |\n| Spade | 3 |\n| Press | 12 |\n"


def field(data):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    return f'{begin}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "50 μg"),
        (run("25 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("m"), "25 μm"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/><w:sym w:font="Odd" w:char="F041"/></w:r>', "✓\ufffd"),
        (run("2") + "<w:r><w:noBreakHyphen/></w:r>" + run("3"), "2-3"),
        (f"<w:r><w:ruby><w:rt>{run('なし')}</w:rt><w:rubyBase>{run('梨')}</w:rubyBase></w:ruby></w:r>", "梨(なし)"),
        (run("Shown") + run(" hidden", "<w:vanish/>") + run(" too", '<w:vanish w:val="0"/>'), "Shown too"),
        (run("Old", "<w:dstrike/>"), "~~Old~~"),
        (field("<w:checkBox><w:checked/></w:checkBox>") + run(" Mains"), "☒ Mains"),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'), "B"),
    ],
)
def test_what_word_shows_is_kept(runs, text):
    assert read("a.docx", docx(f"<w:p>{runs}</w:p>")).markdown == f"{text}\n"


def test_a_row_in_a_content_control_is_kept():
    def row(*texts):
        return f"<w:tr>{''.join(f'<w:tc><w:p>{run(text)}</w:p></w:tc>' for text in texts)}</w:tr>"

    table = f"<w:tbl>{row('Plot', 'Rent')}<w:sdt><w:sdtContent>{row('North', '31')}</w:sdtContent></w:sdt></w:tbl>"
    assert "| North | 31 |" in read("a.docx", docx(table)).markdown


def test_headings_keep_the_numbers_of_their_styles():
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="H{level}"><w:name w:val="heading {level + 1}"/><w:pPr><w:numPr>'
        f'<w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="{level}"/></w:pPr></w:style>'
        for level in (0, 1)
    )
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, text in enumerate(("%1", "%1.%2"))
    )
    numbering = f'<w:abstractNum w:abstractNumId="1">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    body = "".join(f'<w:p><w:pPr><w:pStyle w:val="H{level}"/></w:pPr>{run("Rent")}</w:p>' for level in (0, 1, 0))
    markdown = read("a.docx", docx(body, styles=styles, numbering=numbering)).markdown
    assert markdown == "# 1 Rent\n\n## 1.1 Rent\n\n# 2 Rent\n"


def test_a_reviewer_s_comment_is_a_footnote():
    comment = f'<w:comment w:id="0" w:author="Ida"><w:p>{run("Too &lt;low&gt;?")}</w:p></w:comment>'
    body = f'<w:p>{run("Forty pounds")}<w:r><w:commentReference w:id="0"/></w:r></w:p>'
    markdown = read("a.docx", docx(body, comments=comment)).markdown
    assert markdown.startswith("Forty pounds[^1]\n\n[^1]: Comment by Ida: Too \\<low")


@pytest.mark.parametrize("raised", [r"{\super 6}", r"\super 6\nosupersub ", r"{\up6 6}"])
def test_rtf_keeps_its_powers(raised):
    assert read("a.rtf", rf"{{\rtf1\ansi 10{raised} cells of H{{\sub 2}}O\par}}").markdown == "10⁶ cells of H₂O\n"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Hire, 2031"], [], *PRICES], f"Hire, 2031\n\n{TABLE}"),
        ([[], *(["", *row] for row in PRICES)], TABLE),
        ([*PRICES[:2], [], *PRICES[2:]], TABLE),
        ([*PRICES, [], ["Autumn"], *PRICES], f"{TABLE}\nAutumn\n\n{TABLE}"),
        ([*PRICES, [], *PRICES, [], ["Fees are daily."]], f"{TABLE}\n{TABLE}\nFees are daily.\n"),
        ([*PRICES, ["Both", "=B2+B3"]], f"{TABLE}| Both | =B2+B3 |\n"),
    ],
    ids=["title", "margins", "empty row", "titled tables", "stacked tables", "formula"],
)
def test_a_sheet_gives_its_tables(rows, expected):
    assert read("a.xlsm", xlsx(rows)).markdown == expected


def test_a_bare_formula_is_kept_if_its_tags_have_a_prefix():
    with ZipFile(BytesIO(xlsx([*PRICES, ["Both", "=B2+B3"]]))) as plain, ZipFile(copy := BytesIO(), "w") as prefixed:
        for name in plain.namelist():
            part = plain.read(name)
            if "worksheets/" in name and name.endswith(".xml"):
                part = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", part).replace(b"xmlns=", b"xmlns:x=")
            prefixed.writestr(name, part)
    assert read("a.xlsx", copy.getvalue()).markdown == f"{TABLE}| Both | =B2+B3 |\n"


def test_a_sheet_keeps_its_links_comments_and_text_boxes():
    comments = f"""<comments {SHEET}><authors><author>Ida</author></authors><commentList>
        <comment ref="B3" authorId="0"><text><t>Dear</t></text></comment></commentList></comments>"""
    drawing = f'<d xmlns:a="{SCHEMAS}/drawingml/2006/main"><a:p><a:r><a:t>Fees are daily.</a:t></a:r></a:p></d>'
    related = [("hyperlink", "https://x.test/spade"), ("comments", "../comments1.xml"), ("drawing", "../d.xml")]
    links = '<hyperlinks><hyperlink ref="A2" r:id="r1"/></hyperlinks>'
    markdown = read(
        "a.xlsx", xlsx(PRICES, links, related, {"xl/comments1.xml": comments, "xl/d.xml": drawing})
    ).markdown
    assert "| [Spade](https://x.test/spade) | 3 |\n| Press[^1] | 12 |\n\nFees are daily." in markdown
    assert markdown.endswith("[^1]: Comment by Ida: Dear (cell B3)\n")


def test_rows_that_a_filter_hides_are_kept():
    filtered = '<autoFilter ref="A1:B3"><filterColumn colId="0"/></autoFilter>'
    assert read("a.xlsx", xlsx(PRICES, filtered, hidden=[2])).markdown == TABLE


def test_a_sheet_that_is_read_in_pieces_is_the_same(monkeypatch):
    book = xlsx([["Plot", "Rent", "Note"], *(["" if number > 9 else "North", number, "x"] for number in range(40))])
    whole = read("a.xlsx", book).markdown
    monkeypatch.setattr(large_sheets, "_PIECE_SIZE", 500)
    assert read("a.xlsx", book).markdown == whole


def test_a_slide_s_title_comes_first_whenever_it_was_drawn():
    changed = BytesIO()
    with ZipFile(BytesIO(SAMPLES["handbook.pptx"])) as deck, ZipFile(changed, "w") as copy:
        for name in deck.namelist():
            content = deck.read(name)
            if name.startswith("ppt/slides/slide"):
                slide = etree.fromstring(content)
                title = next(slide.iter("{*}sp"))
                title.getparent().append(title)
                content = etree.tostring(slide)
            copy.writestr(name, content)
    assert read("a.ppsx", changed.getvalue()).markdown == read("a.pptx", SAMPLES["handbook.pptx"]).markdown
