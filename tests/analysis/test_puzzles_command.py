"""`tilecode puzzles` and `tc.puzzles`, on last moves, whose puzzles hold with any weights."""

import json
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode._cli import app

DATA = Path(__file__).parents[1] / "data"


def last_move(points, symmetry=0):
    """A wins with F0@c1 if B has from 1 to 4 more points, and otherwise there is no puzzle."""
    position = tc.Position.from_text(
        "size=4 stock=6 event=5 patch=2 komi=0 ply=59 board=..../..../..AF0./AF0AF0.AF0 "
        f"code={'/'.join(['AX,BX,BX0'] * 8)} tiles=0,0,0,0,1/0,0,0,0,0 points={points} subs=0/0"
    )
    return tc.Game(position.transformed(symmetry)).record()


GAMES = [last_move(points) for points in ("0/3", "9/0", "1/3", "2/3", "0/9")]


@pytest.fixture(autouse=True)
def _in_a_folder_with_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(GAMES)


def save(games):
    Path("games.tcg").write_text("".join(games))


def run(*options, source="games.tcg", out="p.jsonl", **given):
    args = ["puzzles", source, "--out", out, "--workers", 1, *options]
    return CliRunner().invoke(app, list(map(str, args)), **given)


def written():
    return Path("p.jsonl").read_bytes()


def test_a_puzzle_is_one_json_object_a_line():
    done = run()
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, "3 puzzles in 5 games, 3 proven.")
    lines = list(map(json.loads, written().splitlines()))
    assert [line["game"] for line in lines] == [1, 3, 4]
    assert lines[0] == lines[0] | {
        "format": 1,
        "position": next(tc.parse_games(GAMES[0])).start.text(),
        "solution": ["F0@c1"],
        "accepted": ["F0@c1"],
        "themes": ["agent", "ending"],
        "is_proven": True,
    }
    found = tc.puzzles("games.tcg", workers=1, progress=False)
    assert (
        list(found) == list(tc.read_puzzles("p.jsonl")) == list(pickle.loads(pickle.dumps(found)))
    )
    assert found.as_dict()["themes"] == {"agent": 3, "ending": 3}


@pytest.mark.parametrize("where", [["--workers", 2], ["--cluster", "local"]], ids=str)
def test_the_file_is_the_same_wherever_it_is_made(where):
    assert run(*where).exit_code == 0
    assert run(source="-", out="piped.jsonl", input="".join(GAMES)).exit_code == 0
    assert written() == Path("piped.jsonl").read_bytes()


def test_repeats_are_dropped_and_so_are_mirrored_ones():
    save(last_move("0/3", symmetry) for symmetry in (0, *range(8)))
    assert json.loads(run("--json").stdout)["puzzles"] == 1


def test_a_source_with_no_puzzles_says_so():
    save(GAMES[1::3])
    done = run()
    assert (done.exit_code, done.stdout, written()) == (
        0,
        "There are no puzzles in 2 games.\n",
        b"",
    )


def test_a_self_play_folder_gives_what_its_records_give():
    rules = "size=4 stock=4 event=3 komi=0"
    for out in ("folder", "same.tcg"):
        tc.selfplay("level:1", games=12, out=out, rules=rules, workers=1)
    assert run(source="folder").exit_code == run(source="same.tcg", out="same.jsonl").exit_code == 0
    assert written() == Path("same.jsonl").read_bytes() != b""


def test_it_resumes_a_source_that_has_grown_and_a_file_that_is_cut_anywhere():
    run()
    whole = written()
    for length in (0, 5, 200, whole.index(b"\n"), whole.index(b"\n") + 1, len(whole) - 9):
        Path("p.jsonl").write_bytes(whole[:length])
        assert (run().exit_code, written()) == (0, whole)
    save([*GAMES, last_move("0/4")])
    counts = json.loads(run("--json").stdout)
    assert (counts["kept"], counts["puzzles"], written().startswith(whole)) == (3, 4, True)


def test_a_file_from_another_run_is_replaced_only_with_force():
    run()
    before = written()
    assert "different settings: weights" in run("--weights", DATA / "version1.weights").stderr
    for others in (GAMES[:3], GAMES[::-1], [last_move("8/0"), *GAMES[1:]]):
        save(others)
        assert ("or have changed" in run().stderr, written()) == (True, before)
    assert (run("--force").exit_code, len(written().splitlines())) == (0, 2)
    for text in (b"my notes\n", b'{"format": 1}\n', before[:50] + b"\n" + before):
        Path("p.jsonl").write_bytes(text)
        assert ("--force" in run().stderr, written()) == (True, text)


def test_a_damaged_source_gives_the_error_of_analyse_and_keeps_what_came_before():
    save([*GAMES[:3], '[Format "1"] pass\n', *GAMES[3:]])
    done, other = run(), CliRunner().invoke(app, ["analyse", "games.tcg", "--all", "--out", "r"])
    assert (done.exit_code, done.stderr.endswith(other.stderr)) == (1, True)
    assert "game 4, line" in other.stderr
    assert len(written().splitlines()) == 2
    save(GAMES)
    assert json.loads(run("--json").stdout)["kept"] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_it_resumes_after_a_kill(how):
    slow = next(tc.read_games(DATA / "format1.tcg")).record()
    save([*GAMES, *[slow] * 500])
    command = [sys.executable, "-m", "tilecode", "puzzles", "games.tcg", "--out", "p.jsonl"]
    with subprocess.Popen([*command, "--workers", "1"], stdout=subprocess.PIPE) as process:
        while not Path("p.jsonl").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, how))
        printed = process.stdout.read()
    assert how == "SIGKILL" or (process.returncode, b" puzzles in " in printed) == (143, True)
    held = len(written().splitlines())
    save([*GAMES, slow])
    assert json.loads(run("--json").stdout)["kept"] == held >= 3


def test_mistakes_are_named_and_leave_nothing():
    shutil.copytree(DATA / "shards1", "shards")
    Path("empty.tcg").touch()
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    for given, cause in [
        ({"source": "empty.tcg"}, "no games"),
        ({"source": "absent.tcg"}, "No such file"),
        ({"out": "-"}, "not to standard output"),
        ({"out": "shards"}, "it is a folder"),
        ({"out": "absent/p.jsonl"}, "cannot write"),
        ({"out": "games.tcg"}, "would replace the games"),
        ({"source": "shards", "out": "shards/p.jsonl"}, "among the shards"),
    ]:
        done = run("--force", **given)
        assert (done.exit_code, done.stdout, cause in done.stderr) == (1, "", True), cause
    assert before == {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_the_format_1_sample_opens():
    first, *_ = tc.read_puzzles(DATA / "puzzles1.jsonl")
    assert (first.solution, first.themes) == ((tc.Move("F0@c1"),), ("agent", "ending"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "in format 2"),
        ({"position": "size=4"}, "cannot read the position"),
        ({"solution": ["F0@a1"]}, "illegal"),
        ({"accepted": ["F0@a4"]}, "must begin with an accepted move"),
        ({"accepted": [33]}, "only text"),
        ({"difficulty": 9}, "from 0 to 8"),
        ({"is_proven": 1}, "is_proven, as true or false"),
        ({"themes": ["x" * 1_000_000]}, "limit of 1,000,000"),
    ],
)
def test_a_bad_puzzle_is_named(change, cause):
    line = (DATA / "puzzles1.jsonl").read_text().splitlines()[0]
    Path("p.jsonl").write_text(f"{line}\r\n\n{json.dumps(json.loads(line) | change)}", "utf-16")
    with pytest.raises(tc.NotationError, match=f"^p.jsonl, line 3: .*{cause}"):
        list(tc.read_puzzles("p.jsonl"))
