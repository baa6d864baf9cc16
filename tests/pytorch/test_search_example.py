"""A tiny run of examples/train_search.py, whose result plays in a match and at the page."""

import runpy
import shutil
import sys
from pathlib import Path

import pytest
import torch

import tilecode as tc
from slow_search import played
from tilecode._players.entrant import Entrant

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_search.py"
RULES = tc.Rules(size=4, stock=3, event=3)
PLAYER = "python:train_search:Player"
TINY_RUN = ["--epochs=1", "--generations=2", "--games=8", "--simulations=2", "--pairs=2"]


@pytest.fixture(scope="module")
def names():
    return runpy.run_path(str(EXAMPLE))


@pytest.mark.parametrize("search", [True, False])
def test_it_trains_and_plays(search, names, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name, "games", *TINY_RUN])
    tc.selfplay("level:1", "random", games=8, out="games", rules=RULES, search=search, workers=1)
    names["main"]()
    rows = capsys.readouterr().out.splitlines()[1:]
    assert [(row[:14].strip(), row.count("%")) for row in rows] == [
        ("imitation", 2),
        ("generation 2", 2),
    ]
    torch.manual_seed(0)
    first, last = names["Network"]().state_dict(), torch.load("network.pt", "cpu")
    assert all(last[name].isfinite().all() for name in first)
    # Weight decay alone would move them far less, so the gradient reaches every layer.
    assert all((last[name] - first[name]).abs().max() > 1e-3 for name in first)
    with pytest.raises(SystemExit, match="already exists"):
        names["main"]()
    if search:
        shutil.copy(EXAMPLE, tmp_path)
        assert tc.match([PLAYER, "random"], 2, rules=RULES, workers=1).as_dict()["forfeits"] == []
        # The page asks for one move at a time, under whichever rules the visitor chose.
        monkeypatch.syspath_prepend(tmp_path)
        opponent = Entrant.from_text(PLAYER).load()
        for position in (tc.Position("standard"), played(1, tc.Rules(), 30)[0]):
            assert position.is_legal(opponent.choose(position))


def test_it_counts_the_agent_that_a_tile_would_join(names):
    rules, joined = tc.Rules(size=5, event=9), 0
    batch = played(16, rules, 40)
    board = torch.as_tensor(batch.observations()[:, :15, :5, :5], device=names["DEVICE"])
    sizes = names["group_sizes"](board.flatten(2).float(), names["neighbours"](5), rules.event)
    own = sizes[0].view(15, 16, 5, 5).cpu().numpy()
    for slot, position in enumerate(batch):
        for action in (each for each in position.legal_actions().tolist() if each < 960):
            after, (square, face) = position.play(action), divmod(action, 15)
            tiles = tc.Batch.from_positions([position, after]).observations()[:, :2].sum((1, 2, 3))
            if tiles[1] == tiles[0] + 1:  # B has moved, so the CODE has not run, and nothing left.
                name = str(tc.Move(action)).partition("@")[2]
                agents = [a for a in after.agents() if name in a.squares]
                size = agents[0].size - 1 if agents else 0
                counted = own[face, slot, square // 8, square % 8]
                assert counted == size or counted > size >= 3  # It may touch one group twice.
                joined += size > 1
    assert joined > 20
