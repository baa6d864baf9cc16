"""Long native calls let other threads run, and answer Ctrl-C."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import tilecode as tc

# Each call would take far longer than the test allows. The second thread can send the signal only
# if the call has released the GIL, and the signal ends the call only if the call polls.
SCRIPT = """
import signal, threading, time
import tilecode as tc

signal.signal(signal.SIGINT, signal.default_int_handler)
position = tc.Position(tc.Rules(stock=20))
spent = []

def interrupt():
    begun = time.process_time()
    while time.process_time() < begun + 0.2:
        time.sleep(0.02)
    spent.append(time.process_time())
    signal.raise_signal(signal.SIGINT)

threading.Thread(target=interrupt).start()
try:
    {call}
except KeyboardInterrupt:
    time.sleep(0.1)
    print(time.process_time() - spent[0], tc.perft(position, 1))
"""


@pytest.mark.parametrize(
    "call",
    [
        "tc.perft(position, 9)",
        "tc.playouts(position, 10**8)",
        "tc.playouts(position, 10**8, threads=2)",
        "tc._core.random_games(position, 0, 0, 10**6, 0)",
    ],
)
def test_a_long_call_releases_the_gil_and_answers_ctrl_c(call):
    script = SCRIPT.format(call=call)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    cpu_seconds, count = done.stdout.split()
    # Processor time, so that a busy computer does not matter. The sanitized build is far slower.
    assert float(cpu_seconds) < (20 if "ASAN_OPTIONS" in os.environ else 1)
    assert int(count) == 400


def work(position):
    return tc.playouts(position, 500, seed=1).points.tolist(), tc.perft(position, 2), hash(position)


def test_threads_share_a_position():
    position = tc.Position("standard").play("AF0@4.then")
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(work, [position] * 16)) == [work(position)] * 16


def test_a_spawned_process_gets_the_same_answers():
    position = tc.Position("standard").play("AF0@4.then")
    with get_context("spawn").Pool(1) as pool:
        assert pool.apply(work, [position]) == work(position)
