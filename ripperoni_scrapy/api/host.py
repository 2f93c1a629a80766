"""This process crawls for a caller: it carries out the calls on its standard input, all in one reactor."""

import asyncio
import logging
import os
import pickle
import threading
from contextlib import suppress

from ripperoni_scrapy.convert.pool import Pool
from ripperoni_scrapy.errors import RipperoniError, SetupError
from ripperoni_scrapy.processes import leave_signals_and_output, spare_the_collector
from ripperoni_scrapy.startup import hasten_start
lazy from ripperoni_scrapy.api.runner import CallRunner

_STDIN = 0
_STDOUT = 1


def main() -> None:
    answers = os.fdopen(os.dup(_STDOUT), "wb")
    leave_signals_and_output()
    hasten_start()
    pool = Pool(None)
    pool.warm_up(min(pool.size, 2))  # a crawl starts more as it needs them
    calls = CallRunner(pool)
    spare_the_collector()

    async def answer(number: int, call: bytes) -> None:
        try:
            result = await calls.carry_out(pickle.loads(call))
        except RipperoniError as error:
            result = error
        except Exception as error:
            result = SetupError(f"the crawl could not start; check its keywords: {error!r}")
        with suppress(OSError):
            pickle.dump((number, result), answers)
            answers.flush()

    def listen() -> None:
        with suppress(EOFError), open(_STDIN, "rb", closefd=False) as source:
            while message := pickle.load(source):
                asyncio.run_coroutine_threadsafe(answer(*message), calls.loop)
        asyncio.run_coroutine_threadsafe(calls.stop(), calls.loop)

    threading.Thread(target=listen, daemon=True).start()
    calls.serve()
    pool.close()
    logging.shutdown()
    os._exit(0)  # the caller is waiting, and there is nothing left to put away


main()
