import asyncio
import os
import sys
import time
from contextlib import closing

from ripperoni_scrapy.convert.pool import Pool
from ripperoni_scrapy.processes import start_module


def test_only_the_call_that_kills_its_worker_fails_though_replies_are_unread():
    async def main():
        with closing(Pool(1)) as pool:
            await pool.call(int, seconds=60)
            calls = [asyncio.create_task(pool.call(*call, seconds=60)) for call in ((int, "1"), (os._exit, 1))]
            await asyncio.sleep(0)
            time.sleep(0.5)  # noqa: ASYNC251  (the worker answers and dies while the loop stands still)
            last = await pool.call(int, "3", seconds=60)
            return [*map(str, await asyncio.gather(*calls, return_exceptions=True)), last]

    assert asyncio.run(main()) == ["1", "conversion killed its worker process", 3]


def test_in_a_windows_venv_the_real_interpreter_is_started_and_finds_the_venv(tmp_path, monkeypatch):
    """CPython heeds the launcher's variable on every system, so all but the launcher itself is real here."""
    (tmp_path / "report.py").write_text("import sys; print(sys.prefix)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "platform", "win32")
    with start_module("report") as process:
        assert process.stdout.read().decode().strip() == sys.prefix != sys.base_prefix
        assert process.args[0] == sys._base_executable
