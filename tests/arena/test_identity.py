"""A resumed run knows its players by what they are, and not by their names."""

import random
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._players.contents import Contents
from tilecode.dataset import Dataset

DATA = Path(__file__).parents[1] / "data"
OPTIONS = {"rules": TINY, "workers": 1, "progress": False}
BOT = """
import json, os, random, time

{}

class Bot:
    def choose(self, position):
        return position.legal_moves()[{}]

bot = Bot()
"""


class Skilled:
    def __init__(self, level):
        self.level = level

    def choose(self, position):
        return tc.Machine(self.level).choose(position)


def selfplay(player, out, games=4):
    return tc.selfplay(player, "random", games, out=out, **OPTIONS)


def sweep(player, out, games=4):
    return tc.sweep({"komi": [0, 1]}, player, "random", games, out=out, **OPTIONS)


def match(player, out, games=4):
    return tc.match([player, "random"], games, out=out / "match.tcg", resume=True, **OPTIONS)


def all_bytes(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(run, player, out, cause):
    before = all_bytes(out)
    with pytest.raises(tc.TilecodeError, match=cause):
        run(player, out)
    assert all_bytes(out) == before


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize("run", [selfplay, sweep, match])
def test_another_object_of_the_same_class_is_refused_and_an_equal_one_goes_on(run, out):
    run(Skilled(3), out)
    assert_refused(run, Skilled(1), out, "object:Skilled is another player now, since its data")
    before = all_bytes(out)
    run(Skilled(3), out, games=6)
    assert sum(map(len, all_bytes(out).values())) > sum(map(len, before.values()))


def test_a_wider_sweep_with_another_player_plays_no_point(out):
    def run(player, out):
        tc.sweep({"komi": [2, 1]}, player, "random", 4, out=out, **OPTIONS)

    sweep(Skilled(3), out)
    assert_refused(run, Skilled(1), out, "komi1 is from a run with different settings")


def test_swapped_seats_are_refused(out):
    def run(players, out):
        tc.match(players, 2, out=out / "match.tcg", resume=True, **OPTIONS)

    run([Skilled(3), Skilled(1)], out)
    assert_refused(run, [Skilled(1), Skilled(3)], out, "A object:Skilled #1 is another player")


@pytest.mark.parametrize("run", [selfplay, match])
def test_weights_are_known_by_their_contents(run, out):
    shutil.copy(runs.WEIGHTS, "mine.weights")
    run("level:2:mine.weights", out)
    Path("mine.weights").rename("moved.weights")
    shutil.copy(Path(tc.__file__).parent / "_machine" / "shipped.weights", "mine.weights")
    assert_refused(run, "level:2:mine.weights", out, "mine.weights is another .* its weights have")
    run("level:2:moved.weights", out, games=6)


def test_edited_code_is_refused_but_not_an_edited_comment(out):
    Path("edited.py").write_text(BOT.format("", 0))
    selfplay("python:edited:Bot", out)
    Path("edited.py").write_text(BOT.format("", -1))
    assert_refused(selfplay, "python:edited:Bot", out, "its code has changed")
    Path("edited.py").write_text(BOT.format("# A comment.\n\n", 0))
    assert len(selfplay("python:edited:Bot", out, games=5)) == 5


@pytest.mark.parametrize("run", [selfplay, match])
def test_a_file_that_a_player_reads_as_it_plays_is_noticed(run, out):
    Path("reads.py").write_text(BOT.format("", "json.load(open('model.json'))"))
    Path("model.json").write_text("0")
    run("python:reads:Bot", out)
    Path("model.json").write_text("-1")
    assert_refused(run, "python:reads:Bot", out, r"python:reads:Bot plays game \d .*differently")


@runs.posix_only
def test_an_edited_engine_is_refused(out):
    script = "import sys; from tilecode._cli import main; main(['engine'])"
    Path("engine.py").write_text(script)
    player = "engine@0.001:" + shlex.join([sys.executable, "engine.py"])
    selfplay(player, out, games=1)
    Path("engine.py").write_text(script + "; pass")
    assert_refused(selfplay, player, out, "a file of its command has changed")


@pytest.mark.parametrize(
    ("state", "index"),
    [
        ("BORN = time.time(), os.getpid()", "0 * BORN[1]"),
        ("dice = random.Random()", "-dice.randrange(2)"),
        ("import itertools; turns = itertools.count()", "-(next(turns) % 7 == 0)"),
    ],
    ids=["holds the time", "is not seeded", "remembers"],
)
def test_an_unchanged_player_resumes_even_if_it_is_never_quite_the_same(out, state, index):
    Path("varies.py").write_text(BOT.format(state, index))
    tc.selfplay("python:varies:bot", "random", 12, out=out, rules=TINY, workers=2)
    assert len(selfplay("python:varies:bot", out, games=14)) == 14


def test_a_digest_follows_arrays_closures_and_sets_but_not_generators():
    def digest(value):
        return Contents().of([lambda: value])

    table = np.zeros(1000)
    same = [{"a", "b", 1}, table, random.Random(1)], [{1, "b", "a"}, table.copy(), random.Random(2)]
    assert digest(same[0]) == digest(same[1])
    table[999] = 1e-9
    assert digest(same[0]) != digest(same[1])


def test_a_match_with_no_digests_is_known_by_its_games(out, monkeypatch):
    """Commit a093c0e wrote the sample."""
    monkeypatch.syspath_prepend(DATA.parent)
    players, file = [BOTS + "UsesGlobals", "random", BOTS + "Raises"], out / "match.tcg"
    shutil.copy(DATA / "match1.tcg", file)
    resumed = tc.match(players, 4, out=file, resume=True, **OPTIONS)
    assert resumed.players == tc.match(players, 4, **OPTIONS).players
    assert [game.moves for game in tc.read_games(file)] == [g.moves for g in resumed.replay()]

    def run(_, out):
        tc.match(players, 4, out=file, resume=True, **OPTIONS)

    shutil.copy(DATA / "match1.tcg", file)
    Path("selfplay_bots.py").write_text(BOT.format("", 0) + "UsesGlobals = Raises = Bot")
    monkeypatch.syspath_prepend(Path.cwd())
    assert_refused(run, None, out, "UsesGlobals plays game 0 .* differently now")


def test_a_folder_with_no_digests_is_known_by_its_games(out, monkeypatch):
    monkeypatch.syspath_prepend(DATA.parent)
    shutil.copytree(DATA / "shards2", out, dirs_exist_ok=True)
    old = Dataset(out)

    def run(_, out, games=1):
        settings = {"rules": old.rules, "seed": old.seed, "search": True, "workers": 1}
        return tc.selfplay(*old.players, games, out=out, **settings)

    with monkeypatch.context() as patch:
        Path("selfplay_bots.py").write_text(
            "class Uniform:\n def choose_batch(self, batch): return batch.masks().argmax(1)"
        )
        patch.syspath_prepend(Path.cwd())
        assert_refused(run, None, out, "Uniform plays game 0 .* differently now")
    Path("selfplay_bots.py").unlink()
    assert len(run(None, out, games=3)) == len(run(None, out, games=2)) == 3


def test_a_name_stays_text_in_a_repr_and_in_a_refusal(out):
    player = Skilled(1)
    player.name = "\x1b[2J"
    assert "object:\\x1b[2J" in repr(selfplay(player, out, games=1))
    assert_refused(selfplay, "random", out, r"--a object:\\x1b\[2J, not random")
