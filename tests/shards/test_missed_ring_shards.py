"""Commit b5203c3 wrote this folder, and missed a ring round an F in several games."""

import json
import re
from pathlib import Path

import pytest

import tilecode as tc
from selfplay_runs import contents, rows_of
from tilecode.dataset import Dataset

SAMPLE = Path(__file__).parents[1] / "data" / "shards1-missed-ring"
CAUSE = r"game (7|8|9|10) .* is left out.* a ring round the opponent's F"


def test_a_game_opens_with_the_corrected_result():
    row, game = rows_of(SAMPLE)[3], Dataset(SAMPLE).game(3)
    assert (row["points_a"], row["points_b"], row["winner"]) == (6, 11, 1)
    assert (game.position.points, game.result) == ((14, 11), "A")


def test_a_game_opens_up_to_the_move_that_no_longer_fits():
    held, games = contents(SAMPLE), list(Dataset(SAMPLE))
    assert [number for number, game in enumerate(games) if not game.is_over] == [7, 8, 9, 10]
    for game, row in zip(games[7:11], rows_of(SAMPLE)[7:11], strict=True):
        count, stored = len(game.moves), list(map(tc.Move, row["actions"]))
        assert game.moves == stored[:count]
        assert " ".join(map(str, stored[count:])) in game.comments[count]
    assert contents(SAMPLE) == held


def test_training_has_the_corrected_targets():
    with pytest.warns(UserWarning, match=CAUSE):
        [batch] = Dataset(SAMPLE).batches()
    assert set(batch.games) == {0, 1, 2, 3, 4, 5, 6, 11, 12, 13}
    first = list(batch.games).index(3)
    assert (batch.leads[first], batch.outcomes[first]) == (3, 1)


def test_the_report_counts_the_other_games(command):
    status, stdout, stderr = command("report", SAMPLE, "--json")
    assert re.search(CAUSE, stderr)
    assert (status, '"games": 10' in json.dumps(json.loads(stdout))) == (0, True)
