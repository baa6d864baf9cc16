"""`tilecode selfplay`, and the pool of workers that it shares with `match`."""

import json
import os
import shlex
import signal
import sys
from collections import Counter

import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, GATED, RANDOM, TINY, play
from tilecode._arena import arena
from tilecode._shards.settings import SelfPlay


def test_it_writes_whole_games_and_reports_them(command, tmp_path):
    out = tmp_path / "é games.tcg"
    status, stdout, stderr = command(
        *["selfplay", "--games", 12, "--a", "level:1", "--b", "random", "--seed", 5],
        *["--rules", "quick komi=4", "--out", out, "--json"],
    )
    games, report = list(tc.read_games(out)), json.loads(stdout)
    assert status == 0
    assert "12/12 games" in stderr
    assert [game.tags for game in games] == [
        {"A": "level:1", "B": "random", "Seed": "5", "Game": str(k)} for k in range(12)
    ]
    assert all(game.position.is_over and game.start.rules.komi == 4 for game in games)
    assert len({game.position for game in games}) == 12
    results = Counter(game.result for game in games)
    assert [report[key] for key in ("games", "a_wins", "b_wins", "draws", "moves")] == (
        [12, results["A"], results["B"], results["draw"], 12 * 60]
    )


@pytest.mark.parametrize("a", ["level:1", BOTS + "UsesGlobals"])
def test_a_game_depends_only_on_the_seed_the_players_the_rules_and_its_number(a, tmp_path):
    play(SelfPlay((a, "random"), 1, TINY), 30, tmp_path / "games.tcg", workers=2)
    written = list(tc.read_games(tmp_path / "games.tcg"))
    for number in (29, 0, 7):
        for seed in (1, 2):
            alone = runs.played_here(SelfPlay((a, "random"), seed, TINY), 30)[number]
            assert (alone.actions == tuple(map(int, written[number].moves))) == (seed == 1)


def test_a_dead_worker_loses_and_repeats_no_game(tmp_path):
    files = [tmp_path / f"{workers}.tcg" for workers in (1, 2)]
    for workers, out in enumerate(files, 1):
        schedule = SelfPlay((BOTS + "SometimesDies", "random"), 0, TINY)
        totals = play(schedule, 100, out, workers=workers)
        assert totals.forfeits > 0
    assert files[0].read_bytes() == files[1].read_bytes()
    assert [game.tags["Game"] for game in tc.read_games(files[0])] == list(map(str, range(100)))


def test_few_games_wait_in_memory_behind_a_slow_one(tmp_path, monkeypatch):
    monkeypatch.setattr(arena, "_LEAD", 1)
    monkeypatch.setattr(arena, "_GAMES_A_SECOND", 8)
    arrived, counts_at = [], arena._counts_at
    monkeypatch.setattr(arena, "_counts_at", lambda o: arrived.append(o.number) or counts_at(o))
    schedule = SelfPlay((BOTS + "SlowInOneGame", "random"), 0, TINY)
    assert play(schedule, 200, tmp_path / "games.tcg", workers=2).games == 200
    assert max(arrived[: arrived.index(20)]) <= 30


def test_a_file_is_replaced_only_with_force_and_good_players(command, tmp_path):
    out = tmp_path / "games.tcg"
    out.write_text("precious")
    args = ["selfplay", "--games", 1, "--out", out, *RANDOM]
    status, _, stderr = command(*args)
    assert (status, out.read_text()) == (1, "precious")
    assert "already exists" in stderr
    status, _, stderr = command(*args, "--force", "--b", "rando")
    assert (status, out.read_text()) == (1, "precious")
    assert "'rando' is not a PLAYER" in stderr
    assert command(*args, "--force")[0] == 0
    assert len(list(tc.read_games(out))) == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--out", "{}/missing/games.tcg"], "cannot write"),
        (["--search"], "--search needs a folder"),
        (["--games", "0"], "games must be from 1"),
        (["--workers", "0"], "workers must be from 1"),
        (["--games", "1000000001"], "games must be from 1 to 1000000000"),
        (["--workers", "1025"], "workers must be from 1 to 1024"),
        (["--seed", "-1"], "seed must be from 0"),
        (["--timeout", "nan"], "timeout must be above 0"),
        (["--rules", "size=9"], "size must be from 4 to 8"),
        (["--a", BOTS + "dies_loading"], "exited with status 5 while it loaded"),
    ],
)
def test_a_refused_run_says_why_and_leaves_nothing(command, tmp_path, args, cause):
    args = [arg.format(tmp_path) for arg in ["--out", "{}/games.tcg", "--games", "1", *args]]
    status, stdout, stderr = command("selfplay", *RANDOM, *args)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert cause in stderr
    assert not list(tmp_path.iterdir())
    assert not runs.workers_left()


@runs.posix_only
def test_a_full_disk_leaves_whole_games(tmp_path):
    import resource

    out = tmp_path / "games.tcg"
    with runs.launched(
        *["selfplay", *RANDOM, "--out", out, "--workers", 1],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    ) as process:
        _, stderr = process.communicate(timeout=60)
    games = list(tc.read_games(out))
    assert process.returncode == 1
    assert f"it holds the games before game {len(games)}" in stderr
    assert games[-1].position.is_over


@pytest.fixture
def stalled(tmp_path, request):
    """A run whose two workers have each finished three games, and now hang with a child."""
    marks, out = tmp_path / "marks", tmp_path / "games.tcg"
    marks.mkdir()
    bot = BOTS + "Stalls"
    players = {"selfplay": ["--a", bot, "--b", "random"], "match": [bot, "random"]}[request.param]
    with runs.launched(
        *[request.param, *players, "--out", out, "--workers", 2, "--json"],
        env=os.environ | {"STALLED": str(marks)},
    ) as process:
        runs.wait_for(lambda: len(list(marks.iterdir())) == 2, process)
        yield process, out


@runs.posix_only
@pytest.mark.parametrize("stalled", ["selfplay", "match"], indirect=True)
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_keeps_the_finished_games_and_leaves_no_process(stalled, name):
    process, out = stalled
    report, games = (
        json.loads(runs.ctrl_c(process, getattr(signal, name))[0]),
        list(tc.read_games(out)),
    )
    assert report["interrupted"]
    assert report["games"] == len({game.tags["Game"] for game in games}) == 6
    assert all(game.position.is_over for game in games)


@runs.posix_only
@pytest.mark.parametrize("stalled", ["selfplay"], indirect=True)
def test_workers_do_not_outlive_a_killed_parent(stalled):
    process, out = stalled
    process.kill()
    process.communicate(timeout=30)
    assert all(game.position.is_over for game in tc.read_games(out))


@runs.posix_only
def test_a_worker_that_is_killed_from_outside_costs_no_game(gate, tmp_path):
    out = tmp_path / "games.tcg"
    with runs.launched("selfplay", *GATED, "--games", 12, "--out", out, "--workers", 1) as process:
        os.kill(runs.waiting_at(gate, process)[0], signal.SIGKILL)
        process.communicate(timeout=60)
    games = [(k, tuple(map(int, game.moves))) for k, game in enumerate(tc.read_games(out))]
    assert games == runs.games_played_here(SelfPlay((BOTS + "Gated", "random"), 0, TINY), 12)


@runs.posix_only
def test_a_player_that_is_killed_again_in_the_same_game_forfeits(tmp_path):
    play(SelfPlay((BOTS + "KillsItself", "random"), 0, TINY), 1, tmp_path / "games.tcg")
    [game] = tc.read_games(tmp_path / "games.tcg")
    assert game.tags["Reason"] == "crash: its process was killed by SIGKILL"


@runs.posix_only
def test_a_hung_engine_forfeits_and_is_ended(tmp_path):
    (tmp_path / "hangs.py").write_text(
        "import json, sys, time\n"
        "first = json.loads(input())\n"
        "print(json.dumps({'id': first['id'], 'protocol': 1}), flush=True)\n"
        "if sys.stdin.readline(): time.sleep(120)\n"
    )
    engine = "engine:" + shlex.join([sys.executable, str(tmp_path / "hangs.py")])
    args = ["--a", engine, "--games", 1, "--timeout", 1, "--out", tmp_path / "games.tcg"]
    with runs.launched("selfplay", *args) as process:
        assert "forfeits as A: hang" in process.communicate(timeout=60)[1]


@pytest.mark.parametrize(("name", "made"), [("Closable", 5), ("one_closable", 1)])
def test_a_player_is_closed_once_after_its_last_game(name, made, tmp_path, monkeypatch):
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    schedule = SelfPlay((BOTS + name, "random"), 0, TINY)
    assert play(schedule, 3, tmp_path / "games.tcg", workers=1).forfeits == 0
    assert Counter((tmp_path / "log").read_text().split()) == {"made": made, "closed": made}
