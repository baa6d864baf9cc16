"""`tilecode selfplay --cluster`, on a real scheduler and workers, all on loopback."""

import _thread
import json
import math
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, GATED, RANDOM, TINY
from tilecode import TilecodeError
from tilecode._players.identity import Build
from tilecode._runs import cluster, remote
from tilecode._runs.interrupts import Interrupted
from tilecode._runs.run import Run
from tilecode._runs.runner import Call
from tilecode._shards.settings import SelfPlay

pytestmark = runs.posix_only
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
SCHEDULE = SelfPlay((BOTS + "Gated", "random"), 0, TINY)


class Cluster:
    """Dask's own commands, each in a folder of its own."""

    def __init__(self, home):
        self.home, self.processes = home, {}
        file = home / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        runs.wait_for(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]

    def start(self, *args):
        folder = self.home / f"process {len(self.processes)}"
        folder.mkdir()
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *args, *LOOPBACK],
                cwd=folder,
                env=os.environ
                | {
                    "PYTHONPATH": str(Path(__file__).parents[1]),
                    "TMPDIR": str(folder),
                    "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
                },
                stderr=log,
            )
        self.processes[process.pid] = process
        return process

    def worker(self, *options):
        return self.start("worker", self.address, "--no-nanny", "--nthreads", "2", *options)


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as executor:
        yield executor


@pytest.fixture
def dask(tmp_path, gate, threads):  # Its processes know the gate, and end before the threads.
    running = Cluster(tmp_path)
    yield running
    for process in running.processes.values():
        process.kill()
        process.wait()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_workers_come_and_go_and_the_games_are_one_processs(
    gate, dask, tmp_path, threads, monkeypatch
):
    def play(name, schedule=SCHEDULE, games=24, **options):
        return runs.play(schedule, games, tmp_path / name, cluster=dask.address, **options)

    # The run begins before there is any worker, and one is killed in the middle of a shard.
    # This scheduler allows no failure, so it is the run that submits the shard again.
    running = threads.submit(play, "games")
    for _ in range(2):
        dask.worker()
    player, worker = runs.waiting_at(gate, dask.scheduler)
    dask.processes[worker].kill()
    assert running.result(90).games == 24
    assert runs.games_of(tmp_path / "games") == runs.games_played_here(SCHEDULE, 24)
    runs.wait_for(lambda: has_ended(player))

    # A player that ends its process forfeits, and the Dask worker lives on.
    assert play("dies", SelfPlay((BOTS + "Dies", "random"), 0, TINY), 1).forfeits == 1

    at_random = SelfPlay(("random", "random"), 0, TINY)
    play("random", at_random, shard_size=10)
    assert runs.games_of(tmp_path / "random") == runs.games_played_here(at_random, 24)

    # An object that no worker can import, with its policies, and whole batches for each shard.
    class Drawing:
        def choose_batch(self, batch):
            return batch.random_actions()

    options = {"games": 40, "rules": TINY, "batch_size": 8, "search": True}
    here = tc.selfplay(Drawing(), out=tmp_path / "here", workers=1, **options)
    there = tc.selfplay(Drawing(), out=tmp_path / "there", cluster=dask.address, **options)
    assert runs.rows_of(here.path) == runs.rows_of(there.path)

    # The workers have folders of their own, and so lack this file.
    monkeypatch.chdir(tmp_path)
    shutil.copy(runs.WEIGHTS, "mine.weights")
    own = SelfPlay(("level:3:mine.weights", "level:1"), 0, TINY)
    play("weights", own, 6)
    assert runs.games_of(tmp_path / "weights") == runs.games_played_here(own, 6)

    with Run(9, cluster=dask.address, progress=False) as run:
        done = dict(run.runner(Call(math.factorial)).results(range(9)))
    assert done == {number: math.factorial(number) for number in range(9)}

    options = {"games": 8, "rules": TINY, "resume": True}
    tc.match(["level:1", BOTS + "First"], out="here.tcg", workers=1, **options)
    tc.match(["level:1", BOTS + "First"], out="there.tcg", cluster=dask.address, **options)
    assert Path("here.tcg").read_bytes() == Path("there.tcg").read_bytes()

    with monkeypatch.context() as patch:
        patch.setattr(remote, "_installed", lambda: "Python 3.9")
        versions = re.escape(f"{Build.installed()}, and this run has Python 3.9")
        with pytest.raises(TilecodeError, match=rf"127.0.0.1:\d+ is refused: it has .*{versions}"):
            play("games", games=25)

    # Ctrl-C ends the games that a worker is playing.
    gate.touch()
    waiting = threads.submit(runs.waiting_at, gate, dask.scheduler)
    waiting.add_done_callback(lambda _: _thread.interrupt_main())
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(Interrupted):
        play("stopped")
    signal.signal(signal.SIGINT, previous)
    runs.wait_for(lambda: has_ended(waiting.result()[0]))

    assert len(runs.rows_of(tmp_path / "games")) == 24

    gate.touch()
    running = threads.submit(play, "lost")
    runs.waiting_at(gate, dask.scheduler)
    dask.scheduler.kill()
    with pytest.raises(TilecodeError, match="the connection to the scheduler was lost"):
        running.result(90)


def test_workers_that_expire_are_normal_but_there_is_a_cap(
    gate, dask, tmp_path, threads, monkeypatch
):
    def start(name):
        return threads.submit(runs.play, SCHEDULE, 12, tmp_path / name, cluster=dask.address)

    # This worker's time runs out while it waits in game 10.
    running, first = start("games"), dask.worker("--lifetime", "4s")
    runs.wait_for(lambda: first.poll() is not None)
    gate.unlink(missing_ok=True)
    second = dask.worker()
    assert running.result(90).forfeits == 0
    assert runs.games_of(tmp_path / "games") == runs.games_played_here(SCHEDULE, 12)

    monkeypatch.setattr(cluster, "MAX_LOST_WORKERS", 1)
    for mark in tmp_path.glob("waiting-*"):
        mark.unlink()
    gate.touch()
    running = start("capped")
    runs.waiting_at(gate, second)
    second.kill()
    with pytest.raises(TilecodeError, match=r"died or expired over one job.*command resumes"):
        running.result(90)


def test_workers_that_retire_count_towards_the_cap(gate, dask, tmp_path, threads, monkeypatch):
    monkeypatch.setattr(cluster, "MAX_LOST_WORKERS", 1)
    running = threads.submit(runs.play, SCHEDULE, 12, tmp_path / "games", cluster=dask.address)
    runs.waiting_at(gate, first := dask.worker())
    gate.touch()
    first.send_signal(signal.SIGINT)  # It closes in good order, as at the end of its lifetime.
    first.wait(60)
    dask.worker()
    with pytest.raises(TilecodeError, match="died or expired over one job"):
        running.result(90)


def test_a_local_cluster_stays_on_loopback_and_ends_with_ctrl_c(command, gate, tmp_path):
    out = tmp_path / "games"
    args = ["selfplay", *GATED, "--games", 14, "--out", out, "--workers", 1, "--shard-size", 5]
    with runs.launched(*args, "--cluster", "local") as process:
        runs.waiting_at(gate, process)
        runs.wait_for(lambda: any(out.glob("*.parquet")), process)
        parent = psutil.Process(process.pid)
        family = [parent, *parent.children(recursive=True)]
        assert {end.laddr.ip for each in family for end in each.net_connections()} == {"127.0.0.1"}
        assert runs.ctrl_c(process)[1].splitlines()[1:] == ["tilecode: interrupted"]
    assert command(*args)[0] == 0
    assert runs.games_of(out) == runs.games_played_here(SCHEDULE, 14)


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "nonsense://127.0.0.1:{}"])
def test_an_address_without_a_scheduler_is_refused(command, tmp_path, monkeypatch, address):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = address.format(unused.getsockname()[1])
        status, _, stderr = command("selfplay", *RANDOM, "--out", tmp_path, "--cluster", address)
    assert (status, stderr.count("\n")) == (1, 1)
    assert f"cannot reach a Dask scheduler at {address}" in stderr
