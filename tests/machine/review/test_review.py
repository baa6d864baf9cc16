"""Grades, the graph, progress, cancelling, and the `analyse` command."""

import json
import pickle
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from machine_games import game_of as self_play
from machine_games import lively
from tilecode import _core
from tilecode._cli import app
from tilecode._machine.machine import best_line

BEST_LINE = "tilecode._machine.review.judge.best_line"
SAMPLE = Path(__file__).parents[2] / "data" / "format1.tcg"
# The game's last move. A wins by burning five tiles, and loses otherwise.
LAST = tc.Position.from_text(
    "size=4 stock=6 event=5 patch=2 komi=3 ply=59 board=..../..../AF0AF0../AF0AF0.. "
    f"code={'/'.join(['AX,BX,BX0'] * 8)} tiles=0,0,0,0,1/0,0,0,0,0 points=0/3 subs=0/0"
)


def game_of(position, *moves):
    game = tc.Game(position)
    for move in moves:
        game.play(move)
    return game


@pytest.fixture(scope="module")
def game():
    return list(tc.read_games(SAMPLE))[1]


@pytest.mark.parametrize("level", [4, 5])
def test_remembering_saves_rankings_and_changes_no_verdict(level, monkeypatch):
    start, ranked, rank_moves = lively(64), [], _core.rank_moves
    played = self_play(*2 * [tc.Machine(2)], start)

    def counted(networks, isa, requests, crew):
        ranked[-1] += len(requests)
        return rank_moves(networks, isa, requests, crew)

    def reviewed():
        ranked.append(0)
        return tc.review(played, tc.Machine(level)).as_dict()

    monkeypatch.setattr(_core, "rank_moves", counted)
    found = reviewed()
    monkeypatch.setattr("tilecode._machine.evaluator.REMEMBERED", -1)
    assert reviewed() == found
    assert ranked[0] < ranked[1]


def test_throwing_away_a_win_is_a_blunder():
    review = tc.review(game_of(LAST, "F0@d4"))
    (verdict,) = review.verdicts
    assert (verdict.grade, verdict.player, verdict.move) == ("blunder", 0, tc.Move("F0@d4"))
    assert verdict.points_lost == pytest.approx(5, abs=0.6)
    assert LAST.play(verdict.best.moves[0]).winner == tc.Player.A
    assert verdict.reason.text == (
        f"A misses this: A's {verdict.best.moves[0]} joins 5 of A's tiles and burns them: "
        "A scores 5 points."
    )
    assert review.chances[0] > 0.9
    assert review.chances[1] == 0


@pytest.mark.parametrize("move", ["F0@c1", "F0@c2", "F0@a3", "F0@b3"])
def test_each_of_several_equal_moves_is_best(move):
    (verdict,) = tc.review(game_of(LAST, move)).verdicts
    assert (verdict.grade, verdict.chance_lost, verdict.reason) == ("best", 0, None)


def test_an_only_move_is_forced():
    position = tc.Position.from_text(LAST.text().replace("0,0,0,0,1/", "0,0,0,0,0/"))
    assert tc.review(game_of(position, "pass")).verdicts[0].grade == "forced"


def test_points_thrown_away_in_a_won_game_are_an_inaccuracy():
    position = tc.Position.from_text(LAST.text().replace("points=0/3", "points=30/3"))
    (verdict,) = tc.review(game_of(position, "F0@d4")).verdicts
    assert verdict.grade == "inaccuracy"
    assert verdict.chance_lost < 0.01


@pytest.mark.parametrize(
    ("fooled_up_to", "grade"),
    [(0, "best"), (100, "best"), (400, "blunder")],
    ids=["in the open search", "at the first budget", "at any effort"],
)
def test_a_rival_must_be_better_at_equal_and_at_greater_effort(monkeypatch, fooled_up_to, grade):
    start = lively(41)
    move, rival, *_ = start.legal_moves()

    def best_line(machine, evaluator, position, seconds, nodes, cancel, among):
        if position == start and not among:
            return tc.Variation((rival,), 0.0, 0.9), []
        is_low = position == start.play(rival) and nodes <= fooled_up_to
        first = next(each for each in position.legal_moves() if not among or each.action in among)
        return tc.Variation((first,), 0.0, 0.1 if is_low else 0.5), []

    monkeypatch.setattr(BEST_LINE, best_line)
    assert tc.review(game_of(start, move), nodes=100).verdicts[0].grade == grade


@pytest.mark.parametrize("seed", range(4))
def test_each_grade_agrees_with_the_graph(seed):
    played = self_play(tc.Machine(3, seed), tc.Machine(4, seed), lively(24, seed, "quick"))
    review = tc.review(played, nodes=1500)
    for verdict, before, after in zip(
        review.verdicts, review.chances, review.chances[1:], strict=False
    ):
        drop = before - after if verdict.player is tc.Player.A else after - before
        assert drop == pytest.approx(verdict.chance_lost, abs=0.02)
        assert verdict in review.mistakes or drop < 0.103
        assert verdict.grade not in ("best", "forced") or abs(drop) < 0.003


def test_every_pick_and_move_is_graded_reproducibly(game):
    calls, record = [], game.record()
    review = tc.review(game, nodes=2000, on_progress=lambda *counts: calls.append(counts))
    assert [(v.position, v.move) for v in review.verdicts] == list(
        zip(game.positions, game.moves, strict=False)
    )
    assert calls == [(done, 31) for done in range(1, 32)]
    assert review.is_complete
    assert len(review.chances) == len(game.positions)
    for verdict, chance in zip(review.verdicts, review.chances, strict=False):
        assert verdict.best.chance == pytest.approx(1 - chance if verdict.player else chance)
        assert (verdict.reason is not None) == (verdict in review.mistakes)
    assert [sum(review.counts(player).values()) for player in tc.Player] == [15, 16]
    assert review == tc.review(game, nodes=2000) == pickle.loads(pickle.dumps(review))
    assert game.record() == record


def test_cancelling_keeps_the_moves_graded_so_far(game):
    cancel = threading.Event()
    review = tc.review(
        game, nodes=2000, cancel=cancel, on_progress=lambda done, _: done == 3 and cancel.set()
    )
    assert (len(review.verdicts), len(review.chances), review.is_complete) == (3, 4, False)


def test_a_game_with_no_moves_has_an_empty_review():
    review = tc.review(tc.Game(tc.Position("standard")))
    assert (review.verdicts, review.chances, review.is_complete) == ((), (), True)


def test_wrong_types_are_refused():
    with pytest.raises(TypeError, match="game must be a Game"):
        tc.review(LAST)
    with pytest.raises(TypeError, match="machine must be a Machine"):
        tc.review(tc.Game(tc.Position("standard")), 5)


def run(*args, **options):
    return CliRunner().invoke(app, ["analyse", *args], catch_exceptions=False, **options)


def test_the_command_gives_a_positions_best_lines():
    found = json.loads(run(LAST.text(), "--lines", "2", "--json").stdout)
    assert (found["mover"], len(found["lines"])) == ("A", 2)
    assert LAST.play(found["lines"][0]["moves"][0]).winner == tc.Player.A
    assert run(LAST.text()).stdout.splitlines()[3].endswith(found["lines"][0]["moves"][0])


def test_the_command_rounds_no_estimate_to_a_certainty():
    for ply, shown in ((71, "<1%"), (72, ">99%")):
        printed = run(lively(ply, rules="komi=99").text(), "--level", "3").stdout
        assert printed.splitlines()[3].split()[0] == shown
    assert "proven win" in run(LAST.text()).stdout


def test_a_time_limit_keeps_a_named_level_and_lifts_the_default_one(monkeypatch):
    levels = set()

    def noted(machine, *question):
        levels.add(machine.level)
        return best_line(machine, *question)

    monkeypatch.setattr(BEST_LINE, noted)
    short = game_of(lively(30), lively(30).legal_moves()[0]).record()
    for options, lowest in ((["--level", "0"], 0), ([], 8)):
        levels.clear()
        run("-", "--seconds", "0.001", *options, input=short)
        assert min(levels) == lowest


def test_the_command_has_no_lines_for_a_finished_game():
    assert run(LAST.play("F0@d4").text()).stdout == "Game over: B wins\n"


def test_the_command_reviews_a_game():
    game = game_of(LAST, "F0@d4")
    game.tags["A"] = "\x1b[2JAda"
    printed = run("-", input=game.record()).stdout
    assert " 59  A F0@d4       blunder " in printed
    assert "A misses this: " in printed
    assert "\\x1b[2JAda" in printed
    found = json.loads(run("-", "--json", input=game.record()).stdout)
    assert found == {"tags": game.tags, "result": "B", **tc.review(game).as_dict()}


def test_the_command_refuses_a_level_that_does_not_exist():
    done = run("quick", "--level", "9")
    assert (done.exit_code, done.stderr) == (1, "tilecode: level must be from 0 to 8, not 9\n")
