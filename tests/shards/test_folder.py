"""`tilecode selfplay --out FOLDER`."""

import json
import shutil
from collections import Counter

import duckdb
import numpy as np
import polars as pl
import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, GATED, RANDOM, TINY, play
from tilecode import _extras
from tilecode._machine.machine import think
from tilecode._players.choosers import derive_seed
from tilecode._runs.store import Store
from tilecode._shards.settings import SelfPlay
from tilecode.dataset import Dataset

AT_RANDOM = SelfPlay(("random", "random"), 0, tc.Rules())
FIRST = "games-000000000-000000009.parquet"
SECOND = "games-000000010-000000019.parquet"


@pytest.fixture
def folder(tmp_path):
    play(AT_RANDOM, 30, tmp_path / "é games", shard_size=10)
    return tmp_path / "é games"


def test_pyarrow_duckdb_and_polars_read_it_as_it_is(command, tmp_path):
    out, seed = tmp_path / "new" / "games", 2**64 - 1
    status, stdout, stderr = command(
        *["selfplay", *RANDOM, "--games", 5000, "--seed", seed, "--rules", "quick"],
        *["--shard-size", 3000, "--out", out, "--json"],
    )
    assert (status, len(runs.contents(out))) == (0, 2)
    assert "5000/5000 games" in stderr
    (out / "_lock").touch()  # As during a run.
    rows, report = runs.rows_of(out), json.loads(stdout)
    assert pl.read_parquet(out).to_dicts() == rows
    found = duckdb.execute("SELECT * FROM read_parquet(?) ORDER BY game", [f"{out}/*.parquet"])
    assert found.fetchall() == [tuple(row.values()) for row in rows]

    rules = tc.Rules.named("quick")
    expected = tc.playouts(tc.Position(rules), 5000, seed)
    assert [row["game"] for row in rows] == list(range(5000))
    assert [[row["points_a"], row["points_b"]] for row in rows] == expected.points.tolist()
    assert [row["winner"] for row in rows] == expected.winners.tolist()
    assert {(row["seed"], row["rules"], row["a"], row["b"], row["forfeit"]) for row in rows} == {
        (seed, rules.text(), "random", "random", None)
    }
    winners = Counter(expected.winners.tolist())
    assert [report[key] for key in ("games", "a_wins", "b_wins", "draws", "moves", "kept")] == (
        [5000, winners[0], winners[1], winners[-1], 5000 * 60, 0]
    )


@pytest.mark.parametrize("a", ["random", "level:1"])
def test_the_games_and_their_counts_are_those_of_a_record_file(a, tmp_path):
    schedule = SelfPlay((a, "random"), 3, tc.Rules(size=5, stock=6, event=3))
    play(schedule, 20, tmp_path, workers=2, shard_size=7)
    assert len(runs.contents(tmp_path)) == 3
    outcomes = runs.played_here(schedule, 20)
    assert [game.record() for game in Dataset(tmp_path)] == [each.record for each in outcomes]
    for row, game in zip(runs.rows_of(tmp_path), Dataset(tmp_path), strict=True):
        assert (row["points_a"], row["points_b"]) == game.position.points
        assert (row["subs_a"], row["subs_b"]) == game.position.subs
        patches = Counter(frame.player for frame in game.trace if frame.op == "PATCH")
        assert (row["patches_a"], row["patches_b"]) == (patches[0], patches[1])


def test_the_search_is_recorded_and_changes_no_game(tmp_path):
    players = ("level:2", "random")
    play(SelfPlay(players, 0, TINY, search=True), 3, tmp_path, workers=1)
    assert runs.games_of(tmp_path) == runs.games_played_here(SelfPlay(players, 0, TINY), 3)
    assert pl.read_parquet(tmp_path).to_dicts() == runs.rows_of(tmp_path)
    for row, game in zip(runs.rows_of(tmp_path), Dataset(tmp_path), strict=True):
        machine = tc.Machine(2, derive_seed(0, row["game"], 0))
        moves = zip(game.positions[:-1], row["actions"], row["value"], row["policy"], strict=True)
        for position, action, value, policy in moves:
            if position.mover is tc.Player.B:
                assert value is policy is None
                continue
            best = think(machine, position)[1][0]
            assert (value, policy[0]["points"]) == pytest.approx((2 * best.chance - 1, best.points))
            assert action in {each["action"] for each in policy} <= set(position.legal_actions())
            weights = np.exp([2 * (each["points"] - best.points) for each in policy])
            shares = [each["probability"] for each in policy]
            assert shares == pytest.approx(weights / weights.sum(), abs=1e-6)


def test_forfeits_are_rows_too(tmp_path):
    schedule = SelfPlay((BOTS + "Raises", "level:1"), 0, TINY, search=True)
    assert play(schedule, 2, tmp_path, workers=1).forfeits == 2
    row = runs.rows_of(tmp_path)[1]
    assert (row["winner"], len(row["actions"]), len(row["value"])) == (1, 27, 27)
    assert row["forfeit"].startswith("crash: ValueError")
    assert Dataset(tmp_path).game(1).record() == runs.played_here(schedule, 2)[1].record
    assert not list(Dataset(tmp_path).batches())


def test_slow_games_are_saved_before_a_shard_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(Store, "is_due", True)
    play(SelfPlay((BOTS + "First", "random"), 0, TINY), 3, tmp_path, workers=1)
    assert len(runs.contents(tmp_path)) == 3


def test_more_games_extend_it_and_gaps_are_filled(command, folder):
    (folder / SECOND).unlink()
    (folder / "_partial").write_text("what a killed run left")
    (folder / "_report.html").touch()
    before = (folder / FIRST).stat()
    args = [
        "selfplay",
        "--a",
        "RANDOM",
        "--b",
        "random",
        "--rules",
        "standard",
        "--out",
        folder,
        "--games",
    ]
    status, stdout, stderr = command(*args, 45)
    assert (status, "45/45 games" in stderr) == (0, True)
    assert stdout.startswith("Wrote 25 games")
    assert stdout.endswith("It now holds 45.\n")
    assert runs.games_of(folder) == runs.games_played_here(AT_RANDOM, 45)
    assert (folder / FIRST).stat().st_mtime_ns == before.st_mtime_ns
    assert not (folder / "_partial").exists()
    held = runs.contents(folder)
    for games in (45, 5):
        assert command(*args, games)[:2] == (0, f"{folder} holds 45 games already.\n")
    assert runs.contents(folder) == held


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--seed", 1], "--seed 0, not 1"),
        (["--b", "level:1", "--search"], "--b random, not level:1; --search off, not on"),
        (["--rules", "komi=4"], 'komi=3", not "size=8'),
        (["--force"], "--force replaces only a .tcg file"),
    ],
)
def test_other_settings_are_refused(command, folder, args, cause):
    held = runs.contents(folder)
    status, _, stderr = command("selfplay", *RANDOM, "--out", folder, *args)
    assert (status, stderr.count("\n"), runs.contents(folder)) == (1, 1, held)
    assert cause in stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--a", "rando"], "'rando' is not a PLAYER"),
        (["--search"], "needs a level:N PLAYER"),
        (["--shard-size", "0"], "shard size must be from 1"),
        (["--timeout", "0"], "timeout must be above 0"),
        (["--cluster", " "], "needs a Dask scheduler's address"),
        (["--out", "{}"], "holds other files, such as notes.txt"),
        (["--out", "{}/notes.txt"], "is a file"),
        (["--out", "{}/notes.txt/games"], "cannot write"),
        (["--shard-size", "1000001"], "shard size must be from 1 to 1000000"),
    ],
)
def test_a_refused_run_leaves_nothing(command, tmp_path, args, cause):
    (tmp_path / "notes.txt").touch()
    args = [arg.format(tmp_path) for arg in ["--out", "{}/new/games", "--workers", "1", *args]]
    status, stdout, stderr = command("selfplay", *RANDOM, *args)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert cause in stderr
    assert list(runs.contents(tmp_path)) == ["notes.txt"]


def test_a_missing_extra_is_named(command, tmp_path, monkeypatch):
    monkeypatch.setattr(_extras, "find_spec", lambda _: None)
    assert '".[parquet]"' in command("selfplay", "--out", tmp_path)[2]
    assert '".[cluster]"' in command("selfplay", "--out", tmp_path, "--cluster", "local")[2]


def test_shards_that_overlap_are_refused(folder, tmp_path):
    play(AT_RANDOM, 15, tmp_path / "other")
    shutil.copytree(tmp_path / "other", folder, dirs_exist_ok=True)
    with pytest.raises(tc.TilecodeError, match=f"repeats games that {FIRST} holds"):
        Dataset(folder)


@runs.posix_only
@pytest.mark.parametrize(("end", "saved"), [("ctrl-c", 10), ("kill", 8)])
def test_a_run_excludes_others_and_is_resumed_after_any_end(command, gate, tmp_path, end, saved):
    out = tmp_path / "games"
    args = ["selfplay", *GATED, "--games", 14, "--out", out, "--workers", 1, "--shard-size", 4]
    with runs.launched(*args) as process:
        runs.waiting_at(gate, process)
        runs.wait_for(lambda: len(list(out.glob("*.parquet"))) == 2, process)
        status, _, stderr = command(*args)
        assert (status, "another selfplay run is writing" in stderr) == (1, True)
        if end == "kill":
            process.kill()
            process.communicate(timeout=30)
        else:
            assert runs.ctrl_c(process)[0].startswith("Wrote 10 games")
    assert len(runs.rows_of(out)) == saved
    assert command(*args[:-2])[0] == 0
    assert runs.games_of(out) == runs.games_played_here(
        SelfPlay((BOTS + "Gated", "random"), 0, TINY), 14
    )


@runs.posix_only
def test_ctrl_c_ends_random_games_too(tmp_path):
    with runs.launched(
        "selfplay", *RANDOM, "--games", 10**9, "--out", tmp_path, "--json"
    ) as process:
        runs.wait_for(lambda: any(tmp_path.glob("*.parquet")), process)
        report = json.loads(runs.ctrl_c(process)[0])
    assert report["games"] == len(Dataset(tmp_path)) > 0


@runs.posix_only
def test_a_full_disk_leaves_whole_shards(command, folder):
    import resource

    held, args = runs.contents(folder), ["selfplay", *RANDOM, "--games", 300, "--out", folder]
    args += ["--rules", "standard"]
    with runs.launched(
        *args, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    ) as process:
        _, stderr = process.communicate(timeout=60)
    assert (process.returncode, runs.contents(folder)) == (1, held)
    assert "the same command resumes" in stderr
    assert command(*args)[0] == 0
    assert runs.games_of(folder) == runs.games_played_here(AT_RANDOM, 300)
