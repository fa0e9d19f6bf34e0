import asyncio
from types import SimpleNamespace

import pytest

from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.store.cache import Cache
from engine.store.rests import Rests


@pytest.fixture
def clock():
    return SimpleNamespace(now=1_000_000.0)


@pytest.fixture
def rests(engine, clock):
    return Rests(engine.database, lambda: clock.now)


async def rest_after(rests, clock, verdict):
    until = await rests.record("a", Reading(Verdict(verdict), "", ""))
    return until and until - clock.now


async def test_rests_double_up_to_half_an_hour_and_a_success_resets_them(rests, clock):
    lengths = [await rest_after(rests, clock, "challenge") for _ in range(7)]
    assert lengths == [60, 120, 240, 480, 960, 1800, 1800]
    await rest_after(rests, clock, "results")
    assert (await rests.standing("a")).rest is None
    assert await rest_after(rests, clock, "blocked") == 60


async def test_only_two_timeouts_in_a_row_bring_a_rest(rests, clock):
    sequence = ("timeout", "http_error", "timeout", "timeout")
    assert [await rest_after(rests, clock, each) for each in sequence] == [None, None, None, 30]


async def test_a_clock_that_jumps_back_causes_no_long_rest_or_wait(rests, clock):
    await rest_after(rests, clock, "challenge")
    await rests.take_turn("p", 2.3)
    clock.now -= 86400
    assert (await rests.standing("a")).rest is None
    assert await rests.take_turn("p", 2.3) == 2.3
    clock.now += 2.31
    assert await rests.take_turn("p", 2.3) == 0


async def test_of_many_who_claim_a_turn_at_once_one_gets_it(make_engine, clock):
    rivals = [Rests(make_engine().database, lambda: clock.now) for _ in range(8)]
    waits = await asyncio.gather(*(each.take_turn("p", 2.3) for each in rivals))
    assert sorted(waits) == pytest.approx([0] + [2.3] * 7)


async def test_the_cache_lasts_ten_minutes(engine, clock):
    cache, stored = (
        Cache(engine.database, lambda: clock.now),
        (Exchange(Request("GET", "u"), 200, (), b"\xff"),),
    )
    await cache.put("key", "query", stored, clock.now)
    clock.now += 599
    assert await cache.get("key") == stored
    clock.now += 2
    assert await cache.get("key") == ()
