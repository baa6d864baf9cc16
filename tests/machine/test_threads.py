"""One search on several threads."""

import os
import pickle
import sys
import threading

import pytest

import tilecode as tc
from machine_games import lively
from tilecode import _core
from tilecode._machine import evaluator


@pytest.mark.parametrize("ply", [9, 30, 51, 75])
def test_the_lines_do_not_depend_on_threads(ply):
    def lines(threads):
        found = tc.Machine(threads=threads).analyse(lively(ply), 2, nodes=150_000)
        return [(*line, line.nodes) for line in found]

    assert lines(1) == lines(2) == lines(5) == lines(None)


@pytest.mark.parametrize("threads", [0, 257, 1.5, True])
def test_bad_threads_are_refused(threads):
    with pytest.raises((tc.TilecodeError, TypeError), match="threads"):
        tc.Machine(threads=threads)


def test_threads_are_shown_and_pickled():
    machine = pickle.loads(pickle.dumps(tc.Machine(5, threads=2)))
    assert repr(machine) == "Machine(level=5, seed=0, threads=2)"


def test_searches_share_the_free_cores(monkeypatch):
    asked, rank_moves = [], _core.rank_moves
    monkeypatch.setattr(evaluator, "usable_cores", lambda: 6)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(
        _core, "rank_moves", lambda *given: asked.append(given[3].threads) or rank_moves(*given)
    )
    machine, position = tc.Machine(3, threads=None), lively(30)

    class Nested:
        def is_set(self):
            return bool(machine.choose(position))

    machine.choose(position, nodes=99_999, cancel=Nested())
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    machine.choose(position)
    assert asked == [6, 3, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_during_a_search_can_search():
    machine, position, cancel = tc.Machine(6, threads=2), lively(30), threading.Event()
    expected = machine.choose(position)
    options = {"nodes": 10**9, "cancel": cancel}
    thread = threading.Thread(target=machine.choose, args=[position], kwargs=options)
    thread.start()
    if not (child := os.fork()):
        os._exit(machine.choose(position) != expected)
    cancel.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
