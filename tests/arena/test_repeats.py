"""A score counts every game. Repeats widen its interval, and never move it."""

import random

import pytest

import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._arena.matches.result import result_of
from tilecode._arena.matches.schedule import RoundRobin
from tilecode._arena.matches.scores import Scoreboard
from tilecode._arena.ratings import Sprt
from tilecode._players.fixture import Played
from tilecode._players.openings import OWN

A, B = tc.Player
OPTIONS = {"rules": TINY, "workers": 1, "progress": False}


def simulated(dice, pairs, repeats, chance, sprt=None):
    """The first player wins each game with this chance, but so often a pair copies the first."""
    board, first = Scoreboard(RoundRobin(("x", "y"), 0, TINY, OWN), sprt), None
    for pair in range(pairs):
        games = [([pair], seat if dice.random() < chance else seat.opponent) for seat in (A, B)]
        first = first or games
        for number, game in enumerate(first if dice.random() < repeats else games, 2 * pair):
            board.add(Played.of(number, *game, None))
        if board.is_decided:
            break
    return result_of(board, None, 0, interrupted=False)


@pytest.mark.parametrize("repeats", [0, 0.03, 0.6, 1], ids=["never", "seldom", "often", "always"])
def test_the_interval_covers_the_truth(repeats):
    """The truth is the score with the repeated pair as it fell, or else at its own chance."""
    dice, covered = random.Random(1), 0
    for _ in range(200):
        match = simulated(dice, 30, repeats, 0.6)
        row, games = match.players["x"], match._board.games
        assert row.overall.score == pytest.approx(row.wins / 60)
        stuck = (games[0].score(A) + games[1].score(B)) / 2
        truth = 0.6 if repeats == 1 else repeats * stuck + (1 - repeats) * 0.6
        covered += row.overall.low <= truth <= row.overall.high
    assert covered >= 0.92 * 200


def test_an_sprt_gives_no_verdict_on_many_repeats_but_does_on_a_few():
    dice, test = random.Random(2), Sprt(0, 100)
    assert {simulated(dice, 999, 0.7, 0.2, test).verdict for _ in range(10)} == {None}
    assert {simulated(dice, 999, 0.01, 0.9, test).verdict for _ in range(10)} == {"H1"}


def test_a_player_that_often_repeats_is_rated_by_all_its_games():
    match = tc.match([BOTS + "Lapsing", BOTS + "Last"], 60, own_picks=True, **OPTIONS)
    scores = [
        0.5 if game.winner is None else game.tags[game.winner.name] == BOTS + "Lapsing"
        for game in match.replay()
    ]
    found = match.players[BOTS + "Lapsing"].overall
    assert (match.repeats > 10, match.pairs + match.repeats) == (True, 30)
    assert found.score == pytest.approx(sum(scores) / 60)
    plain = tc.Estimate.of((a + b) / 2 for a, b in zip(scores[::2], scores[1::2], strict=True))
    assert found.high - found.low > plain.high - plain.low


def test_one_game_over_and_over_is_worth_one_game(tmp_path, capfd):
    [cell] = tc.sweep({"komi": 3}, BOTS + "First", games=50, out=tmp_path, **OPTIONS).cells.values()
    assert (cell.games, cell.repeats) == (50, 49)
    assert cell.a_score == tc.Estimate.of([cell.a_score.score])
    tc.selfplay(BOTS + "First", games=50, out=tmp_path / "games.tcg", **OPTIONS)
    assert "49 games repeated an earlier one" in capfd.readouterr().err
    for source in (cell.folder, tmp_path / "games.tcg"):
        report = tc.report(source, progress=False)
        assert "which widen the intervals: 49" in str(report)
        assert report.balances[0].interval[1] - report.balances[0].interval[0] > 0.79


def test_a_sweep_and_a_report_agree_where_there_are_many_draws(tmp_path):
    sweep = tc.sweep({"komi": 0}, "random", games=500, rules="size=4 stock=3 patch=0", out=tmp_path)
    [cell], [balance] = sweep.cells.values(), tc.report(sweep.cells[0,].folder).balances
    assert cell.draws > 25
    assert cell.a_score == tc.Estimate(balance.a_score, *balance.interval)
