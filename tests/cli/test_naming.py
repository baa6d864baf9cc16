"""Every command that reads games takes a file or a folder, and a game's own number."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode._cli import app
from tilecode.dataset import Dataset

SHARDS = Path(__file__).parents[1] / "data" / "shards1"
GAMES = list(Dataset(SHARDS))


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)))


@pytest.fixture(params=["file", "folder"])
def source(request, tmp_path):
    if request.param == "folder":
        return SHARDS
    Dataset(SHARDS).export(tmp_path / "games.tcg")
    return tmp_path / "games.tcg"


def test_replay_checks_every_game(source):
    rows = list(map(json.loads, run("replay", source, "--json").stdout.splitlines()))
    assert [(row["game"], row["number"], row["position"]) for row in rows] == [
        (number + 1, number, game.position.text()) for number, game in enumerate(GAMES)
    ]


@pytest.mark.parametrize("choice", [("--number", 2), ("--game", 3)])
def test_each_command_opens_the_same_game(source, choice):
    end = GAMES[2].position.text()
    assert run("replay", source, *choice).stdout == end + "\n"
    shown = run("show", source, *choice, "--json")
    assert json.loads(shown.stdout)["position"] == end
    assert ("game 2 (--number 2)" in shown.stderr) == ("--game" in choice)
    analysed = run("analyse", source, *choice, "--level", 1, "--json")
    assert json.loads(analysed.stdout)["tags"]["Game"] == "2"


def test_a_missing_game_is_named(source):
    assert "--number K" in run("show", source).stderr
    assert "holds 4 games, so it has no game 5" in run("show", source, "--game", 5).stderr
    done = run("show", source, "--number", 10**30)
    assert (done.exit_code, done.stdout, done.stderr[:10]) == (1, "", "tilecode: ")
    assert run("show", source, "--number", 4).exit_code == 1
    assert run("show", source, "--number", 1, "--game", 1).exit_code == 2


def test_numbers_hold_across_gaps(tmp_path):
    (folder := tmp_path / "gap").mkdir()
    shutil.copy(max(SHARDS.iterdir()), folder)
    Dataset(folder).export(tmp_path / "gap.tcg")
    for source in (folder, tmp_path / "gap.tcg"):
        for choice in (("--number", 3), ("--game", 1)):
            row = json.loads(run("replay", source, *choice, "--json").stdout)
            assert (row["game"], row["number"]) == (1, 3)


def test_a_number_that_two_games_share_opens_neither(tmp_path):
    (file := tmp_path / "two.tcg").write_text(2 * (GAMES[0].record() + GAMES[1].record()))
    done = run("show", file, "--number", 1)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "--game 2 or --game 4" in done.stderr


def test_games_without_a_number_count_from_zero(tmp_path):
    (file := tmp_path / "bare.tcg").write_text('AF0@4.then [Format "1"] BQ@7.if')
    assert (
        run("replay", file, "--number", 1).stdout
        == tc.Position("standard").play("BQ@7.if").text() + "\n"
    )


def test_a_picture_that_cannot_be_written_whole_leaves_the_earlier_one(tmp_path):
    resource = pytest.importorskip("resource")
    (out := tmp_path / "board.svg").write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "tilecode", "show", "quick", "--svg", out],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, f"tilecode: cannot write {out}: File too large\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
