"""A PDF keeps each value where it belongs, and marks what is struck out or cannot be read."""

import pytest

from ripperoni_scrapy.formats.pdf.characters import clean
from tests.formats.pdfs import HEIGHT, SCAN, build_pdf, lines, table, text
from tests.formats.test_readers import read

PROSE = [
    "The orchard committee met in the packing shed on a wet evening and agreed that",
    "the old pear trees along the north wall should be pruned before the first frost,",
    "since the branches now rest on the roof of the tool store and drop their fruit",
    "into the gutter, where it rots and stops the rain from running off to the tank",
    "that the members share for their seedlings and for the youngest of their trees",
    "in a dry summer.",
]


def markdown(*pages):
    return read("a.pdf", build_pdf(pages)).markdown


def stroke(left, y, width):
    return f"{left} {HEIGHT - y} m {left + width} {HEIGHT - y} l S\n".encode()


@pytest.mark.parametrize(
    ("y", "expected"), [(97, "~~forty~~ sixty\n"), (102, "forty sixty\n")], ids=["struck", "underlined"]
)
def test_struck_text_is_marked(y, expected):
    assert markdown(text("forty sixty") + stroke(72, y, 20)) == expected


def test_what_a_running_head_says_stays_once_and_invoice_numbers_all_do():
    def page(number):
        foot = text("Fen Orchard Society", y=740) + text(str(number), x=500, y=740)
        return text(f"Invoice number {5119 + number}", y=50) + lines(*PROSE) + foot

    converted = markdown(*map(page, range(1, 5)))
    assert all(f"Invoice number {number}" in converted for number in range(5120, 5124))
    assert converted.count("Fen Orchard Society") == 1


def test_numbered_lines_are_prose_and_numbered_rows_a_table():
    def numbered(texts):
        return b"".join(
            text(str(n), x=50, y=100 + 12 * n) + text(line, x=90, y=100 + 12 * n) for n, line in enumerate(texts, 1)
        )

    assert markdown(numbered(PROSE)) == " ".join(PROSE) + "\n"
    assert "| 4 | Ladder |" in markdown(numbered(["Spade", "Press", "Scythe", "Ladder", "Saw", "Barrow"]))


def test_a_sparse_row_is_not_merged_into_its_neighbour():
    rows = [
        ["", "Hours", "Cost"],
        ["Parts", "", "1,400"],
        ["Joinery", "3", "150"],
        ["Supplies", "", ""],
        ["Sum", "3", "1,550"],
    ]
    cells = (
        text(cell, x=72 + 120 * column, y=100 + 16 * number)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    )
    assert "| Parts |  | 1,400 |\n| Joinery | 3 | 150 |\n| Supplies |  |  |" in markdown(b"".join(cells))


def test_tables_side_by_side_stay_two():
    right = b"q 1 0 0 1 280 0 cm\n" + table(["Tool", "Fee"], ["Saw", "3"], ["Press", "12"]) + b"Q\n"
    converted = markdown(table(["Day", "Gate"], ["Monday", "North"], ["Friday", "South"]) + right)
    assert "| Friday | South |\n\n| Tool | Fee |" in converted


@pytest.mark.parametrize(("end", "start"), [("well-", "known"), ("https://x.test/press-", "log")])
def test_a_real_hyphen_at_a_line_s_end_stays(end, start):
    assert end + start in markdown(lines(f"{PROSE[0]} {end}", f"{start} {PROSE[1]}"))


def test_a_scan_with_a_stamp_is_reported_and_a_picture_with_a_title_is_not():
    assert "Page 2 has no text" in markdown(lines(*PROSE), SCAN + text("Received on 4 March", y=770, size=8))
    assert "no text" not in markdown(lines(*PROSE), SCAN + text("Our orchard", y=300, size=30))


@pytest.mark.parametrize(
    ("drawn", "font", "shown"),
    [("\x005", "CMSY10", "−5"), ("\x01 Scythe", "Odd", "\ufffd Scythe"), ("\uf06dg", "SymbolMT", "μg")],
)
def test_a_glyph_with_no_map_to_unicode_is_never_dropped(drawn, font, shown):
    assert clean(drawn, font) == shown


def test_a_filled_form_keeps_its_values():
    field = "<</Type/Annot/Subtype/Widget/FT/{}/T({})/Rect[130 {} 200 {}]{}>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R 6 0 R]>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Annots[5 0 R 6 0 R]"
        "/Resources<</Font<</regular<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<<>>stream\n{(text('Surname:') + text('Shed:', y=130)).decode()}endstream",
        field.format("Tx", "name", 688, 702, "/V(Alderwood)"),
        field.format("Btn", "shed", 658, 672, "/V/Yes/AS/Yes"),
    ]
    body = "".join(f"{number} 0 obj\n{entry}\nendobj\n" for number, entry in enumerate(objects, 1))
    file = f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"
    assert read("a.pdf", file).markdown == "Surname: Alderwood\n\nShed: ☒\n"


def test_ocr_without_tesseract_stops_at_once(site, crawl):
    crawl.environment["PATH"] = ""
    assert "apt install tesseract-ocr" in crawl.cli("crawl", site.url, "--ocr", expect=2).stderr
    assert not site.hits
