"""Panels that are mounted only when clicked are opened, and no click changes anything."""

import pytest

from tests.server import Reply, page

pytestmark = pytest.mark.usefixtures("browser")

SCRIPT = """<script>
const tabs = (panels) => `<div class="tabs"><div role="tablist">${Object.keys(panels).map((name, place) =>
  `<button role="tab" aria-selected="${!place}">${name}</button>`).join("")}</div>
  <div role="tabpanel">${Object.values(panels)[0]}</div></div>`;
const INNER = {Debian: "<p>Use apt.</p>", Fedora: "<p>Use dnf.</p>"};
const TEXTS = {Windows: "<p>Run the installer.</p>", Linux: tabs(INNER), Mac: "<p>Use brew.</p>", ...INNER};
addEventListener("click", ({target}) => {
  if (target.role === "tab") {
    for (const tab of target.parentElement.children) tab.ariaSelected = tab === target;
    setTimeout(() => (target.parentElement.nextElementSibling.innerHTML = TEXTS[target.textContent]), 60);
  } else {
    for (const region of document.querySelectorAll("[role=region]")) region.textContent = "";
    target.ariaExpanded = true;
    target.parentElement.nextElementSibling.textContent = `Because of ${target.id}.`;
  }
});
</script>"""
TABS = """<div class="tabs"><div role="tablist"><button role="tab" aria-selected="true">Windows</button><button
    role="tab" aria-selected="false">Linux</button><button role="tab" aria-selected="false">Mac</button></div>
    <div role="tabpanel"><p>Run the installer.</p></div></div>"""


def question(name, attributes=""):
    button = f'<button id="{name}" aria-expanded="false" {attributes}>Why {name}?</button>'
    return f'<h3>{button}</h3><div role="region" aria-labelledby="{name}"></div>'


def manual(inside):
    return f"<title>Install</title><main><h1>Install</h1><p>Choose your system below.</p>{inside}</main>{SCRIPT}"


def test_every_panel_stands_under_its_label(site, crawl):
    site.pages["/"] = manual(TABS + question("frost") + question("damp"))
    assert "lack panels" not in crawl(site.url).log
    assert crawl.read("index.md").split("\n\n")[2:] == [
        *("**Windows**", "Run the installer.", "**Linux**", "**Debian**", "Use apt.", "**Fedora**", "Use dnf."),
        *("**Mac**", "Use brew.", "### Why frost?", "Because of frost.", "### Why damp?", "Because of damp.\n"),
    ]


def test_no_click_navigates_or_submits(site, crawl):
    leaves = question("leave", "onclick=\"location = '/away'\"")
    posts = question("post", "onclick=\"fetch('/vote', {method: 'POST'})\"")
    site.pages |= {"/": manual(f'{leaves}{posts}<form action="/send">{question("send")}</form>'), "/away": page("Away")}
    crawl(site.url)
    assert "Because of post." in crawl.read("index.md")
    assert {"/away", "/vote", "/send"}.isdisjoint(hit.path.partition("?")[0] for hit in site.hits)


def test_without_a_browser_the_missing_panels_are_named(site, crawl):
    site.pages["/"] = manual(TABS + question("frost"))
    assert "1 lack panels that no browser opened" in crawl(site.url, JS="never").log
    assert crawl.record("index.json")["extraction"]["absent_panels"] == ["Linux", "Mac", "Why frost?"]
    assert "Run the installer." in crawl.read("index.md")


def test_panels_that_are_only_hidden_need_no_browser(site, crawl):
    hidden = '<div role="tabpanel" hidden><p>Use apt.</p></div><div role="tabpanel" hidden><p>Use brew.</p></div>'
    site.pages["/"] = manual(TABS.removesuffix("</div>") + f"{hidden}</div>")
    crawl(site.url)
    assert crawl.record("index.json")["rendered"] is False
    assert "Use brew." in crawl.read("index.md")


def test_a_drawn_diagram_is_saved_as_its_source(site, crawl):
    fiber = "{return: {memoizedProps: {value: 'graph LR\\n  a --> b'}}}"
    drawing = f'<div id="box"><svg id="mermaid-1"></svg></div><script>box.__reactFiber$1 = {fiber}</script>'
    site.pages["/"] = manual(drawing)
    crawl(site.url, JS="always")
    assert "```mermaid\ngraph LR\n  a --> b\n```" in crawl.read("index.md")


def test_a_hole_that_react_fills_late_is_rendered_and_that_of_footnotes_is_not(site, crawl):
    # React works in slices of some milliseconds, which it hands to itself as messages.
    script = """<script>
        const {port1, port2} = new MessageChannel();
        let slices = 60;
        port1.onmessage = () => {
          for (const end = performance.now() + 5; performance.now() < end; );
          if (slices--) port2.postMessage(0); else lead.insertAdjacentHTML("afterend", "<p>A late diagram.</p>");
        };
        port2.postMessage(0);
    </script>"""
    site.pages["/app.js"] = Reply("", type="text/javascript")
    hole = '<script src="/app.js"></script><p id="lead">The broker writes a <a href="/notes">log</a>.</p>\n<!-- -->\n'
    site.pages["/"] = manual(f"{hole}<h2>Storage</h2>{script}")
    site.pages["/notes"] = manual(f"{hole}<section data-footnotes><p>A note.</p></section>")
    crawl(site.url)
    assert "A late diagram." in crawl.read("index.md")
    assert "absent_panels" not in crawl.record("index.json")["extraction"]
    assert crawl.record("notes.json")["rendered"] is False
    crawl(site.url, JS="never")
    assert crawl.record("index.json")["extraction"]["absent_panels"] == ["(drawn by a script)"]
