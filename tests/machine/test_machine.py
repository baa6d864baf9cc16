"""Machine.choose and Machine.analyse."""

import copy
import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from hypothesis import given, settings

import boards
import tilecode as tc
from tilecode import _core
from tilecode._machine import search, tree
from tilecode._machine.evaluator import shipped
from tilecode._machine.search import Limits, Search

SIGNATURE = [
    ("AQ@1.this", 406, 100250),
    ("AF@2.this", 411, 115656),
    ("X1@g5", 1534, 100261),
    ("Q3@e1", -1252, 100081),
    ("F0@d4", 2816, 100010),
]
SMALL = tc.Rules(size=4, stock=4, event=4, komi=0)


def lively(ply, seed=0, rules=tc.Rules()):  # noqa: B008
    dice, position = random.Random(seed), tc.Position(rules)
    while position.ply < ply:
        position = position.play(boards.lively_move(dice, position))
    return position


def game_of(a, b, position):
    game = tc.Game(position)
    while not game.position.is_over:
        game.play((a, b)[game.position.mover].choose(game.position))
    return game


def result(position):
    """For A, with a win on tiles as half a point."""
    a, b = position.points
    return a - b or {tc.Player.A: 0.5, None: 0, tc.Player.B: -0.5}[position.winner]


@pytest.mark.parametrize("isa", _core.ISAS)
def test_signature(isa, monkeypatch):
    """It changes with the weights or the search, and then bench/strength.py must be run again."""
    monkeypatch.setenv("TILECODE_ISA", isa)
    found = []
    for ply in (5, 23, 30, 51, 76):
        searching = Search(shipped(), lively(ply), 1, Limits(100_000))
        best = searching.branches()[0]
        found.append((str(tc.Move(best.actions[0])), best.value, searching.expander.nodes))
    assert found == SIGNATURE


def test_a_seed_gives_one_game_and_other_seeds_give_others():
    def moves(seed):
        return tuple(game_of(*2 * [tc.Machine(3, seed)], tc.Position(SMALL)).moves)

    assert moves(0) == moves(0)
    assert len({moves(seed) for seed in range(6)}) == 6


@pytest.mark.parametrize("rules", ["standard", "quick", "size=7 stock=7 event=8 patch=1 komi=0"])
def test_level_4_beats_level_1_from_both_seats(rules):
    wins = 0
    for seed in range(10):
        strong, weak = tc.Machine(4, seed), tc.Machine(1, seed)
        start = lively(24, seed, tc.Rules.from_text(rules))
        wins += game_of(strong, weak, start).position.winner is tc.Player.A
        wins += game_of(weak, strong, start).position.winner is tc.Player.B
    assert wins >= 14


def test_it_uses_every_mechanism():
    frames = [
        frame
        for seed in range(30)
        for frame in game_of(*2 * [tc.Machine(3, seed)], lively(24, seed)).trace
    ]
    assert {"PATCH", "EVENT", "HACK", "SUB"} <= {frame.op for frame in frames}
    assert {removal.by for frame in frames for removal in frame.removals} == {"size", "ring"}


@pytest.mark.parametrize("seed", range(8))
def test_the_last_turn_is_solved_exactly(seed):
    position = lively(38, seed, SMALL)
    worth = {}
    for move in position.legal_moves():
        after = position.play(move)
        worth[move] = -max(result(after.play(reply)) for reply in after.legal_moves())
    lines = tc.Machine().analyse(position, lines=4)
    assert [line.points for line in lines] == sorted(worth.values(), reverse=True)[:4]
    for line in lines:
        first, reply = line.moves
        assert worth[first] == line.points == -result(position.play(first).play(reply))
        assert line.chance == (line.points > 0) + (line.points == 0) / 2
    assert worth[tc.Machine().choose(position)] == lines[0].points


@settings(max_examples=settings().max_examples // 5)
@given(boards.generators, boards.rules)
def test_any_position_gets_a_legal_move_at_any_budget(rng, rules):
    position = boards.position_of(boards.crowded(rng, rules)[0])
    for limit in ({"nodes": 1}, {"nodes": 90}, {"nodes": 5000}, {"seconds": 0}):
        assert position.is_legal(tc.Machine().choose(position, **limit))


@pytest.mark.parametrize("ply", [0, 22, 23, 24, 41, 77, 79])
def test_lines_are_legal_and_best_first(ply):
    position = lively(ply)
    lines = tc.Machine(5).analyse(position, lines=4)
    assert len({line.moves[0] for line in lines}) == 4
    assert [line.points for line in lines] == sorted((line.points for line in lines), reverse=True)
    for line in lines:
        assert 0 <= line.chance <= 1
        assert (line.chance > 0.5) == (line.points > 0)
        game = tc.Game(position)
        for move in line.moves:
            game.play(move)


def test_b_keeps_its_side_between_the_last_pick_and_the_first_move():
    (line,) = tc.Machine(4).analyse(lively(23, rules=tc.Rules(komi=50)), lines=1)
    assert line.points > 30
    (line,) = tc.Machine(4).analyse(lively(22, rules=tc.Rules(komi=50)), lines=1)
    assert line.points < -30


def test_an_analysis_can_be_held_to_some_moves_or_asked_for_all():
    position = lively(40)
    some = position.legal_moves()[::200]
    lines = tc.Machine(3).analyse(position, lines=99, moves=some)
    assert sorted(line.moves[0].action for line in lines) == [move.action for move in some]
    assert len(tc.Machine(3).analyse(position, lines=1361)) == len(position.legal_moves())


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves a millisecond each time that it is read."""
    ticks = count()
    monkeypatch.setattr(search.time, "perf_counter", lambda: next(ticks) / 1000)
    return ticks


@pytest.mark.parametrize("ply", [10, 40, 78])
def test_it_stops_at_its_deadline(ply, ticking):
    tc.Machine().choose(lively(ply), seconds=0.02)
    assert 20 <= next(ticking) <= 25


def test_an_analysis_reports_its_progress(ticking):
    reports = []
    tc.Machine().analyse(lively(40), lines=2, seconds=0.25, on_progress=reports.append)
    assert [len(lines) for lines in reports] == [2, 2]


def test_another_thread_can_cancel_it():
    cancel, position = threading.Event(), lively(40)
    threading.Timer(0.05, cancel.set).start()
    with ThreadPoolExecutor(1) as pool:
        choice = pool.submit(tc.Machine().choose, position, 60, cancel=cancel)
        assert position.is_legal(choice.result(timeout=20))


def test_the_table_stops_at_its_cap(monkeypatch):
    monkeypatch.setattr(tree, "MAX_POSITIONS", 50)
    assert len(Search(shipped(), lively(40), 0, Limits()).tree().opened()) == 50


def test_threads_can_share_a_machine_and_it_can_be_copied():
    machine, positions = tc.Machine(4, 9), [lively(ply) for ply in range(20, 36)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(machine.choose, positions)) == list(map(machine.choose, positions))
    assert pickle.loads(pickle.dumps(machine)) == copy.deepcopy(machine) == machine
    assert repr(machine) == "Machine(level=4, seed=9)"


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tc.Machine(9), tc.TilecodeError, "level must be from 1 to 8"),
        (lambda: tc.Machine(seed=-1), tc.TilecodeError, "seed"),
        (lambda: tc.Machine("3"), TypeError, "level"),
        (lambda: tc.Machine().choose("start"), TypeError, "position"),
        (lambda: tc.Machine().choose(lively(80)), tc.IllegalMoveError, "over"),
        (lambda: tc.Machine().choose(lively(0), float("nan")), tc.TilecodeError, "seconds"),
        (lambda: tc.Machine().choose(lively(0), -1), tc.TilecodeError, "seconds"),
        (lambda: tc.Machine().choose(lively(0), "1"), TypeError, "seconds"),
        (lambda: tc.Machine().choose(lively(0), nodes=0), tc.TilecodeError, "nodes"),
        (lambda: tc.Machine().choose(lively(0), cancel=True), TypeError, "cancel"),
        (lambda: tc.Machine().analyse(lively(0), lines=0), tc.TilecodeError, "lines"),
        (lambda: tc.Machine().analyse(lively(0), moves=[]), tc.TilecodeError, "at least one"),
        (lambda: tc.Machine().analyse(lively(0), moves=["F@a1"]), tc.IllegalMoveError, "CODE"),
        (lambda: tc.Machine().analyse(lively(0), on_progress=1), TypeError, "on_progress"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
