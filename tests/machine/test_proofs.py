"""Whatever is called proven, or given a chance of 0 or 1, agrees with brute force."""

import copy
import json
import pickle
import random
from functools import cache
from itertools import count, pairwise

import pytest

import tilecode as tc
from machine_games import DATA, ending, lively, worths
from tilecode import _core
from tilecode._machine import search
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.search import Limits, Search
from tilecode._machine.weights import shipped

STOPPED = [json.loads(line) for line in (DATA / "stopped-ending.jsonl").read_text().splitlines()]
true_worths = cache(worths)


class After:
    """A `cancel` that is set once it has been looked at this many times."""

    def __init__(self, looks):
        self.left = looks

    def is_set(self):
        self.left -= 1
        return self.left < 0


def chance_of(points):
    return (points > 0) + (points == 0) / 2


@cache
def open_endings(left, number):
    """Small endings in which the mover's choice decides the result."""
    found, seeds = [], count(0, 50)
    while len(found) < number:
        seed = next(seeds)
        rules = tc.Rules(size=4, stock=4 + seed // 50 % 2, event=3 + seed % 7, patch=1, komi=0)
        position = ending(left, seed, rules, {1: 400, 2: 100, 3: 30, 4: 12}[left])
        if len(set(map(chance_of, true_worths(position).values()))) > 1:
            found.append(position)
    return found


def endings():
    return [each for left in (1, 2, 3, 4) for each in open_endings(left, 4 if left < 4 else 2)]


def assert_honest(position, line, is_first):
    """The first line's chance is also taken to be the position's."""
    truth = true_worths(position)
    if not line.is_proven:
        assert 0 < line.chance < 1
        return
    assert line.chance == chance_of(truth[line.moves[0]]) == chance_of(line.points)
    assert not is_first or line.chance == chance_of(max(truth.values()))


def assert_all_honest(position, lines):
    for index, line in enumerate(lines):
        assert_honest(position, line, index == 0)
        assert not line.is_proven or line.points == true_worths(position)[line.moves[0]]


@pytest.mark.parametrize("level", range(9))
def test_an_analysis_claims_only_what_is_true(level):
    proofs = 0
    for position in endings():
        for lines in (1, 3):
            found = tc.Machine(level).analyse(position, lines)
            assert_all_honest(position, found)
            proofs += found[0].is_proven
    assert proofs >= (2 * len(endings()) if level == 8 else 8)


@pytest.mark.parametrize("nodes", [1, 5, 20, 1500, 3000])
def test_so_does_one_with_too_few_nodes_to_see_every_move(nodes):
    for position in endings():
        some = position.legal_moves()[::2]
        for seed in range(4):
            assert_all_honest(position, tc.Machine(seed=seed).analyse(position, 1, nodes=nodes))
            (line,) = tc.Machine(seed=seed).analyse(position, 1, nodes=nodes, moves=some)
            best = max(true_worths(position)[move] for move in some)
            assert not line.is_proven or line.chance == chance_of(best)


@pytest.mark.parametrize("level", [4, 8])
@pytest.mark.parametrize("lines", [1, 3])
def test_so_does_one_that_is_stopped_at_any_point(level, lines):
    for position in endings():
        for looks in count():
            cancel = After(looks if looks < 40 else looks * looks // 40)
            found = tc.Machine(level).analyse(position, lines, cancel=cancel)
            assert_all_honest(position, found)
            if cancel.left >= 0:
                break


@pytest.mark.parametrize("level", range(9))
def test_so_does_a_review(level):
    dice, proofs = random.Random(level), 0
    for position in endings():
        game = tc.Game(position)
        while not game.is_over:
            game.play(dice.choice(game.position.legal_moves()))
        review = tc.review(game, tc.Machine(level))
        for verdict, chance in zip(review.verdicts, review.chances, strict=False):
            assert_honest(verdict.position, verdict.played, is_first=False)
            assert_honest(verdict.position, verdict.best, is_first=True)
            assert chance not in (0, 1) or verdict.best.is_proven
            proofs += verdict.best.is_proven
    assert proofs >= 20


@pytest.mark.parametrize("level", range(7))
def test_a_review_that_misses_the_refutation_claims_no_proof(level):
    """B's first move loses by force, but only to two of A's many moves."""
    (game,) = tc.read_games(DATA / "false-proof.tcg")
    review = tc.review(game, tc.Machine(level))
    assert review.verdicts[0].played.chance < 1
    assert review.chances[1] > 0
    if level >= 5:
        first = review.verdicts[0]
        assert review.chances[1] == 1
        # A best move's line stands for the position, which one lost move does not prove lost.
        assert first.played.chance == (_core.LEAST_CHANCE if first.grade == "best" else 0)


@pytest.mark.parametrize("case", STOPPED, ids=range(len(STOPPED)))
def test_a_stopped_solution_never_plays_a_move_that_it_has_refuted(case):
    position, evaluator = tc.Position.from_text(case["position"]), Evaluator(shipped().networks)
    children = {position.play(move): move for move in position.legal_moves()}
    for looks in (1, 2, 3, 5, 8, 20, 60):
        searching = Search(position, 0, Limits(cancel=After(looks)))
        task, answer, current, refuted = searching.branches(), None, None, set()
        try:  # The search is watched for solved positions that show its move to lose.
            while True:
                requests = task.send(answer)
                answer = evaluator.rank(requests)
                ((state, _, _),), ((_, values, _, is_solved),) = requests, answer
                current = children.get(state, current)
                is_reply = state in children
                if current and is_solved and (values[0] > 0 if is_reply else values[0] < 0):
                    refuted.add(current.action)
        except StopIteration as stop:
            action = searching.choice(stop.value)
        assert action not in refuted
        (line,) = tc.Machine().analyse(position, 1, cancel=After(looks))
        assert not line.is_proven or str(line.moves[0]) in case["do_not_lose"]
        assert line.chance > 0


def test_an_ending_reports_its_progress_while_it_is_solved(monkeypatch):
    ticks, times = count(), [0]  # Each look at the clock takes 20 ms.
    monkeypatch.setattr(search.time, "perf_counter", lambda: next(ticks) / 50)
    position = open_endings(4, 2)[0]

    def on_progress(lines):
        assert_all_honest(position, lines)
        times.append(search.time.perf_counter())

    tc.Machine().analyse(position, 2, on_progress=on_progress)
    times.append(search.time.perf_counter())
    assert len(times) > 5
    assert max(later - earlier for earlier, later in pairwise(times)) < 0.25


def test_each_line_says_how_many_nodes_it_had():
    position = lively(40)
    one, many = (tc.Machine(6).analyse(position, lines) for lines in (1, 50))
    assert one[0].nodes > 3 * min(line.nodes for line in many) > 0
    assert 10_000 < sum(line.nodes for line in many) < 90_000


def test_a_line_is_still_three_values_and_its_copies_keep_the_rest():
    (line,) = tc.Machine().analyse(open_endings(2, 4)[0], 1)
    moves, points, chance = line
    assert line == (moves, points, chance)
    assert not tc.Variation(moves, points, chance).is_proven
    for other in (copy.copy(line), pickle.loads(pickle.dumps(line))):
        assert (other, other.nodes, other.is_proven) == (line, line.nodes, True)
