import json
import textwrap

import pytest

from tests.run.hosts import ADDON, HEAD


@pytest.fixture
def host(site, crawl):
    crawl.environment |= {"SCRAPY_SETTINGS_MODULE": "host", "ORIGIN": site.url, "PYTHONDONTWRITEBYTECODE": "1"}

    def run(source, spider="own", addons=ADDON, **options):
        crawl.write("host.py", f"{HEAD}ADDONS = {addons}\n{textwrap.dedent(source)}")
        site.hits.clear()
        result = crawl(None, "-O", "items.jsonl", spider=spider, **options)
        result.items = [json.loads(line) for line in (crawl.cwd / "items.jsonl").read_text().splitlines()]
        return result

    return run
