"""Manuals that real documentation generators have built keep each element of their source, with no browser."""

import subprocess

import pytest

from tests.live.installed import INSTALLATIONS
from tests.server import Reply

COMMON = """
| Valve | Turns |
|---|---|
| `inlet` | 3 |

```diff
 open(inlet)
-wait(5)
+wait(9)
```

- [x] Drain the press
"""
KEPT_BY_ALL = ["| `inlet` | 3 |", "```diff\n open(inlet)\n-wait(5)\n+wait(9)\n```"]
VITEPRESS = """
::: code-group
```sh [apt]
apt install press
```
```sh [brew]
brew install press
```
:::

::: warning
The plate is heavy.
:::

```js
press({
  force: 2, // [!code --]
  force: 4, // [!code ++]
})
```
"""
MDBOOK = """
> [!WARNING]
> The plate is heavy.

```rust
# fn main() {
let press = Press::new();
# }
```
"""
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def build_vitepress(folder):
    (folder / "node_modules").symlink_to(INSTALLATIONS / "vitepress/node_modules")
    home = "# Cider press\n\nBegin with [the care of it](care.md)."
    write(folder, {"index.md": home, "care.md": f"# Care\n{COMMON}{VITEPRESS}"})
    subprocess.run([folder / "node_modules/.bin/vitepress", "build"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / ".vitepress/dist"


def build_mdbook(folder):
    files = {"book.toml": "[output.html.playground]\nrunnable = false", "src/care.md": f"# Care\n{COMMON}{MDBOOK}"}
    files |= {
        "src/SUMMARY.md": "- [Cider press](index.md)\n- [Care](care.md)",
        "src/index.md": "# Cider press\n\nRead on.",
    }
    write(folder, files)
    subprocess.run([INSTALLATIONS / "mdbook/bin/mdbook", "build"], cwd=folder, check=True)
    return folder / "book"


@pytest.mark.parametrize(
    ("build", "elements"),
    [
        (
            build_vitepress,
            [
                "**apt**\n\n```sh\napt install press\n```\n\n**brew**\n\n```sh\nbrew install press\n```",
                "```diff\n press({\n-  force: 2,\n+  force: 4,\n })\n```",
            ],
        ),
        (build_mdbook, ["```rust\nlet press = Press::new();\n```", "- [x] Drain the press"]),
    ],
)
def test_every_element_is_kept(site, crawl, tmp_path_factory, build, elements):
    built = build(tmp_path_factory.mktemp("manual"))
    for path in built.rglob("*"):
        if path.suffix in TYPES:
            site.pages[f"/{path.relative_to(built)}"] = Reply(path.read_text(), type=TYPES[path.suffix])
    site.pages["/"] = site.pages["/index.html"]
    crawl(site.url)
    markdown = crawl.read("care.md")
    assert [element for element in KEPT_BY_ALL + elements if element not in markdown] == [], markdown
    assert "> [!WARNING]\n> The plate is heavy." in markdown
    assert crawl.record("care.json")["rendered"] is False
