"""Things that sites build from classes, styles and generic elements, each in several of its spellings."""

import pytest

from ripperoni_scrapy import MarkdownConverter

URL = "https://example.com/"
TABLE = "| a | b |\n| --- | --- |\n| 1 | 2 |"
CODE = "```\nif a:\n  b\n```"
NOTE = "Bees swarm[^1] in May.\n\n[^1]: Seen twice."
SPELLINGS = {
    CODE: (
        "<div class=cm-content>\n  <div class=cm-line>if a:</div>\n  <div class=cm-line>  b</div>\n</div>",
        "<div class=CodeMirror-code><div><pre>if a:</pre></div><div><pre>  b</pre></div></div>",
        "<div class=w3-code>\n if a:<br>\n &nbsp;&nbsp;b</div>",
        "<div class=codeblock>if a:\n  b</div>",
        "<div class='font-mono whitespace-pre'>if a:\n  b</div>",
        "<div style='font-family: Consolas; white-space: pre'><div>if a:</div><div>  b</div></div>",
        "<style>.x{font-family:monospace;white-space:pre}</style><div class=x>if a:\n  b</div>",
        "<p><code>if a:<br>&nbsp;&nbsp;b</code></p>",
        "<pre><span class=block>if a:</span><span class=block>  b</span></pre>",
        "<pre><span class=select-none>7</span>if a:\n<span class=select-none>8</span>  b</pre>",
        "<pre><span class=q>1</span>if a:\n<span class=q>2</span>  b</pre>",
        "<pre><code>if a:\n  b</code><ul><li>1<li>2</ul></pre>",
        "<div><pre>1\n2</pre><pre>if a:\n  b</pre></div>",
        "<div><div><span>1</span><span>2</span></div><pre>if a:\n  b</pre></div>",
        "<div class=jp-InputPrompt>In&nbsp;[2]:</div><pre>if a:\n  b</pre>",
    ),
    "Mix well · Bake \\*it\\*": (
        "<svg><text>Mix well</text><g><text>Bake *it*</text></g></svg>",
        "<svg><text><tspan x=0>Mix</tspan><tspan x=0>well</tspan></text><text>Bake *it*</text><text>Bake *it*</text></svg>",
        "<svg><switch><foreignObject><p>Mix <b>well</b></p></foreignObject><text>Mix…</text></switch><text>Bake *it*</text></svg>",
        "<div class=mermaid><svg><defs><text>Unused</text></defs><text>Mix well</text><svg><text>Bake *it*</text></svg></svg></div>",
    ),
    "| x | y |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |": (
        "<table><tr><th>x<th>y<tr><td>1<td>2<tr style='display:none'><td>3<td>4</table>",
        "<table><tr><th>x<th>y<tr><td>1<td>2<tr hidden><td>3<td>4<tr hidden><td>New row<td><input></table>",
    ),
    "Steps: Mix · 2 · Bake": ("<svg><title>Steps</title><text>Mix</text><text>2</text><text>Bake</text></svg>",),
    "Ada": (
        "<svg><text>AL</text></svg> Ada",
        "<svg><text>0</text><text>10</text><text>20</text></svg> Ada",
        "<svg aria-hidden=true><text>Fresh</text><text>Bread</text></svg> Ada",
    ),
    "```\n1 a\n2 b\n```": ("<pre><span class=mi>1</span> a\n<span class=mi>2</span> b</pre>",),
    "```python\nx\n```": (
        "<pre><span class=lang>Python</span><code>x</code></pre>",
        "<div class=code-box><div>Python</div><pre>x</pre></div>",
    ),
    "**a.py**\n\n```\nx\n```": ("<pre><div class=code-title>a.py</div><code>x</code></pre>",),
    "```mermaid\ngraph TD\n  a\n```": (
        "<pre class=mermaid>graph TD\n  a</pre>",
        "<div class=mermaid>\n    graph TD\n      a\n  </div>",
    ),
    "`make all`": ("<p><code>make\n     all</code></p>", "<code>make a</code><code>ll</code>"),
    "One  \ntwo": (
        "<div class=highlight>One<br>two</div>",
        "<p class=whitespace-pre-line>One\ntwo</p>",
        "<p style='white-space: pre-wrap'>One\ntwo</p>",
    ),
    TABLE: (
        "<div role=grid><div role=rowgroup><div role=row><b role=columnheader>a</b><b role=columnheader>b</b></div>"
        "</div><div role=row><div role=rowheader>1</div><div role=gridcell>2</div></div></div>",
        "<div class='grid grid-cols-2'><div class=font-bold>a</div><div class=font-bold>b</div><p>1<p>2</div>",
        "<div style='display:grid;grid-template-columns:1fr 2fr'><div><b>a</b></div><div><b>b</b></div><p>1<p>2</div>",
        "<div><div class='grid-cols-2 font-semibold'><p>a<p>b</div><div class=grid-cols-2><p>1<p>2</div></div>",
        "<div class=divTable><div class=divTableHeading><div class=divTableRow><p>a<p>b</div></div>"
        "<div class=divTableBody><div class=divTableRow><p>1<p>2</div></div></div>",
    ),
    "a\n\nb\n\n1\n\n2": ("<div class='grid grid-cols-2'><p>a<p>b<p>1<p>2</div>",),
    NOTE: (
        "<p>Bees swarm<label for=s class='margin-toggle sidenote-number'></label>"
        "<input type=checkbox id=s class=margin-toggle><span class=sidenote>Seen twice.</span> in May.</p>",
        "<p>Bees swarm<a href=#f1n>1</a> in May.</p><p>[<a name=f1n>1</a>] Seen twice.</p>",
        "<p>Bees swarm<span data-type=footnote>Seen twice.</span> in May.</p>",
        "<p>Bees swarm<sup>1</sup><span class=footnote hidden><sup>1</sup> Seen twice.</span> in May.</p>",
        "<p>Bees swarm<a name=a href=#b>[1]</a> in May.</p><p><a name=b href=#a>[1]</a> Seen twice.</p>",
        "<p>Bees swarm<sup><a href=#note1>1</a></sup> in May.</p><p id=note1>1. Seen twice. <a href=#top>↩</a></p>",
        "<p>Bees swarm<sup><a href=#fn1>1</a></sup><span class=sidenote>Seen twice.</span> in May.</p>"
        "<ol><li id=fn1>Seen twice.</ol>",
    ),
    "- iv. x\n- v. y": (
        "<ol type=i start=4><li>x<li>y</ol>",
        "<ol style='list-style: lower-roman inside'><li value=4>x<li>y</ol>",
        "<ol class=lowerroman start=4><li>x<li>y</ol>",
        "<style>ol.n{list-style-type:lower-roman}</style><ol class=n start=4><li>x<li>y</ol>",
    ),
    "- Z. x\n- AA. y": ("<ol type=A start=26><li>x<li>y</ol>",),
    "- 2\\. x\n- 1\\. y": ("<ol reversed><li>x<li>y</ol>",),
    "a **b** _c_ `d` e": (
        "a <span class=font-bold>b</span> <span class=fst-italic>c</span> <span class=code>d</span> e",
        "<style>/* x */.b,.z{font-weight:700}span.c{font-style:italic}@media print{.e{font-weight:bold}}"
        ".d{font-family:'Courier New'}</style>a <span class=b>b</span> <span class=c>c</span> <span class=d>d</span>"
        " <span class=e>e</span>",
    ),
    "cone int": (
        "<span class=name>cone</span><span class=param-type>int</span>",
        "<div class=flex><span>cone</span><span>int</span></div>",
        "cone<span class=ml-2>int</span>",
    ),
    "**cone** : int": ("<dl><dt>cone<span class=classifier>int</span></dl>",),
    "`public E push(E item)`": (
        "<div class=member-signature><span>public</span>&nbsp;<a href=e>E</a> push<wbr>(E&nbsp;item)</div>",
    ),
    "## Members\n\nvoid fire ()\n\nHeats.": (
        "<table class=memberdecls><tr><td><h2>Members</h2><tr><td>void&nbsp;<td>fire ()<tr><td>&nbsp;<td>Heats.</table>",
    ),
    "## fn new()": (
        "<span class=rightside><a class=srclink href=s>source</a></span>"
        "<h2>fn new()<span class=notable-traits>ⓘ Traits</span><button><img src=c.svg alt=Copy></button></h2>",
    ),
    "[a@b.c](mailto:a@b.c)": (
        "<a href='/cdn-cgi/l/email-protection#016041632f62'><span class=__cf_email__ data-cfemail=016041632f62>x</a>",
    ),
    "$$\nx \\tag{2}\n$$": ("<table class=equation><tr><td><math><mi>x</mi></math><td>(2)</table>",),
    "See <https://a.org/~b/_c>, https://a.org/d_e.": ("See https://a.org/~b/_c, https://a.org/d_e.",),
    "[↗](https://example.com/embed/track/1)": (
        "<iframe src=/embed/track/1></iframe><iframe src=/plugins/like.php?x></iframe>"
        "<iframe src=/x id=top_ads_frame></iframe><iframe src=/y width=300 height=250></iframe>",
    ),
    f"## f() = {'word ' * 70}v2": (f"<h2><div></div>f() = {'word ' * 70}<div>v2</div></h2>",),
    "**All**\n\nx": (
        "<div role=tablist><b role=tab aria-controls=p>All</b><b role=tab aria-controls=p>Some</b></div>"
        "<div role=tabpanel id=p>x</div>",
    ),
    "x": ("<details open><summary class=hideme>Expand description</summary>x</details>",),
    "### 1. Mix\n\nx\n\n### Step 2": ("<ol><li><h3>Mix</h3>x<li><h3>Step 2</h3></ol>",),
    "Use this now": ("<div class=promo-code data-language=en>Use this\nnow</div>",),
    "```mermaid\ngraph\na[b<br>c]\n```": ("<div class=mermaid>graph\na[b<br>c]</div>",),
    "a\n\n---\n\nb": ("<hr><hr>a<hr>b<hr>",),
}
ICONS = {
    "<i class='fa-solid fa-circle-check fa-2x'></i>": "✓",
    "&nbsp;<i class='icon-ok'></i>": "✓",
    "<input title=search>": "",
    "<i class='bi bi-x-lg'></i>": "✗",
    "<span class=material-icons>close</span>": "✗",
    "<span class=not-included></span>": "✗",
    "<svg><use href=#icon-tick></use></svg>": "✓",
    "<svg data-testid=CheckIcon></svg>": "✓",
    "<svg><title>Soon</title></svg>": "Soon",
    "<svg><path d='M6 18L18 6M6 6l12 12'/></svg>": "✗",
    "<svg class=text-green-500></svg>": "✓",
    "<input type=checkbox checked disabled>": "✓",
    "<span class='flex space-x-2'></span>": "",
    "5<span class=sr-only>of them</span>": "5",
}


@pytest.mark.parametrize(
    ("html", "markdown"), [(html, md) for md, spellings in SPELLINGS.items() for html in spellings]
)
def test_spelling(html, markdown):
    assert MarkdownConverter.convert(html, URL) == markdown


@pytest.mark.parametrize("icon", ICONS)
def test_an_icon_in_a_cell(icon):
    markdown = MarkdownConverter.convert(f"<table><tr><th>a<th>b<tr><td>1<td>{icon}</table>")
    assert markdown == TABLE.replace("2", ICONS[icon])


def test_a_long_run_of_touching_code_is_one_span():
    assert MarkdownConverter.convert("<code>ab</code>" * 15_000) == f"`{'ab' * 15_000}`"
