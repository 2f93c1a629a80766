import json

from tests.formats.pdfs import SCAN, simple_pdf
from tests.formats.test_readers import SAMPLES
from tests.server import Reply, page, redirect

PDF, BYTES = "application/pdf", "application/octet-stream"
REPORT = simple_pdf("Sales rose in spring.", "Sales fell in autumn.", title="Annual report")


def linking(*paths, nav=()):
    links = ", ".join(f'<a href="{path}">this file</a>' for path in paths)
    return page("Files", *nav, body=f"<p>{'Here are the papers that you may want to read at home. ' * 5}{links}</p>")


def test_a_site_with_documents_over_two_nights(site, crawl):
    files = {
        "/up/report.pdf": Reply(REPORT, type=PDF),
        "/download?id=1": redirect("/store/1"),
        "/up/prices.csv": Reply("Loaf;Price\nRye;4\n", type="text/csv"),
        "/docs/notes": Reply("Just a note.", type="text/plain"),
        "/up/scan.pdf": Reply(simple_pdf(SCAN), type=PDF),
        "/up/cut.pdf": Reply(REPORT[:300], type=PDF),
        "/up/cut.docx": Reply(SAMPLES["handbook.docx"][:900], type=BYTES),
        "/up/landing.pdf": page("Landing", "/docs/hidden"),
        "/docs/image": Reply(b"\x7fELF" * 4_000_000, type=BYTES),
        "/docs/index.md": Reply("# Files", type="text/markdown"),
    }
    site.pages |= files | {"/docs/": linking(*files, "/about", nav=["/up/terms.pdf"])}
    site.pages["/store/1"] = Reply(SAMPLES["handbook.docx"], type=BYTES)
    options = {"LINKS": "local", "CHUNKS": 1, "LLMS_TXT": 1, "FRONT_MATTER": 1, "PRUNE": 1}
    log = crawl(f"{site.url}/docs/", **options).log
    assert crawl.files() == ["docs/index.md", "docs/notes.md", "store/1.md", "up/prices.csv.md", "up/report.pdf.md"]
    assert not {"/about", "/up/terms.pdf", "/docs/hidden", "/docs/index.md"} & {hit.path for hit in site.hits}
    assert site.hits_on("/docs/image")[0].sent < 16_000_000
    assert "1 skipped: scans" in log and crawl.outcomes(site)["/up/cut.pdf"] == "failed"
    assert "(../up/report.pdf.md)" in crawl.read("docs/index.md") and "(../store/1.md)" in crawl.read("docs/index.md")
    assert "[Annual report](up/report.pdf.md)" in crawl.read("llms.txt")
    assert crawl.record("up/report.pdf.json")["media_type"] == PDF
    chunks = [chunk for chunk in crawl.lines("chunks.jsonl") if "page" in chunk]
    assert [(chunk["url"], chunk["page"], chunk["text"]) for chunk in chunks] == [
        (f"{site.url}/up/report.pdf#page=1", 1, "Sales rose in spring."),
        (f"{site.url}/up/report.pdf#page=2", 2, "Sales fell in autumn."),
    ]

    del site.pages["/up/prices.csv"]
    site.pages["/docs/"] = linking(*(path for path in files if path != "/up/prices.csv"))
    crawl(f"{site.url}/docs/", **options)
    assert [site.hits_on(path)[-1].status for path in ("/up/report.pdf", "/up/scan.pdf")] == [304, 304]
    assert crawl.outcomes(site)["/up/scan.pdf"] == "skipped" and "up/prices.csv.md" not in crawl.files()


def test_documents_can_be_turned_off(site, crawl):
    site.pages |= {"/d/": linking("/a.pdf", "/d/b.pdf"), "/d/b.pdf": Reply(REPORT, type=PDF)}
    crawl(f"{site.url}/d/", DOCUMENTS=0)
    assert crawl.files() == ["d/index.md"] and not site.hits_on("/a.pdf")


def test_llms_txt_as_the_start_with_a_twin_and_a_large_file(site, crawl):
    index = "# Site\n\n## Docs\n\n- [A](/a.md): one\n- [B](/b.md)\n- [B](/b)\n- [Large](/files/large.pdf)\n"
    large = simple_pdf(b"%" + b"x" * 34_000_000 + b"\n", "Big.")
    site.pages |= {f"/{name}.md": Reply(f"# {name}\n\nIts text.", type="text/plain") for name in "ab"}
    site.pages |= {"/docs/llms.txt": Reply(index, type="text/plain"), "/b": page("b")}
    site.pages["/files/large.pdf"] = Reply(large, type=PDF)
    crawl(f"{site.url}/docs/llms.txt")
    assert crawl.files() == ["a.md", "b.md", "files/large.pdf.md"]


def test_another_projects_spider_yields_a_document(site, crawl):
    site.pages["/r.pdf"] = Reply(REPORT, type=PDF)
    crawl.write(
        "own.py",
        "import scrapy\nfrom ripperoni_scrapy import PageItem\nclass Own(scrapy.Spider):\n    name = 'own'\n"
        f"    start_urls = ['{site.url}/r.pdf']\n    def parse(self, response):\n"
        "        yield PageItem.from_response(response, year=2026)\n",
    )
    crawl(None, "-o", "feed.jsonl", spider="own", scrapy={"SPIDER_MODULES": "own"})
    item = json.loads((crawl.cwd / "feed.jsonl").read_text())
    assert item["markdown"] == crawl.read("r.pdf.md") == "Sales rose in spring.\n\nSales fell in autumn.\n"
    assert item["data"] == {"year": 2026} and "document_body" not in item


def test_the_command_takes_files_and_folders(crawl, tmp_path):
    files = {"r.pdf": REPORT, "scan.pdf": simple_pdf(SCAN), "a.html": page("A").encode(), "a.md": b"# A"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert crawl.cli("query", "r.pdf", "regex", "autumn").stdout == "3: autumn\n"
    assert "no text" in crawl.cli("convert", "scan.pdf", expect=1).stderr
    for _ in range(2):  # the second finds its own output in the folder
        crawl.cli("convert", ".", "--task", "t")
    assert sorted(path.name for path in tmp_path.glob("output/t/**/*.md")) == ["a.md", "r.pdf.md"]


def test_a_signed_download_keeps_its_name_and_a_failed_guess_is_no_fault(site, crawl):
    named = {"Content-Disposition": 'attachment; filename="Price List.pdf"'}
    site.pages |= {"/d/": linking("/download?id=1", "/download?id=2"), "/download?id=2": Reply(status=400)}
    for night in "ab":
        site.pages["/download?id=1"] = redirect(f"/blob/1?expires={night}", 302)
        site.pages[f"/blob/1?expires={night}"] = Reply(simple_pdf("Rye costs four."), type=BYTES, headers=named)
        crawl(f"{site.url}/d/")
    assert crawl.files() == ["d/index.md", "download@id=1.md"] and site.hits_on("/blob/1?expires=b")[0].status == 304
    assert crawl.record("download@id=1.json")["title"] == "Price List.pdf"


def test_embedded_documents_are_fetched_and_named_by_their_truest_name(site, crawl):
    frames = '<embed src="/f/a.pdf"><object data="/f/b.pdf"></object><iframe src="/js/viewer.html?file=%2Ff%2Fc.pdf"></iframe>'
    name = {"Content-Disposition": "attachment; filename=Gruen.pdf; filename*=UTF-8''Gr%C3%BCn.pdf"}
    site.pages["/docs/"] = page("Rules", body=frames)
    for letter in "abc":
        site.pages[f"/f/{letter}.pdf"] = Reply(simple_pdf(f"Rule {letter}."), type="application/pdf", headers=name)
    crawl(f"{site.url}/docs/")
    assert [crawl.record(f"f/{letter}.pdf.json")["title"] for letter in "abc"] == ["Grün.pdf"] * 3
