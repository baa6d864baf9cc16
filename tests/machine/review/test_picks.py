"""A bad pick is faulted, and its reason says what the LINE lets the other player do."""

import re

import pytest

import tilecode as tc
from machine_games import lively
from tilecode._machine.review.reason import pick_reason
from tilecode._machine.review.uses import Gains, gains, lets

A, B = tc.Player
IDLE = "AX,BX,BX0"


def position_with(line, board="..../..../..../....", ply=30):
    return tc.Position.from_text(
        f"size=4 stock=6 event=5 patch=2 komi=0 ply={ply} board={board} "
        f"code={'/'.join([line, *[IDLE] * 7])} tiles=3,3,3,3,3/3,3,3,3,3 points=0/0 subs=0/0"
    )


def game_of(position, moves):
    game = tc.Game(position)
    for move in moves.split():
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("line", "clause"),
    [
        ("AQ,BH,AF0", "take over B's H, as A's F0, by getting A's Q beside it"),
        ("BQ,BH,AF0", "take over B's H, as A's F0, whenever it stands beside B's Q"),
        ("BQ,AH,AF0", "turn A's H into A's F0 at no cost, by getting it beside B's Q"),
        ("BQ,AH,AH2", "take SUBs, since it never breaks a row of B's Q and two of A's H"),
        ("AQ,BH,BF0", "rewrite B's H as B's F0, which can break up an AGENT, by getting A's Q"),
        ("AQ,AH,BF0", "decide whether it ever runs, since it writes B's F0 only where A's H"),
        ("BQ,AH,BF0", "escape it, just by keeping A's H away from B's Q"),
    ],
)
def test_each_pattern_of_colours_has_its_own_use_for_either_player(line, clause):
    told = lets(position_with(line).code[0], A)
    assert told.startswith(f"lets A {clause}")
    swap = str.maketrans("AB", "BA")
    mirrored = re.sub(r"\b[AB]\b", lambda found: found[0].translate(swap), told)
    assert lets(position_with(line.translate(swap)).code[0], B) == mirrored


def test_the_row_that_is_said_to_earn_a_sub_does():
    start = position_with("BQ,AH,AH2", "..../..../..../BQ0AH2AH2.")
    assert game_of(start, "F0@d4 F0@a4").position.subs == (1, 0)


def test_gains_count_what_the_line_took_and_burned_until_it_is_patched():
    start = position_with("AF,BQ,AF0", "..../..../AF0AF0../AF0AF0..")
    burned, taken = game_of(start, "Q1@c1 H0@d4"), game_of(start, "Q1@d4 F0@c4")
    assert gains([burned, taken], 1, A) == Gains(games=2, tiles=2, points=5)
    assert gains([burned], 2, A) == gains([burned], 1, B) == Gains(1, 0, 0)
    assert gains([game_of(start, "Q1@c1 AF0@2.then")], 1, A) == Gains(1, 1, 5)
    assert gains([game_of(start, "H0@c1 BH@1.this")], 1, A) == Gains(1, 0, 0)
    assert Gains(8, 2, 5).sentence(A) == (
        "In 8 quick games from there, it turns 2 of B's tiles into A's and sets off AGENT EVENTS "
        "worth 5 points to A"
    )


def before_the_last_picks(first, second):
    """B is to pick, with the two LINES as given and three slots empty."""
    return tc.Position.from_text(
        f"size=4 stock=6 event=5 patch=2 komi=0 ply=21 board=..../..../..../.... "
        f"code={'/'.join([first, second, *[IDLE] * 6])} tiles=3,3,3,3,3/3,3,3,3,3 points=0/0 "
        "subs=0/0"
    )


@pytest.mark.parametrize(
    ("picks", "better", "start"),
    [
        ("AF0@1.then BL@2.if BF0@2.then", "BF0@1.then", "After B's AF0@1.then, LINE 1 reads"),
        ("BF0@2.then AF0@1.then BL@2.if", "BF0@1.then", "After B's BF0@2.then and A's AF0@1.then,"),
    ],
    ids=["spoiled", "left open"],
)
def test_the_line_that_serves_the_other_player_is_blamed(picks, better, start):
    position = before_the_last_picks("AQ,BH,-", "-,AL,-")
    reason = pick_reason(position, list(map(tc.Move, picks.split())), tc.Move(better), [])
    assert reason.text.startswith(start)
    assert reason.text.endswith(
        "LINE 1 reads AQ,BH,AF0. That lets A take over B's H, as A's F0, "
        "by getting A's Q beside it."
    )


def test_a_player_who_writes_the_code_for_the_opponent_is_faulted():
    game = tc.Game(tc.Position("even"))
    for line, shape in enumerate("QHXLQHXL", 1):  # Each LINE takes B's tiles for A.
        for pick in (f"A{'HLFQ'[line % 4]}@{line}.if", f"B{shape}@{line}.this", f"AF0@{line}.then"):
            game.play(pick)
    faults = [each for each in tc.review(game, tc.Machine(4)).mistakes if each.player is B]
    assert faults
    assert all(". That lets A " in each.reason.text for each in faults)


def test_random_picks_are_faulted_far_more_often_than_the_machines():
    def faults(choose):
        found = 0
        for seed in range(3):
            game = tc.Game(tc.Position("even"))
            while game.position.is_writing:
                game.play(choose(game.position, seed))
            found += len(tc.review(game, tc.Machine(3)).mistakes)
        return found

    def at_random(position, seed):
        moves = position.legal_moves()
        return moves[(seed + 1) * 7919 * (position.ply + 1) % len(moves)]

    assert faults(at_random) >= 4 + faults(lambda each, seed: tc.Machine(3, seed).choose(each))


@pytest.mark.parametrize(
    ("ply", "before", "after", "grade"),
    [
        (4, 0.2, 0.13, "inaccuracy"),
        (4, 0.2, 0.16, "good"),
        (4, 0.008, 0.002, "good"),
        (40, 0.2, 0.13, "good"),
    ],
)
def test_a_pick_is_also_graded_by_the_odds_that_it_loses(ply, before, after, grade, monkeypatch):
    start = lively(ply)
    move, rival = start.legal_moves()[0], start.legal_moves()[-1]

    def best_line(machine, evaluator, position, seconds, nodes, cancel, among):
        if position == start:
            return tc.Variation((rival,), 0.0, before), []
        chance = 1 - (before if position == start.play(rival) else after)
        first = next(each for each in position.legal_moves() if not among or each.action in among)
        return tc.Variation((first,), 0.0, chance), []

    monkeypatch.setattr("tilecode._machine.review.judge.best_line", best_line)
    assert tc.review(game_of(start, str(move))).verdicts[0].grade == grade
