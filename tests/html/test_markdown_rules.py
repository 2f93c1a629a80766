"""One small input for each kind of markup that the shared cases leave out, with the exact Markdown."""

import pytest

from ripperoni_scrapy import MarkdownConverter

URL = "https://example.com/docs/page.html"
HEAD = "| a | b |\n| --- | --- |\n"
CASES = {
    "basics": (
        "<h1>T</h1><section><p>a  <b>b</b>\n<i>c</i> <code>d</code></p><blockquote>q</blockquote><hr></section>"
        "<ol><li>x</ol><p>p</p><ul><li><a href=y>y</a> <img src=z alt=Z></ul>",
        "# T\n\na **b** _c_ `d`\n\n> q\n\n---\n\n1. x\n\np\n\n"
        "- [y](https://example.com/docs/y) ![Z](https://example.com/docs/z)",
    ),
    "no needless backslashes": (
        "<p>snake_case, items[0], 2 * 3, a &lt; b, AT&amp;T</p>",
        "snake_case, items[0], 2 * 3, a < b, AT&T",
    ),
    "emphasis in a word": ("un<i>believ</i>able", "un*believ*able"),
    "raised and lowered": ("10<sup>6</sup> H<sub>2</sub>O 1<sup>st</sup> e<sup>i x</sup>", "10⁶ H₂O 1st e^(i x)"),
    "keys": ("<kbd><kbd>Ctrl</kbd>+<kbd>C</kbd></kbd>", "`Ctrl`+`C`"),
    "link in code": ("<code>List[<a href=/t>T</a>]</code>", "`List[`[`T`](https://example.com/t)`]`"),
    "code that MkDocs cannot read": ("<code>&lt;![...]&gt;</code>", "\\<!\\[...\\]>"),
    "words in code": ("<code><span>make</span> <b>all</b></code>", "`make all`"),
    "toolbar inside the block": (
        "<pre><div><span>bash</span><button>Copy code</button></div><div><code class=language-bash>ls</code></div></pre>",
        "```bash\nls\n```",
    ),
    "TeX without a typesetter": ("\\(a_1\\) but \\(group\\)", "$a_1$ but \\\\(group\\\\)"),
    "a box laid out as a table": (
        "<div class=note><table><tr><td rowspan=2><img src=n.png><th>Note<tr><td><p>Rest it.</table></div>",
        "> [!NOTE]\n> Rest it.",
    ),
    "Confluence tasks": ("<ul class=inline-task-list><li class=checked>a<li>b</ul>", "- [x] a\n- [ ] b"),
    "awkward address": ('<a href="/a b(c)|d">x</a>', "[x](https://example.com/a%20b%28c%29%7Cd)"),
    "hidden javascript address": ('<a href=" JaVa\tScript:x">x</a> <a href="http://[">y</a>', "x y"),
    "touching cards": ("<span class=a>Previous page</span><span class=b>Setup</span>", "Previous page Setup"),
    "control characters and marks": ("a\x1b[2J\ufdd0b\ufdd1", "a\\[2Jb"),
    "a panel under its heading": (
        f'<h3>Why?</h3><div style="display:none">{"because " * 20}</div><p>a</p><div hidden>{"noise " * 30}</div>',
        f"### Why?\n\n{'because ' * 19}because\n\na",
    ),
    "spacer paragraphs": ("<p>a</p><p>&nbsp;</p><p>b</p>", "a\n\nb"),
    "task list": ("<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>", "- [x] a\n- [ ] b"),
    "definitions": ("<dl><dt>Term<dd>Meaning</dl>", "**Term**\n\nMeaning"),
    "Google Docs lists": (
        "<ul class=lst-kix_a-0><li>a</ul><ul class=lst-kix_a-1><li>b</ul><ul class=lst-kix_a-0><li>c</ul>",
        "- a\n  - b\n- c",
    ),
    "lines as divs": ("<pre data-lang=js><div>a</div><div></div><div>&nbsp;b</div></pre>", "```js\na\n\n b\n```"),
    "Shiki with its label": (
        '<div class="language-py"><button>Copy</button><span class=lang>py</span>'
        "<pre><code><span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span></code></pre></div>",
        "```py\na\n\nb\n```",
    ),
    "MkDocs gutter and file name": (
        '<div class="language-c highlight"><table class=highlighttable><tr><th colspan=2 class=filename>a.c'
        "<tr><td class=linenos><pre>1\n2</pre><td class=code><pre>x\ny\n</pre></table></div>",
        "**a.c**\n\n```c\nx\ny\n```",
    ),
    "gist": (
        "<table data-tagsearch-lang=Go><tr><td class=blob-num>1<td class=blob-code>a<tr><td class=blob-num>2"
        "<td class=blob-code>  b</table>",
        "```go\na\n  b\n```",
    ),
    "table without a header": (
        "<table><tr><td>a<td>b<tr><td>1<td>2</table>",
        "|  |  |\n| --- | --- |\n| a | b |\n| 1 | 2 |",
    ),
    "caption and list in a cell": (
        "<table><caption>C</caption><tr><th>a<th>b<tr><td><ul><li>x<li>y</ul><td><p>p<p>q</table>",
        f"C\n\n{HEAD}| • x<br>• y | p<br>q |",
    ),
    "huge spans": ("<table><tr><th>a<th>b<tr><td colspan=999999 rowspan=999999>x</table>", f"{HEAD}| x |  |"),
    "embeds": (
        '<iframe src="/v" title="Talk"></iframe><p><video><source src=a.mp4>No video</video>',
        "[Talk](https://example.com/v)\n\n[▶](https://example.com/docs/a.mp4)",
    ),
    "base64": ('<img src="data:image/png;base64,AAAA" alt="Chart">', "Chart"),
    "MathML": ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "$\\frac{1}{x^2}$"),
    "TeX in a list": ('<ul><li><div class="math">\\[a_1 * b\\]</div></ul>', "- $$\n  a_1 * b\n  $$"),
    "math is not HTML": ('<math alttext="<script>x"></math>', "$< script>x$"),
    "prices are not math": ("$5 or $6_a", "$5 or $6_a"),
    "Sphinx footnote": (
        '<p>a<a class="footnote-reference" href="#f" id="r" role="doc-noteref">[1]</a>(b)</p>'
        '<aside class="footnote" id="f"><span class=label>[<a href="#r">1</a>]</span><p>One.</p><p>Two.</p></aside>',
        "a[^1]\\(b)\n\n[^1]: One.\n\n    Two.",
    ),
    "Word footnote": (
        '<p>a<a href="#_ftn1" name="_ftnref1">[1]</a></p><div><p><a href="#_ftnref1" name="_ftn1">[1]</a> One.</p></div>',
        "a[^1]\n\n[^1]: One.",
    ),
    "Confluence panel": (
        '<div class="confluence-information-macro confluence-information-macro-tip"><p>Rest it.</p></div>',
        "> [!TIP]\n> Rest it.",
    ),
    "a heading without its end tag": (f"<h2>T<p>{'word ' * 80}</p>", f"## T\n\n{'word ' * 79}word"),
}


@pytest.mark.parametrize("name", CASES)
def test_rule(name):
    html, markdown = CASES[name]
    assert MarkdownConverter.convert(html, URL) == markdown


def test_both_serializers_write_the_basics_alike():
    html, markdown = CASES["basics"]
    assert MarkdownConverter.convert(html, URL, serializer="markdownify") == markdown


def test_a_sparse_table_does_not_blow_up():
    html = "<table><tr>" + "<th>h" * 2000 + "<tr><td rowspan=0>x" * 2000
    assert len(MarkdownConverter.convert(html)) < len(html)


def test_the_densest_source_of_an_image_is_taken():
    html = '<p>See <img alt="Loaf" srcset="a.png 1x, b.png 1.5x, c.png 2x"></p>'
    assert MarkdownConverter.convert(html) == "See ![Loaf](c.png)"
