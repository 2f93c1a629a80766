"""The limit of requests at a time, against simulated servers."""

import asyncio
import heapq
import random
import time

import pytest

from ripperoni_scrapy.crawling.concurrency import Allowance, Pace, Stopwatch, Timing
from ripperoni_scrapy.crawling.pacing import Places


def limits_against(workers, cost, seed=0, pages=600):
    """Return the limit after each answer. `cost` gives a page's seconds from a generator and the page's number."""
    generator, pace, allowance = random.Random(seed), Pace(), Allowance()
    free_at, answers, limits = [0.0] * workers, [], []
    now = 0.0
    while len(limits) < pages:
        while len(answers) < (allowance.limit if limits else 1):
            end = max(now, heapq.heappop(free_at)) + cost(generator, len(limits))
            heapq.heappush(free_at, end)
            heapq.heappush(answers, (end, now, len(answers) + 1))
        now, start, under_way = heapq.heappop(answers)
        allowance = pace.adjust(allowance, Timing("page", now - start, under_way, is_awaited=True))
        limits.append(allowance.limit)
    return limits


COSTS = {
    "even": lambda generator, number: 0.1,
    "erratic": lambda generator, number: 0.1 * generator.lognormvariate(0, 0.4),
    "slow single pages": lambda generator, number: 1 if generator.random() < 0.1 else 0.1,
    "a cached start page": lambda generator, number: 0.1 if number else 0.01,
    "a heavy start page": lambda generator, number: 0.1 if number else 2,
    "a cold cache": lambda generator, number: 0.4 if number < 8 else 0.05,
    "a heavier section": lambda generator, number: 0.1 if number < 300 else 0.3,
    "a lighter section": lambda generator, number: 0.3 if number < 300 else 0.05,
}


@pytest.mark.parametrize("cost", COSTS.values(), ids=COSTS)
@pytest.mark.parametrize(("workers", "fewest", "most"), [(1, 1, 3), (4, 3, 8), (100, 12, 16)])
def test_the_limit_follows_what_the_server_can_do(cost, workers, fewest, most):
    for seed in range(10):
        limits = limits_against(workers, cost, seed)
        assert fewest <= sum(limits) / len(limits) <= most
        assert min(limits) >= 1 and max(limits) <= 16


def test_a_server_that_slows_down_loses_its_requests_within_a_round_or_two():
    limits = limits_against(100, lambda generator, number: 0.1 if number < 100 else 1)
    assert limits[99] == 16 and 1 in limits[100:150]


def test_a_limit_that_is_not_used_up_stays_small():
    pace, allowance = Pace(), Allowance()
    for _ in range(50):
        allowance = pace.adjust(allowance, Timing("page", 0.1, 1, is_awaited=False))
    assert allowance.limit == 4


def test_a_quick_kind_of_answer_does_not_make_another_late():
    pace = Pace()
    allowance = pace.adjust(Allowance(), Timing("not modified", 0.01, 1, is_awaited=True))
    assert pace.adjust(allowance, Timing("page", 0.5, 3, is_awaited=True)).limit == 4


def test_a_busy_loop_is_not_held_against_the_server():
    async def shares():
        slow_server = Stopwatch(0.05)
        await asyncio.sleep(1)
        first = slow_server.servers_share(1)
        busy_loop = Stopwatch(0.05)
        time.sleep(1)  # noqa: ASYNC251
        await asyncio.sleep(0)
        return first, busy_loop.servers_share(1)

    slow_server, busy_loop = asyncio.run(shares())
    assert slow_server > 0.5 and busy_loop == 0.05


def test_a_cancelled_request_keeps_no_place():
    async def run():
        places = Places(1)
        await places.take()
        in_line, admitted, last = (asyncio.create_task(places.take()) for _ in range(3))
        await asyncio.sleep(0)
        in_line.cancel()
        places.give_back()
        admitted.cancel()
        await asyncio.wait_for(last, 5)
        return in_line.cancelled(), admitted.cancelled()

    assert asyncio.run(run()) == (True, True)


def test_a_chance_failure_leaves_a_few_requests_and_a_repeated_one_need_not():
    assert Allowance(16).kept_below(16, is_repeated=False) == (8, 8)
    assert Allowance(3).kept_below(3, is_repeated=False) == (3, 4)
    assert Allowance(3).kept_below(3, is_repeated=True) == (1, 1)
