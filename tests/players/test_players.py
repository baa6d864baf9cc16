"""PLAYERs by name."""

import shutil
from collections import Counter

import pytest

import tilecode as tc
from selfplay_runs import WEIGHTS, beside_the_bots  # noqa: F401
from tilecode._players.choosers import derive_seed
from tilecode._players.entrant import Entrant

START = tc.Position("standard")


def load_player(text, seed=0):
    return Entrant.from_text(text).load(seed)


def test_random_is_uniform_over_seeds():
    counts = Counter(load_player("random", seed).choose(START) for seed in range(8000))
    assert set(counts) == set(START.legal_moves())
    chi_squared = sum((count - 20) ** 2 / 20 for count in counts.values())
    assert (
        280 < chi_squared < 520
    )  # 399 degrees of freedom: the mean, give or take four deviations.


def test_seeds_are_the_same_everywhere():
    assert derive_seed(1, 2, "opening") == 17483233731335062227


def test_a_level_is_the_machine_with_that_seed():
    for seed in range(5):
        assert load_player("level:1", seed).choose(START) == tc.Machine(1, seed).choose(START)


def test_a_level_can_have_a_time_for_each_move(monkeypatch):
    monkeypatch.setattr(tc.Machine, "choose", lambda self, position, **budget: budget)
    assert load_player("level:8@0.25").choose(START) == {"seconds": 0.25}
    assert [Entrant.from_text(text).seconds for text in ("level:8@0.25", "level:8")] == [0.25, None]


@pytest.mark.parametrize("name", ["First", "first", "make_first", "Seeded"])
def test_an_object_a_class_or_a_factory(name):
    assert load_player(f"python:selfplay_bots:{name}").choose(START) == START.legal_moves()[0]


def test_a_class_that_takes_a_seed_gets_it():
    assert load_player("python:selfplay_bots:Seeded", 7).seed == 7


def test_the_working_directory_is_importable(tmp_path, monkeypatch):
    (tmp_path / "a_bot_here.py").write_text("class Bot:\n def choose(self, p): return 960\n")
    monkeypatch.chdir(tmp_path)
    assert load_player("python:a_bot_here:Bot").choose(START) == 960


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("", "not a PLAYER"),
        ("random:3", "not a PLAYER"),
        ("level", "write level:3"),
        ("level:three", "write level:3"),
        ("level:9", "level must be from 0 to 8"),
        ("level:3:", "level:3:mine.weights"),
        ("level:3@0", "above 0"),
        ("level:3@nan", "write level:3"),
        ("python:selfplay_bots", "python:MODULE:NAME"),
        ("python:selfplay_bots.py:First", "python:MODULE:NAME"),
        ("python:no_such_bots:First", "No module named 'no_such_bots'"),
        ("python:selfplay_bots:Lost", "no attribute 'Lost'"),
        ("python:selfplay_bots:time", "has no choose"),
        ("engine:./bot", "cannot load engine:./bot: the engine would not start"),
        ("engine:", "the command is missing"),
        ("engine@soon:./bot", "write engine:COMMAND"),
        ("engine@0:./bot", "above 0"),
        pytest.param("engine:" + "x" * 5000, "longer than the limit of 4,096", id="long"),
    ],
)
def test_a_bad_player_is_refused_with_the_cause(spec, cause):
    with pytest.raises(tc.TilecodeError, match=cause):
        load_player(spec)


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        (" RANDOM\n", "random"),
        ("Level:\xa003", "level:3"),
        ("LEVEL:8 @ .250S", "level:8@0.25"),
        ("Level:3@1S : ./My Weights", "level:3@1:./My Weights"),
        ("level:8@100.0", "level:8@100"),
        ("level:8@0.00001", "level:8@0.00001"),
        ("Python: Bots : Greedy", "python:Bots:Greedy"),
        ("ENGINE@2S: C:/Bot  -X", "engine@2:C:/Bot  -X"),
        ("engine:./caf\udcc3\udca9", "engine:./café"),  # As an ASCII locale gives it.
    ],
)
def test_a_player_has_one_spelling(typed, spelling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WEIGHTS, "My Weights")
    assert Entrant.from_text(typed).name == Entrant.from_text(spelling).name == spelling
