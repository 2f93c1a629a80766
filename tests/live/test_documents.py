"""Each word and number of a document reaches the Markdown, as other programs write and read it."""

import os
import random
import re
import shutil
import subprocess
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest

from ripperoni_scrapy import media_types
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.gfm.plain_text import plain_text
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from tests.formats.pdfs import build_pdf
from tests.formats.test_readers import SAMPLES

WORDS = ["pear", "Grüße", "50", "µg", "±2", "€4.50", "−3", "2031", "καλά", "сад", "1,400", "cider", "ladder", "x≤y"]
MANUALS = [f"/usr/share/R/doc/manual/R-{name}.pdf" for name in ("data", "lang", "FAQ")]


def markdown_of(path, **options):
    body = Path(path).read_bytes()
    return convert(Source("", body, media_types.document_type(body, "", str(path))), Options(**options)).markdown


def characters(text):
    return Counter(character for character in unicodedata.normalize("NFKC", text) if not character.isspace())


def office(path, kind, *flags):
    folder = path.parent / kind.partition(":")[0]
    profile = f"-env:UserInstallation=file://{path.parent}/profile"
    command = ["soffice", profile, "--headless", *flags, "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True)
    (converted,) = folder.iterdir()
    return converted


def pdf_text(path):
    return subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True, text=True).stdout


def printed(folder, html):
    (folder / "page.html").write_text(f"<meta charset=utf-8>{html}")
    flags = [
        "--headless",
        "--disable-background-networking",
        "--no-pdf-header-footer",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    places = [f"--user-data-dir={folder}/profile", f"--print-to-pdf={folder}/page.pdf", folder / "page.html"]
    subprocess.run([shutil.which("chromium"), *flags, *places], check=True, capture_output=True)
    return folder / "page.pdf"


@pytest.mark.parametrize("kind", ["docx:MS Word 2007 XML", "odt", "rtf", "doc:MS Word 97", "pdf", "epub"])
def test_a_text_keeps_every_character(tmp_path, kind):
    chance = random.Random(kind)

    def words(count):
        return " ".join(chance.choices(WORDS, k=count))

    rows = "".join(f"<tr><td>{words(1)}<td>{words(2)}<td>{words(1)}" for _ in range(4))
    html = f"<h1>{words(3)}</h1><p>{words(60)} 10<sup>6</sup></p><ul><li>{words(4)}<li>{words(9)}</ul><table>{rows}</table>"
    (tmp_path / "a.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")
    markdown = markdown_of(office(tmp_path / "a.html", kind, "--infilter=HTML (StarWriter)"))
    assert not characters(re.sub("<[^>]*>", " ", html)) - characters(plain_text(markdown))
    is_marked = "⁶" in markdown
    assert is_marked or kind == "epub"  # LibreOffice raises it there by a style sheet


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_sheet_keeps_every_cell_in_its_place(tmp_path, kind):
    chance = random.Random(kind)
    rows = [
        ["Tool", "Fee", "Note"],
        *([f"t{n}", str(chance.randint(1, 999)), chance.choice(["", "сад"])] for n in range(30)),
    ]
    (tmp_path / "a.csv").write_text("Hire\n\n" + "".join(",".join(row) + "\n" for row in rows))
    markdown = markdown_of(office(tmp_path / "a.csv", kind, "--infilter=CSV:44,34,76"))
    assert "Hire\n\n| Tool | Fee | Note |\n| --- | --- | --- |\n" in markdown
    assert all(f"| {' | '.join(row)} |" in markdown for row in rows)


@pytest.mark.parametrize("kind", ["odp", "ppt"])
def test_slides_keep_every_word(tmp_path, kind):
    (tmp_path / "a.pptx").write_bytes(SAMPLES["handbook.pptx"])
    shown = set(re.findall(r"[A-Za-z]{4,}", pdf_text(office(tmp_path / "a.pptx", "pdf"))))
    for path in (tmp_path / "a.pptx", office(tmp_path / "a.pptx", kind)):
        assert not shown - set(re.findall(r"[A-Za-z]{4,}", markdown_of(path)))


@pytest.mark.parametrize("path", MANUALS)
def test_a_manual_keeps_every_word(path):
    kept = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", markdown_of(path)))
    words = set(re.findall(r"[A-Za-z]{3,}|\d{4,}", unicodedata.normalize("NFKC", pdf_text(path))))
    assert {word for word in words if word not in kept} <= {"Chapter", "Appendix", "iii"}


@pytest.mark.parametrize(
    ("direction", "sentence"),
    [
        ("rtl", "اجتمع الأعضاء خلال الأسبوع الأول من عام 2031 في البستان"),
        ("rtl", "הוועדה (חמישה חברים) קנתה 12 עצים מסוג Red Delicious בחורף"),
        ("ltr", "समिति की बैठक में किसानों ने निर्णय लिया"),
    ],
)
def test_other_scripts_are_read_as_written(tmp_path, direction, sentence):
    assert markdown_of(printed(tmp_path, f"<p dir={direction}>{sentence}</p>")) == f"{sentence}\n"


def test_a_scan_is_read_on_request(tmp_path):
    sentence = "Members must keep the bank clear of nettles."
    page = pypdfium2.PdfDocument(printed(tmp_path, f"<p>{sentence}</p>"))[0]
    pixels = page.render(scale=2, grayscale=True).to_numpy()
    height, width = pixels.shape[:2]
    picture = f"BI /W {width} /H {height} /BPC 8 /CS /G /F /AHx ID {pixels.tobytes().hex()}> EI"
    (tmp_path / "scan.pdf").write_bytes(build_pdf([f"q 612 0 0 792 0 0 cm {picture} Q".encode()], language="en"))
    assert markdown_of(tmp_path / "scan.pdf") == ""
    assert markdown_of(tmp_path / "scan.pdf", ocr=True) == f"{sentence}\n"
