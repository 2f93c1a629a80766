"""Find the file that a shell would show: the specification behind an API viewer, or the page's own Markdown."""

import re

lazy from turbohtml import Document

_VIEWER = re.compile(r"SwaggerUI|Redoc\.init|createApiReference")
_NAMED_IN_SCRIPT = re.compile(r"""(?:Redoc\.init\(|["']?\burl["']?\s{0,9}:)\s{0,40}["'`]([^"'`\s]{1,500})["'`]""")
_NAMED_BY_ATTRIBUTE = {
    "[spec-url]": "spec-url",
    "#api-reference[data-url]": "data-url",
    "[apidescriptionurl]": "apidescriptionurl",
    "link[rel~=alternate i][type='text/markdown' i]": "href",
    "script[src*=swagger-initializer]": "src",
}


def find_stand_in(dom: Document) -> str | None:
    """Return the reference as it is written. It may be to the viewer's own script, which names the specification."""
    for selector, attribute in _NAMED_BY_ATTRIBUTE.items():
        if element := dom.select_one(selector):
            return element.attr(attribute)
    return next(filter(None, (specification_named_in(script.text) for script in dom.select("script"))), None)


def specification_named_in(script: str) -> str | None:
    """A viewer with a menu of several specifications is left to the browser."""
    named = set(_NAMED_IN_SCRIPT.findall(script)) if _VIEWER.search(script) else set()
    return named.pop() if len(named) == 1 else None
