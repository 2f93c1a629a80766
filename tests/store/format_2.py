"""The site that release 0.2.0 mirrored twice into tests/data/format-2.json. The first time it had /gone too."""

from tests.server import page

WRONGLY_LEFT_OUT = ("/trash", "/act?s=1", "/act?s=2", "/archives/7")


def pages():
    review = '<h2><a href="https://books.example/7">The book</a></h2></main>'
    return {
        "/": page("Home", "a", "b", "copy", "gone", "act", "archives/7") + '<nav><a href="/trash">Trash</a></nav>',
        "/a": page("Alder"),
        "/b": page("Birch"),
        "/copy": page("Alder"),
        "/trash": page("Trash"),
        "/act": page("Act", "?s=1", "?s=2"),
        "/act?s=1": page("Act, section 1"),
        "/act?s=2": page("Act, section 2"),
        "/archives/7": page("A review").replace("</main>", review),
    }
