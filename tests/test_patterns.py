"""No regular expression in the package takes time that grows faster than its input.

The patterns are found in the source, so a new one is timed without being listed here. When one fails, the usual
cause is a search that starts again at each character of a run, which a lookbehind or a possessive repeat prevents.
"""

import ast
import base64
import importlib
import random
import re
import statistics
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import pytest

from tests.crawler import ROOT

PACKAGE = "ripperoni_scrapy"
RUNS_ON_IMPORT = f"{PACKAGE}.api.host"

# Each function of `re`, with the position of its `flags` argument.
FLAGS_POSITIONS = {
    "compile": 1,
    "match": 2,
    "prefixmatch": 2,
    "fullmatch": 2,
    "search": 2,
    "findall": 2,
    "finditer": 2,
    "split": 3,
    "sub": 4,
    "subn": 4,
}
# The other methods all go through the whole text, as `findall` does.
SINGLE_MATCH_METHODS = {"match", "prefixmatch", "fullmatch", "search"}

LENGTHS = [32, 64, 128, 256, 512, 4096]  # small steps at first, where a steep pattern must be stopped
GROWTH = 8
ALLOWED_SLOWDOWN = 24  # linear time gives 8, and quadratic time 64
RETRIALS = 9
LONG_ENOUGH = 0.02  # seconds; a run this slow is judged at once, since a longer text might never finish

REPEATED = [
    *" \t\n\xa01.-_/=#*`$[(<{>|\\\"'&,:aA",
    "\r\n",
    " \n",
    "> ",
    "- ",
    ". ",
    "1.",
    "1, ",
    "a.",
    "word ",
    "Title Case ",
    "snake_case_",
    "camelCase",
    "getting-started-",
    "/docs/getting-started",
    "/2024/05",
    "&page=2&sort=name",
    "%E6%97%A5",
    "https://example.com/a?b=c,",
    "It was late, and the well-known author (aged 42) had left. ",
    "One line of a poem\n",
    "日本語の文章には空白がない",
    "function(e,t){return e[t]<n?$(t):'a'};var n=1;",
    ".nav>a:hover{color:#fff;margin:0 auto}",
    '{"id":12,"tags":["a","b"]},',
    '<td class="cell">12</td>',
    "| name | 12.5 ",
    "| --- ",
    "| name | 12.5 |\n",
    'name,"a, b",12.5\n',
    "[see ",
    "[^note ",
    "![alt](",
    "[text](page.html) ",
    "if a <b ",
    "<Tab ",
    "<!-- ",
    "/* ",
    "{{ name ",
    "`code ",
    "**bold ",
    "$5 ",
    '"quote ',
]
# A heading, a tag, an address and so on, with a run in their midst.
SURROUNDINGS = [
    ("# Title", " ", "end"),
    ("- item", " ", "end"),
    ("name:", " ", "value!"),
    ("<a", " ", "href"),
    ("<img src=", "a", " "),
    ("```", " ", "a `b`"),
    (":::note Title", " ", "end"),
    ("![", "\\_a", ""),
    ("PDF", " ", "file"),
    ("a.png", ",", "b.png"),
    ("setTimeout(() =>", " ", "go())"),
    ("https://example.com/files/", "1", ".html"),
    ("|", "-", "x"),
    ("[text](", "a", " b"),
    ("https://example.com/", "long-name-", "/?q=1"),
    ("https://example.com/?q=", "1", "&a"),
]


def repeat(unit, length):
    return unit * max(1, length // len(unit))


@cache
def texts(length):
    """Return ordinary texts of about this length, by name."""
    # A pattern backtracks when it fails, so each run ends in something else.
    found = {f"many {unit!r}": repeat(unit, length) + "é!" for unit in REPEATED}
    for start, unit, end in SURROUNDINGS:
        found[f"{start!r} and many {unit!r}"] = start + repeat(unit, length) + end
    folders = [repeat(word, length // 4) for word in ("get-", "set-", "use-", "run-")]
    found["long folder names"] = "/" + "/".join(folders) + "3.html"
    found["a data URI"] = "data:image/png;base64," + base64.b64encode(random.Random(0).randbytes(length)).decode()
    return found


@dataclass(frozen=True)
class Use:
    """A pattern, and one way in which it is applied."""

    place: str
    pattern: re.Pattern
    method: str

    def seconds(self, text):
        """Return the processor time that the pattern takes on a text."""
        if isinstance(self.pattern.pattern, bytes):
            text = text.encode()
        run = getattr(self.pattern, self.method)
        start = time.thread_time()
        run(text)
        return time.thread_time() - start


def timed_method(name):
    return name if name in SINGLE_MATCH_METHODS else "findall"


def patterns_in(value):
    """Yield the compiled patterns in a value, however deep in collections they lie."""
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict):
        yield from patterns_in(list(value.items()))
    elif isinstance(value, tuple | list | set | frozenset):
        for item in value:
            yield from patterns_in(item)


def methods_by_name(nodes):
    """Return the methods that a module calls on each name. A name that is passed on may be used in any way."""
    attributes = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
    methods = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            methods[node.id].add(timed_method(attributes.get(node)))
    return methods


def evaluate(node, namespace):
    """Return the value of an expression, or None if it is only known at run time."""
    if isinstance(node, ast.JoinedStr):
        # "1" can stand in both for an escaped word and for a number of repeats.
        return "".join(str(evaluate(part, namespace) or "1") for part in node.values)
    if isinstance(node, ast.FormattedValue):
        return evaluate(node.value, namespace)
    try:
        return eval(ast.unparse(node), namespace)
    except NameError:
        return None


def inline_uses(module, nodes, namespace):
    """Yield the patterns that are written where they are used, as in `re.sub("a+", ...)`."""
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="re"), attr=function)) if function in FLAGS_POSITIONS:
                source = evaluate(node.args[0], namespace)
                if source is None:
                    continue
                flags = node.args[FLAGS_POSITIONS[function] :]
                flags += [keyword.value for keyword in node.keywords if keyword.arg == "flags"]
                pattern = re.compile(source, evaluate(flags[0], namespace) if flags else 0)
                yield Use(f"{module}:{node.lineno}", pattern, timed_method(function))


def uses_in(module, source, namespace):
    """Yield each use of a pattern in a module."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    for name, methods in methods_by_name(nodes).items():
        for pattern in patterns_in(namespace.get(name)):
            for method in sorted(methods):
                yield Use(f"{module}.{name}", pattern, method)
    # A pattern that is compiled into a global is timed where that name is used.
    for statement in tree.body:
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            yield from inline_uses(module, ast.walk(statement), namespace)


def package_uses():
    """Return each use of a pattern in the package, and the global patterns for which none was found."""
    uses = []
    compiled = {}
    for path in sorted((ROOT / PACKAGE).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        namespace = {"re": re}
        if module != RUNS_ON_IMPORT:
            namespace.update(vars(importlib.import_module(module)))
        uses += uses_in(module, path.read_text("utf-8"), namespace)
        for name, value in namespace.items():
            for pattern in patterns_in(value):
                compiled[pattern] = f"{module}.{name}"
    # These are reached through their module or lazily, so they may be used in any way.
    for pattern in compiled.keys() - {use.pattern for use in uses}:
        uses.append(Use(compiled[pattern], pattern, "findall"))
    return uses


def grows_too_fast(use, name):
    """Return whether the pattern slows down out of proportion as the text with this name gets longer."""
    for length in LENGTHS:
        long_time = use.seconds(texts(length)[name])
        if long_time > LONG_ENOUGH:
            break
    short_text = texts(length // GROWTH)[name]
    long_text = texts(length)[name]
    if long_time <= ALLOWED_SLOWDOWN * use.seconds(short_text):
        return False
    # Among so many readings a few are far off, in either direction, so a suspect is judged by the median of new ones.
    pairs = [(use.seconds(short_text), use.seconds(long_text)) for _ in range(RETRIALS)]
    short_time, long_time = map(statistics.median, zip(*pairs, strict=True))
    return long_time > ALLOWED_SLOWDOWN * short_time


def first_slow_text(use):
    """Return the name of a text on which the pattern's time grows too fast, or None."""
    for name in texts(LENGTHS[0]):
        if grows_too_fast(use, name):
            return name
    return None


def test_every_pattern_takes_linear_time():
    uses = package_uses()
    assert len(uses) > 100
    failures = []
    for use in uses:
        name = first_slow_text(use)
        if name:
            failures.append(f"{use.place}: {use.method} of {use.pattern.pattern!r} on {name}")
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize(
    "source",
    [
        r"re.sub(r'\s+$', '', text)",
        r"re.search(rf'\w+={value}', text)",
        r"BRACKETS = {'link': [re.compile(r'\[[^]]*]')]}; use(BRACKETS)",
        r"PATH = re.compile(r'((?:/[^/?]*[^\d/?][^/?]*){1,4}?)\1{3}(?=[/?]|$)|(/[^/?]+)\2{7}'); PATH.search(text)",
    ],
)
def test_a_pattern_that_backtracks_is_caught(source):
    [use] = example_uses(source)
    assert first_slow_text(use)


def test_a_pattern_is_timed_as_it_is_used():
    [use] = example_uses(r"BLANK = re.compile(r'\s+$'); BLANK.match(text)")
    assert first_slow_text(use) is None


def example_uses(source):
    namespace = {"re": re}
    with suppress(NameError):  # only the assignments can run
        exec(source, namespace)
    return list(uses_in("example", source, namespace))


def test_one_wrong_reading_of_the_clock_condemns_no_pattern():
    [use] = example_uses(r"re.findall(r'font:', text)")

    class Glitching:
        readings = 0

        def seconds(self, text):
            self.readings += 1
            return 0 if self.readings == len(LENGTHS) + 1 else use.seconds(text)

    assert not grows_too_fast(Glitching(), "many 'a'")
