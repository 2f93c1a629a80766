import re
import subprocess
import sys
from pathlib import Path

from tests.crawler import ROOT
from tests.server import page


def test_the_recipe_builds_every_page_and_its_links_hold(site, crawl):
    shortcode = "<pre>{{&lt; figure &gt;}}</pre>"
    site.pages |= {
        "/docs/": page("Home", body=f'<p>Read <a href="guide/">it</a>.</p>{shortcode}'),
        "/docs/guide/": page("Guide", body='<p>See <a href="Oven.html#heat">this</a> and <a href="../">that</a>.</p>'),
        "/docs/guide/Oven.html": page("Oven", body='<h2 id="heat">Heat</h2><p>Up.</p>'),
    }
    (recipe,) = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/guides/recipes.md").read_text(), re.DOTALL)
    environment = crawl.environment | {"PATH": f"{Path(sys.executable).parent}:{crawl.environment['PATH']}"}
    subprocess.run(
        ["sh", "-ec", recipe.replace("https://example.com", site.url)], cwd=crawl.cwd, env=environment, check=True
    )
    built = {path.parent.name: path.read_text() for path in (crawl.cwd / "public/docs").rglob("index.html")}
    assert built.keys() == {"docs", "guide", "oven"} and "{{&lt; figure &gt;}}" in built["docs"]
    assert re.findall('href="(.*?)"', built["guide"]) == ["/docs/guide/oven/#heat", "/docs/"]
