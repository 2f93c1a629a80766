"""Make a corpus of Debian's manuals. Each has a container that is known to hold its content, so it labels itself."""

import argparse
import json
import lzma
import random
from pathlib import Path

PAGES_EACH = 30
SMALLEST_PAGE = 1000
LARGEST_PAGE = 150_000
# Each package has a generator, a folder under usr/share, the content's container, and the boilerplate inside that.
MANUALS = {
    "apache2-doc": ("httpd", "doc/apache2-doc/manual/en", "#page-content", ".top, .toplang, #comments_section"),
    "erlang-doc": ("erl_docgen", "doc/erlang-doc/lib", "#content", ".footer"),
    "exim4-doc-html": ("exim", "doc/exim4-doc-html", "#content", ".previous_page, .next_page, .toc_page"),
    "gap-doc": ("gapdoc", "gap/doc", "body", "[class^=chlink], #mathjaxlink, .foot"),
    "ghc-doc": ("haddock", "doc/ghc-doc/html/libraries", "#content", "#synopsis, a.link, a.selflink"),
    "git-doc": ("asciidoc", "doc/git-doc", "body", "#footer"),
    "gnuplot-doc": ("latex2html", "doc/gnuplot/htmldocs", "body", ".navigation, address"),
    "libboost1.74-doc": ("docbook", "doc/libboost1.74-doc/doc/html", "body > div:not(.spirit-nav)", ""),
    "libeigen3-doc": ("doxygen", "doc/libeigen3-dev/html", "#doc-content", "#MSearchSelectWindow, .summary, .ttc"),
    "libglib2.0-doc": ("gtk-doc", "gtk-doc/html", "body", ".navigation, .footer"),
    "octave-doc": ("texinfo", "doc/octave/octave.html", "body", ".header"),
    "openjdk-17-doc": ("javadoc", "doc/openjdk-17-jre-headless/api", "main", ""),
    "postfix-doc": ("postfix", "doc/postfix/html", "body", ""),
    "postgresql-doc-15": ("docbook", "doc/postgresql-doc-15/html", "body", ".navheader, .navfooter"),
    "python-django-doc": ("sphinx", "doc/python-django-doc/html", "#yui-main", ""),
    "python-pandas-doc": ("sphinx", "doc/python-pandas-doc/html", "main", ".prev-next-area"),
    "qtbase5-doc-html": ("qdoc", "qt5/doc", ".mainContent", ".sidebar, .naviNextPrevious"),
    "racket-doc": ("scribble", "doc/racket", ".main", ".versionbox, .navsettop, .navsetbottom"),
    "rust-doc": ("rustdoc", "doc/rust-doc/html/std", "#main-content", ".out-of-band, .rightside"),
    "sqlite3-doc": ("sqlite", "doc/sqlite3", "body", "body > .nosearch"),
}


def pages_of(package, root):
    generator, folder, main, drop = MANUALS[package]
    folder = Path(root, "usr/share", folder)
    paths = [path for path in sorted(folder.rglob("*.html")) if SMALLEST_PAGE < path.stat().st_size < LARGEST_PAGE]
    if not paths:
        raise SystemExit(f"{folder} holds no pages: install {package}")
    for path in random.Random(0).sample(paths, min(PAGES_EACH, len(paths))):
        url = f"https://docs.{generator}.example/{path.relative_to(folder)}"
        html = path.read_text("utf-8", "replace")
        yield {"id": url, "url": url, "type": "manual", "html": html, "main": main, "drop": drop}


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.manuals", description=__doc__)
    parser.add_argument("corpus", help="the folder to write manuals.jsonl.xz into")
    parser.add_argument("--root", default="/", help="where the packages are installed or unpacked")
    arguments = parser.parse_args()
    with lzma.open(Path(arguments.corpus, "manuals.jsonl.xz"), "wt", encoding="utf-8", preset=1) as corpus:
        for name in MANUALS:
            corpus.writelines(json.dumps(page) + "\n" for page in pages_of(name, arguments.root))
