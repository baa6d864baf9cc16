"""The package in a larger program: beside threads, before a fork or a spawn, and under Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tilecode as tc

SAMPLE = Path(__file__).parent / "data" / "format1.tcg"


def use_everything(seed):
    game = list(tc.read_games(SAMPLE))[3]
    position, machine = game.position, tc.Machine(3, seed)
    batch = tc.Batch(64, seed=seed, threads=2)
    batch.step(batch.random_actions())
    return (
        str(game.trace),
        position.svg(),
        hash(position),
        machine.analyse(position),
        tc.review(game, machine).as_dict(),
        tc.perft(position, 1),
        tc.playouts(position, 500, seed, threads=2).points.tolist(),
        batch.observations().tobytes(),
    )


@pytest.fixture
def hasty_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(interval)


def test_threads_get_the_answers_that_one_does(hasty_threads):
    seeds = [1, 2] * 3
    assert list(hasty_threads.map(use_everything, seeds)) == list(map(use_everything, seeds))


def test_threads_may_look_at_one_game_together(hasty_threads):
    shared, alone = next(tc.read_games(SAMPLE)), next(tc.read_games(SAMPLE))
    traces = hasty_threads.map(lambda _: list(shared.trace), range(4))
    assert list(traces) == [list(alone.trace)] * 4


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:.*fork.*:RuntimeWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_works_after_use_and_beside_a_search(method):
    expected = [use_everything(1), use_everything(2)]
    cancel = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(
            tc.Machine().choose, tc.Position("standard"), seconds=300, cancel=cancel
        )
        try:
            pool = multiprocessing.get_context(method).Pool(2)
        finally:
            cancel.set()
        with pool:
            assert pool.map_async(use_everything, [1, 2]).get(120) == expected
        assert tc.Position("standard").is_legal(search.result())


def test_ctrl_c_stops_a_search_or_a_review_and_harms_nothing():
    script = """
import signal, threading, time, sys
import tilecode as tc

signal.signal(signal.SIGINT, signal.default_int_handler)
game, machine = next(tc.read_games(sys.argv[1])), tc.Machine()
position, record = game.positions[40], game.record()
before = machine.choose(position, nodes=5000)

def interrupt():
    global sent
    sent = time.process_time()
    signal.raise_signal(signal.SIGINT)

for call in (
    lambda: machine.choose(position, seconds=100),
    lambda: machine.analyse(position, nodes=10**12),
    lambda: tc.review(game, seconds=100),
):
    try:
        threading.Timer(0.3, interrupt).start()
        call()
    except KeyboardInterrupt:
        print(time.process_time() - sent)
assert (machine.choose(position, nodes=5000), game.record()) == (before, record)
"""
    output = subprocess.check_output([sys.executable, "-c", script, SAMPLE], timeout=90)
    assert [float(cpu_seconds) < 1 for cpu_seconds in output.split()] == [True] * 3


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_while_the_command_is_loading_ends_it_quietly():
    script = """
import signal, sys
from importlib.metadata import entry_points

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == "typer" and signal.raise_signal(2)
)
(command,) = entry_points(group="console_scripts", name="tilecode")
command.load()()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGINT, b"", b"")
