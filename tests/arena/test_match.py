"""`tilecode match`: pairs, standings, forfeits and the SPRT."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._arena.matches.result import result_of
from tilecode._arena.matches.schedule import RoundRobin
from tilecode._arena.matches.scores import Scoreboard
from tilecode._arena.ratings import Estimate, Sprt
from tilecode._players.fixture import Played
from tilecode._players.openings import OWN, RANDOM

FIRST = BOTS + "First"
A, B = tc.Player


def moves_of(game):
    return tuple(map(int, game.moves))


def test_a_pair_swaps_seats_and_every_pairing_is_dealt_the_same_codes(tmp_path):
    out = tmp_path / "match.tcg"
    match = tc.match(["random", FIRST, "random"], 3, rules=TINY, out=out)
    games, codes = list(match.replay()), defaultdict(list)
    assert (match.names, match.pairs) == (("random (1)", FIRST, "random (2)"), 6)
    for one, two in zip(games[::2], games[1::2], strict=True):
        assert (one.tags["A"], one.tags["B"]) == (two.tags["B"], two.tags["A"])
        assert one.moves[:24] == two.moves[:24]
        assert one.moves != two.moves
        codes[one.tags["A"], one.tags["B"]].append(moves_of(one)[:24])
    first, second, third = codes.values()
    assert first == second == third
    assert len(set(first)) == 2
    assert [row.games for row in match.pairings.values()] == [4, 4, 4]
    assert [row.games for row in match.players.values()] == [8, 8, 8]
    assert out.read_text() == "\n".join(game.record() for game in games)


def test_players_can_make_their_own_picks():
    match = tc.match([FIRST, "random"], 2, rules=TINY, own_picks=True)
    for game, seat in zip(match.replay(), (A, B), strict=True):
        for position, move in zip(game.positions[:24], game.moves, strict=False):
            assert position.mover is not seat or move == position.legal_moves()[0]


def match_of(winners, names="xy", sprt=None, own_picks=True):
    """A match whose games were won by these seats; a space is a missing game."""
    board = Scoreboard(RoundRobin(tuple(names), 0, TINY, OWN if own_picks else RANDOM), sprt)
    for number, winner in enumerate(winners):
        if winner != " ":
            board.add(Played.of(number, [number], {"A": A, "B": B, "=": None}[winner], None))
    return result_of(board, None, 0, interrupted=False)


def test_a_code_that_all_pairings_share_is_one_sample_of_the_seats():
    winners = ("AA" * 6 + "BB" * 6) * 10  # Of four players; each CODE decides all its games.
    dealt, own = (match_of(winners, "wxyz", own_picks=each).seats[A] for each in (False, True))
    assert own.overall == Estimate.of([1, 0] * 60)
    assert dealt.overall.low == pytest.approx(Estimate.of([1, 0] * 10).low, abs=0.01)


def test_pairs_beyond_a_gap_do_not_decide_an_sprt():
    assert match_of("AB" * 40, sprt=Sprt(0, 100)).verdict == "H1"
    assert match_of("  " + "AB" * 40, sprt=Sprt(0, 100)).verdict is None


def test_repeated_pairs_are_reported_and_give_no_verdict(command):
    players = [BOTS + "First", BOTS + "Last"]
    match = tc.match(players, rules=TINY, own_picks=True, sprt=(0, 50), workers=1)
    assert (match.games, match.pairs, match.repeats, match.verdict) == (102, 1, 50, None)
    assert match.players[players[0]].games == 102
    assert str(match).endswith("no verdict: the players repeat their games.")
    _, stdout, _ = command("match", *players, "--own-picks", "--games", 10, "--workers", 1)
    assert "10 games, 1 distinct pair" in stdout
    assert "4 pairs repeated an earlier pair" in stdout
    assert tc.match(players, 10, rules=TINY, workers=1).repeats == 0


def test_standings_come_from_whole_pairs():
    match = match_of("AB" + "AA" + "=B" + "A " + " B" + "AB")
    x, y = match.players["x"], match.players["y"]
    assert (match.games, match.pairs) == (10, 4)
    assert (x.wins, x.draws, x.losses) == (y.losses, y.draws, y.wins) == (6, 1, 1)
    assert x.overall == Estimate.of([1, 0.5, 0.75, 1])
    assert y.overall == Estimate.of([0, 0.5, 0.25, 0])
    assert x.by_seat == {A: Estimate.of([1, 1, 0.5, 1]), B: Estimate.of([1, 0, 1, 1])}
    assert match.pairings == {("x", "y"): x}
    assert match.seats[A].overall == Estimate.of([0.5, 1, 0.25, 0.5])
    assert (match.seats[B].wins, match.seats[B].losses) == (3, 4)


def test_each_kind_of_fault_forfeits_that_game_with_its_reason(tmp_path):
    reasons = {
        "Raises": 'crash: ValueError: no "good" move',
        "Exits": "crash: SystemExit: 4",
        "Dies": "crash: its process exited with status 3",
        "Passes": "illegal move: it chose 'pass': IllegalMoveError",
        "Silent": "illegal move: it chose None: TypeError",
        "loads_only_for_the_check": "crash: cannot load",
    }
    out = tmp_path / "match.tcg"
    match = tc.match(["random", *(BOTS + name for name in reasons)], 2, rules=TINY, out=out)
    assert (match.players["random"].wins, match.players["random"].forfeits) == (12, 0)
    for forfeit, game in zip(match.as_dict()["forfeits"], tc.read_games(out), strict=True):
        seat, reason = tc.Player[forfeit["seat"]], forfeit["reason"]
        assert reason.startswith(reasons[forfeit["player"].removeprefix(BOTS)])
        assert (game.termination, game.winner) == ("forfeit", seat.opponent)
        assert game.tags["Reason"] == reason
        if "load" not in reason:
            assert (game.position.mover, game.position.turn) == (seat, 2)


def test_a_hang_forfeits_and_the_match_goes_on():
    match = tc.match([BOTS + "Spins", "random"], 2, rules=TINY, timeout=1, workers=1)
    assert [(game.winner, game.tags["Reason"]) for game in match.replay()] == [
        (seat, "hang: it gave no answer in 1 s") for seat in (B, A)
    ]
    assert [len(game.moves) for game in match.replay()] == [27, 26]
    assert not runs.workers_left()


def test_an_sprt_stops_at_the_same_pair_whatever_the_workers():
    one, two = (
        tc.match([FIRST, "random"], 1000, sprt=(0, 100), workers=workers) for workers in (1, 2)
    )
    assert (one.verdict, one.llr, one.games) == (two.verdict, two.llr, two.games)
    assert one.verdict == "H1"
    assert one.games == 2 * one.pairs < 100


def test_the_json_report_is_strict_and_alone_on_standard_output(command):
    status, stdout, stderr = command(
        "match", BOTS + "Passes", BOTS + "Chatty", "--sprt", "0,200", "--json"
    )
    report = json.loads(stdout, parse_constant=pytest.fail)
    loser, winner = report["players"]
    assert (status, report["sprt"]["verdict"]) == (0, "H0")
    assert "thinking" in stderr
    assert f"game 0 (--number 0): {BOTS}Passes forfeits as A: illegal move" in stderr
    assert loser["forfeits"] == winner["wins"] == len(report["forfeits"]) == report["games"]
    assert (winner["score"], winner["as_b"]["score"], winner["elo"]) == (1, 1, None)
    assert 0.5 < winner["score_interval"][0] < 0.9
    assert winner["elo_interval"][0] == pytest.approx(-loser["elo_interval"][1])
    assert report["seats"]["A"]["score"] == 0.5


def test_the_tables(command):
    status, stdout, _ = command("match", BOTS + "Passes", "random", "--games", 20)
    rows = [" ".join(line.split()) for line in stdout.splitlines()]
    assert status == 0
    assert rows[2:] == [
        "player W-D-L score Elo as A as B forfeits",
        "random 20-0-0 100.0% [72.2, 100.0] +inf [+166, +inf] 100.0% 100.0% 0",
        f"{BOTS}Passes 0-0-20 0.0% [0.0, 27.8] -inf [-inf, -166] 0.0% 0.0% 20",
        "",
        "seat W-D-L score Elo forfeits",
        "A 10-0-10 50.0% [36.1, 63.9] +0 [-99, +99] 10",
        "B 10-0-10 50.0% [36.1, 63.9] +0 [-99, +99] 10",
    ]


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["random"], 2, "two or more"),
        (["random", "engine:bot", "--workers", 1], 1, "the engine would not start"),
        (["random", "random", "random", "--sprt", "0,5"], 1, "compares two PLAYERs"),
        (["random"] * 101, 1, "from 2 to 100 PLAYERs, not 101"),
        (["random", "random", "--resume"], 1, "--resume needs"),
        (["random", "random", "--resume", "--force", "--out", "x.tcg"], 1, "choose one"),
        (["random", "random", "--games", 0], 1, "games must be from 1"),
    ],
)
def test_a_bad_match_is_refused(command, args, status, cause):
    found, stdout, stderr = command("match", *args)
    assert (found, stdout) == (status, "")
    assert cause in stderr


def test_the_manuals_bot_plays(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "runs.md").read_text(encoding="utf-8")
    (tmp_path / "bots.py").write_text(page.split("```python\n")[1].split("```")[0])
    monkeypatch.chdir(tmp_path)
    greedy = tc.match(["python:bots:Greedy", "random"], 4, rules=tc.Rules.named("quick")).players[
        "python:bots:Greedy"
    ]
    assert greedy.forfeits == 0
    assert greedy.wins > greedy.losses
