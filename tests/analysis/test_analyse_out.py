"""`tilecode analyse --out`, for one game."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode._cli import app

SAMPLE = Path(__file__).parents[1] / "data" / "format2.tcg"
GAME = next(tc.read_games(SAMPLE))


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.tcg").write_text(GAME.record(), encoding="utf-16")
    Path("two.tcg").write_bytes(SAMPLE.read_bytes())


def analyse(*args):
    return CliRunner().invoke(app, ["analyse", *args, "--level", "2"])


def test_it_writes_the_annotated_record_and_a_second_time_changes_nothing():
    expected = tc.annotate(GAME, tc.review(GAME, tc.Machine(2))).record()
    done = analyse("game.tcg", "--out", "a.tcg")
    assert (done.exit_code, "A's accuracy is" in done.stdout) == (0, True)
    assert Path("a.tcg").read_text(encoding="utf-8") == expected
    assert "Too slow (see below)?" in expected
    assert json.loads(analyse("a.tcg", "--out", "a.tcg", "--force", "--json").stdout)["accuracy"]
    assert Path("a.tcg").read_text(encoding="utf-8") == expected
    assert analyse("two.tcg", "--out", "-").stdout == expected


def test_mistakes_are_named_and_change_no_file():
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for args, status, cause in [
        ("game.tcg --out two.tcg", 1, "already exists"),
        ("game.tcg --out game.tcg", 1, "already exists"),
        ("two.tcg --out ./two.tcg --force", 1, "holds more than this game"),
        ("two.tcg --game 2 --out two.tcg --force", 1, "holds more than this game"),
        ("game.tcg --out absent/a.tcg", 1, "cannot write"),
        ("game.tcg --out . --force", 1, "it is a folder"),
        ("game.tcg --out a.tcg --ply 31", 2, "is a position"),
        ("even --out a.tcg", 2, "is a position"),
        ("game.tcg --out - --json", 2, "cannot share"),
        ("game.tcg --force", 2, "--force"),
        ("game.tcg --out a.tcg --all", 2, "--all writes a folder"),
    ]:
        done = analyse(*args.split())
        assert (done.exit_code, done.stdout, cause in done.stderr) == (status, "", True), args
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
