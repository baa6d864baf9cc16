"""Searches take turns, and end with their best move when their time is up."""

import asyncio
import threading
import time
from contextlib import closing
from functools import partial

import pytest

import tilecode as tc
from tilecode._table import limits
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import RefusalError
from tilecode._table.requests import read_plan
from tilecode._web import thinking
from tilecode._web.store import Store
from tilecode._web.thinking import Thinkers


def test_when_time_is_up_each_of_many_searches_plays_its_best_move_so_far(tmp_path, monkeypatch):
    async def scenario(lobby):
        plan = {"mode": "machine", "opponent": "8", "seat": "B"}
        games = [await lobby.create(read_plan(plan), by_host=True) for _ in range(32)]
        seats = [await lobby.find(saved.links[1]) for saved in games]
        await asyncio.gather(*(lobby.advance(table, link, 0) for table, link in seats))
        assert [table.game.position.ply for table, _ in seats] == [1] * 32

    endless = partial(tc.Machine.choose, nodes=10**15)
    monkeypatch.setattr(tc.Machine, "choose", lambda *args, **more: endless(*args, **more))
    monkeypatch.setattr(limits, "MOVE_SECONDS", 120.3)
    monkeypatch.setattr(thinking, "WRAP_UP_SECONDS", 120)
    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store, Thinkers())))


def test_one_search_runs_at_a_time_and_a_quick_one_waits_for_no_slow_one_to_end():
    running, started, crowds = set(), set(), []

    def slow(number, cancel):
        started.add(number)
        while not cancel.is_set():
            running.add(number)
            time.sleep(0.001)
            crowds.append(len(running))
            running.discard(number)

    async def scenario(thinkers):
        slow_ones = [asyncio.create_task(thinkers.run(partial(slow, n), 600)) for n in range(5)]
        while len(started) < 5:
            await asyncio.sleep(0.01)
        assert await thinkers.run(lambda _: "quick", 600) == "quick"
        assert not any(task.done() for task in slow_ones)
        assert set(crowds) == {1}
        thinkers.stop()
        await asyncio.gather(*slow_ones)

    asyncio.run(scenario(Thinkers(at_once=1)))


def test_work_that_hangs_is_given_up_and_counts_against_the_threads(monkeypatch):
    release = threading.Event()

    async def scenario(thinkers):
        with pytest.raises(RefusalError, match="no answer"):
            await thinkers.run(lambda _: release.wait(), 0.01)
        with pytest.raises(RefusalError, match="busy"):
            await thinkers.run(lambda _: release.wait(), 0.01)

    monkeypatch.setattr(thinking, "THINKERS", 1)
    asyncio.run(scenario(Thinkers()))
    release.set()
