"""What the tests of self-play share."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import tilecode as tc
from tilecode._arena.referee import Games, Referee, TryOut
from tilecode._cli import main
from tilecode._players.entrant import enter

TINY = tc.Rules(size=4, stock=3, event=3)
RANDOM = ["--a", "random", "--b", "random"]
BOTS = "python:selfplay_bots:"
GATED = ["--a", BOTS + "Gated", "--b", "random", "--rules", TINY.text()]
WEIGHTS = Path(__file__).parent / "data" / "version1.weights"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@contextmanager
def launched(*args, **options):
    """The command in a process of its own, to which Ctrl-C can be sent as a terminal would.

    Every descendant holds the pipes, so `communicate` returns only once they have all gone.
    """
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    with subprocess.Popen(
        [sys.executable, "-m", "tilecode", *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ctrl_c(process, number=signal.SIGINT):
    os.killpg(process.pid, number)
    stdout, stderr = process.communicate(timeout=30)
    assert process.returncode == 128 + number
    assert "Traceback" not in stderr
    return stdout, stderr


def wait_for(condition, process=None):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def waiting_at(gate, process):
    """The ids of the process in which Gated waits, and of its parent."""
    mark = wait_for(lambda: next(gate.parent.glob("waiting-*"), None), process)
    mark.unlink()
    return tuple(map(int, mark.name.split("-")[1:]))


def play(schedule, games, out, **options):
    """The summary of `tc.selfplay` with this schedule's settings."""
    settings = {"rules": schedule.rules, "seed": schedule.seed, "search": schedule.search}
    result = tc.selfplay(*schedule.players, games, out=out, progress=False, **settings, **options)
    return getattr(result, "summary", result)


def played_here(schedule, games, players=None, in_step=False):
    """The outcomes of games that are played in this process, one at a time unless `in_step`."""
    referee = Referee(enter(players or schedule.players), timeout=60, batch_size=games)
    referee.open(memoryview(bytearray(8 * referee.log_size)).cast("q"))
    [tried] = referee.do(TryOut(digest=False), bool)
    groups = [range(games)] if in_step else [[number] for number in range(games)]
    results = [r for each in groups for r in referee.do(Games(schedule, each, tried.batched), bool)]
    return [outcome for result in results if isinstance(result, list) for outcome in result]


def rows_of(folder):
    return pq.read_table(folder).to_pylist()


def games_of(folder):
    return [(row["game"], tuple(row["actions"])) for row in rows_of(folder)]


def games_played_here(schedule, games):
    return [(game.number, game.actions) for game in played_here(schedule, games)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(autouse=True)
def beside_the_bots(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def command(capfd):
    """Runs the command line, and gives its exit status, standard output and standard error."""

    def run(*args):
        with pytest.raises(SystemExit) as end:
            main([str(arg) for arg in args])
        return end.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def gate(tmp_path, monkeypatch):
    """The file at which the player Gated waits, once."""
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    (tmp_path / "gate").touch()
    return tmp_path / "gate"


def workers_left():
    """Those of this process, and their watchdogs."""
    import psutil

    commands = [
        " ".join(each.cmdline())
        for each in psutil.Process().children()
        if each.status() != "zombie"
    ]
    return [each for each in commands if "_runs.worker" in each or "kill -s KILL" in each]
