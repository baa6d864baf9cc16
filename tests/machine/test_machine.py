"""Machine.choose and Machine.analyse."""

import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings

import boards
import tilecode as tc
from machine_games import SAMPLE_WEIGHTS, SMALL, game_of, lively, played, result
from tilecode import _core
from tilecode._machine import search, tree
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.machine import choose_each, think, think_each
from tilecode._machine.search import Limits, Search
from tilecode._machine.weights import Weights, shipped

SIGNATURE = [
    ("AX@1.this", -354, 100102),
    ("AF@2.this", 2515, 100132),
    ("Q1@g5", 8842, 100935),
    ("Q0@d5", -9665, 100024),
    ("F0@b5", 27993, 100108),
]


@pytest.mark.parametrize("isa", _core.ISAS)
def test_signature(isa, monkeypatch):
    """If the search or the evaluation changes it, run bench/strength.py again."""
    monkeypatch.setenv("TILECODE_ISA", isa)
    found = []
    for ply in (5, 23, 30, 51, 76):
        searching = Search(lively(ply), 1, Limits(100_000))
        best = Evaluator(Weights.load(SAMPLE_WEIGHTS).networks).run_one(searching.branches())[0]
        found.append((str(tc.Move(best.actions[0])), best.worth, searching.nodes))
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
        start = lively(24, seed, rules)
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


@pytest.mark.parametrize("level", [1, 3, 4])
def test_a_batch_gets_the_moves_that_each_of_its_games_gets_alone(level):
    positions = [*played("quick", 5), lively(60, rules="quick")]
    machine = tc.Machine(level, 7)
    actions = machine.choose_batch(tc.Batch.from_positions(positions))
    assert actions.dtype == np.int32
    assert actions.tolist() == [*(machine.choose(each).action for each in positions[:-1]), -1]
    seeds, going = range(len(positions) - 1), positions[:-1]
    alone = [think(tc.Machine(level, seed), going[seed]) for seed in seeds]
    assert think_each(machine, going, seeds) == alone
    assert choose_each(machine, going, seeds) == [move.action for move, _ in alone]


def test_a_batch_is_evaluated_for_each_mover():
    positions = [lively(ply, rules="komi=60") for ply in (22, 23, 24, 41, 42, 80)]
    leads = tc.Machine().evaluate(tc.Batch.from_positions(positions))
    assert leads.dtype == np.float32
    assert leads.tolist() == pytest.approx([-60, 60, 60, -60, 60, 0], abs=25)
    assert leads[-1] == 0


def test_evaluations_foretell_the_final_lead():
    batch, machine = tc.Batch(100, "quick"), tc.Machine(3)
    for _ in range(24):
        batch.step(batch.random_actions())
    for ply in range(24, 60):
        if ply == 51:
            foretold, so_far = machine.evaluate(batch), [a - b for a, b in batch.points()]
        batch.step(machine.choose_batch(batch))
    final = np.array([result(position) for position in batch])
    assert np.square(final - foretold).mean() < 0.9 * np.square(final - so_far).mean()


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


@pytest.mark.parametrize("ply", [10, 40, 77])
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
    grown, evaluator = tree.Tree(lively(40), 0), Evaluator(shipped().networks)
    evaluator.run_one(grown.start(0))
    while grown.can_grow:
        evaluator.run_one(grown.grow(16))
    assert len(grown) == 50


def test_threads_can_share_a_machine_and_it_can_be_copied():
    machine, positions = tc.Machine(4, 9), [lively(ply) for ply in range(20, 36)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(machine.choose, positions)) == list(map(machine.choose, positions))
    assert pickle.loads(pickle.dumps(machine)) == copy.deepcopy(machine) == machine
    assert repr(machine) == "Machine(level=4, seed=9)"


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tc.Machine(9), tc.TilecodeError, "level must be from 0 to 8"),
        (lambda: tc.Machine(seed=-1), tc.TilecodeError, "seed"),
        (lambda: tc.Machine("3"), TypeError, "level"),
        (lambda: tc.Machine().evaluate([lively(0)]), TypeError, "batch must be a Batch"),
        (lambda: tc.Machine().choose_batch(lively(0)), TypeError, "batch must be a Batch"),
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
