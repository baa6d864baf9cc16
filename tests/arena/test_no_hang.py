"""Players that fork, leave children or will not close, and workers that are lost."""

import math
import os
import shlex
import signal
import sys

import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, GATED, TINY
from tilecode._arena import arena, referee
from tilecode._shards.settings import SelfPlay
from tilecode.dataset import Dataset


def against_random(name):
    return SelfPlay((BOTS + name, "random"), 0, TINY)


@runs.posix_only
def test_a_player_that_forks_plays_each_game_once(tmp_path):
    assert runs.play(against_random("Forks"), 12, tmp_path, workers=2).forfeits == 0
    assert runs.games_of(tmp_path) == runs.games_played_here(against_random("First"), 12)


@runs.posix_only
def test_a_player_that_dies_and_leaves_a_child_forfeits_with_no_timeout(tmp_path):
    runs.play(against_random("DiesLeavingAChild"), 1, tmp_path, timeout=math.inf)
    assert Dataset(tmp_path).game(0).tags["Reason"] == "crash: its process exited with status 3"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("NeverCloses", "outlasted the timeout of 1 s, and will not be called again"),
        ("never_closes", "outlasted the timeout of 1 s; its games stand"),
        ("HangsClosingOnce", "outlasted the timeout of 1 s; its games stand"),
        ("DiesClosing", "failed: its process exited with status 3"),
    ],
)
def test_the_timeout_applies_to_close_and_costs_no_game(name, said, tmp_path, capfd):
    runs.play(against_random(name), 4, tmp_path, workers=1, timeout=1)
    assert f"close() of {BOTS}{name} {said}" in capfd.readouterr().err
    assert runs.games_of(tmp_path) == runs.games_played_here(against_random("First"), 4)


def test_a_slow_close_is_given_its_time(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(referee, "_SLOW_CLOSE_SECONDS", 0)
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    runs.play(against_random("slow_to_close"), 1, tmp_path / "games.tcg")
    assert (tmp_path / "log").read_text().split() == ["made", "closed"]
    assert f"waiting for close() of {BOTS}slow_to_close" in capfd.readouterr().err


@runs.posix_only
def test_sigterm_keeps_the_games_that_wait_behind_a_slow_one(gate, tmp_path, monkeypatch):
    monkeypatch.setenv("LOG", str(log := tmp_path / "log"))
    log.touch()
    args = [*GATED, "--b", BOTS + "Closable", "--games", 9999, "--workers", 2]
    with runs.launched("selfplay", *args, "--out", tmp_path / "games") as process:
        runs.waiting_at(gate, process)
        runs.wait_for(lambda: log.read_text().count("closed") > 204, process)
        stdout, _ = runs.ctrl_c(process, signal.SIGTERM)
    numbers = Dataset(tmp_path / "games").numbers
    assert (len(numbers) >= 200, 10 in numbers) == (True, False)
    assert stdout.startswith(f"Wrote {len(numbers)} games")


@runs.posix_only
def test_an_engine_that_a_batch_queue_ends_first_does_not_forfeit(tmp_path, monkeypatch):
    monkeypatch.setattr(arena, "_CRASH_SECONDS", 600)
    (tmp_path / "engine.py").write_text(
        "import os, signal\n"
        """input(); print('{"id": 1, "protocol": 1}', flush=True)\n"""
        "if os.read(0, 1): os.kill(os.getpid(), signal.SIGTERM)\n"
    )
    counts_at = arena._counts_at

    def signal_on_arrival(outcome):
        signal.raise_signal(signal.SIGTERM)
        return counts_at(outcome)

    monkeypatch.setattr(arena, "_counts_at", signal_on_arrival)
    engine = "engine:" + shlex.join([sys.executable, "-S", str(tmp_path / "engine.py")])
    with pytest.raises(tc.Interrupted) as stopped:
        tc.selfplay(engine, "random", 1, out=tmp_path / "games.tcg")
    assert stopped.value.result.games == 0


def test_an_error_in_mid_run_keeps_the_finished_games(tmp_path):
    class LoadsOnce:
        def __init__(self, mark=tmp_path / "died"):
            self.mark = mark
            assert not mark.exists()

        def choose(self, position):
            made.append(position.ply == 0)
            if sum(made) == 4:
                self.mark.touch()
                os._exit(1)
            return position.legal_moves()[0]

    made = []
    with pytest.raises(tc.TilecodeError, match="cannot load object:LoadsOnce"):
        tc.selfplay(LoadsOnce, "random", rules=TINY, out=tmp_path / "games", workers=1)
    assert Dataset(tmp_path / "games").numbers[:3] == [0, 1, 2]
