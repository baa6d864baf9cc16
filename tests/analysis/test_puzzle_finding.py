"""What counts as a puzzle, and what is said of it."""

from collections import Counter
from functools import cache, reduce

import pytest

import tilecode as tc
from machine_games import ending, result, worths
from tilecode._analysis.puzzles.find import puzzles_in
from tilecode._analysis.puzzles.ideas import Examiner, target
from tilecode._analysis.puzzles.puzzle import identity
from tilecode._analysis.puzzles.themes import THEMES, themes_of

IDLE = "AX,BX,BX0"
FULL = "3,3,3,3,3/3,3,3,3,3"


def position_with(board, *lines, ply=59, tiles="0,0,0,0,1/0,0,0,0,0", points="0/3", event=5):
    code = "/".join([*lines, *[IDLE] * (8 - len(lines))])
    return tc.Position.from_text(
        f"size=4 stock=6 event={event} patch=2 komi=0 ply={ply} board={board} code={code} "
        f"tiles={tiles} points={points} subs=0/0"
    )


def game_of(position, moves=""):
    game = tc.Game(position)
    for move in moves.split():
        game.play(move)
    return game


def puzzles_of(position, moves=""):
    return list(puzzles_in(game_of(position, moves), Examiner(tc.Machine())))


def sign(points):
    return (points > 0) - (points < 0)


def assert_equals_brute_force(puzzle):
    truth = {move: sign(worth) for move, worth in worths(puzzle.position).items()}
    best = max(truth.values())
    assert best >= 0
    assert set(puzzle.accepted) == {move for move in truth if truth[move] == best}
    end = reduce(tc.Position.play, puzzle.solution, puzzle.position)
    assert end.is_over
    assert sign(result(end)) == (best if puzzle.position.mover is tc.Player.A else -best)


# Only c1 joins the two AGENTS into one of five.
GAP = "..../..../..AF0./AF0AF0.AF0"


def test_every_face_that_does_the_same_is_accepted_but_two_squares_are_two_ideas():
    settings = {"tiles": "0,0,0,1,0/0,0,0,0,0", "event": 3, "points": "0/2"}
    assert not puzzles_of(position_with("..../..../..../AF0AF0..", **settings))
    (puzzle,) = puzzles_of(position_with("..../..../BQ0BQ1../AF0AF0..", **settings))
    assert list(map(str, puzzle.accepted)) == ["L2@c1", "L3@c1"]
    assert (puzzle.themes, puzzle.is_proven) == (("agent", "ending"), True)
    assert_equals_brute_force(puzzle)


@pytest.mark.parametrize("points", ["9/3", "0/9"], ids=["won anyway", "lost anyway"])
def test_a_gain_that_changes_no_result_is_no_puzzle(points):
    assert puzzles_of(position_with(GAP))
    assert not puzzles_of(position_with(GAP, points=points))


@pytest.mark.parametrize(
    ("chances", "deeper", "accepted"),
    [
        ({"F0@c1": 0.9}, {}, "F0@c1"),
        ({"F0@c1": 0.9, "L3@c1": 0.8}, {}, "L3@c1 F0@c1"),
        ({"F0@c1": 0.5}, {}, "F0@c1"),
        ({"F0@c1": 0.9, "L3@c1": 0.65}, {}, None),
        ({"F0@c1": 0.9, "Q0@a4": 0.52}, {}, None),
        ({"F0@c1": 0.6, "Q0@a4": 0.3}, {}, None),
        ({"F0@c1": 0.42}, {}, None),
        ({"F0@c1": 0.9}, {"Q0@a4": 0.9}, None),
        ({"F0@c1": 0.9}, {"F0@c1": 0.1}, None),
        ({str(tc.Move(action)): 0.9 for action in range(30, 45)}, {}, None),
    ],
)
def test_an_estimate_needs_a_wide_margin_in_the_deepest_search(chances, deeper, accepted):
    class Opinions:
        def analyse(self, position, lines, *, nodes, moves, cancel):
            known = chances | (deeper if nodes >= 400_000 else {})
            moves = moves or position.legal_moves()
            found = [tc.Variation((move,), 0, known.get(str(move), 0.05)) for move in moves]
            return sorted(found, key=lambda line: -line.chance)[:lines]

    idea = Examiner(Opinions()).idea_in(position_with(GAP, ply=31, tiles=FULL))
    assert (
        idea and " ".join(map(str, sorted(line.moves[0] for line in idea.accepted)))
    ) == accepted
    assert not (idea and idea.is_proven)


@cache
def small_endings(left, wanted):
    """Each with its puzzle or None, until `wanted` have one."""
    found = []
    while sum(puzzle is not None for _, puzzle in found) < wanted:
        seed = 20 * len(found)
        rules = tc.Rules(size=4, stock=4, event=3 + seed // 20 % 3, patch=1, komi=0)
        position = ending(left, seed, rules, {1: 400, 2: 100, 3: 40, 4: 16}[left])
        found.append((position, next(iter(puzzles_of(position)), None)))
    return found


@pytest.mark.parametrize(("left", "wanted"), [(1, 6), (2, 6), (3, 3), (4, 1)])
def test_proven_puzzles_equal_brute_force(left, wanted):
    for _, puzzle in small_endings(left, wanted):
        if puzzle:
            assert puzzle.is_proven
            assert_equals_brute_force(puzzle)


@pytest.mark.parametrize("left", [1, 2])
def test_in_the_last_turn_no_puzzle_is_missed_and_none_has_many_answers(left):
    crowded = 0
    for position, puzzle in small_endings(left, 6):
        truth = {move: sign(worth) for move, worth in worths(position).items()}
        best = [move for move in truth if truth[move] == max(*truth.values(), 0)]
        is_few = len(best) <= min(12, len(truth) / 5)
        assert bool(puzzle) == (len(set(map(target, best))) == 1 and is_few)
        crowded += not is_few
    assert crowded


def test_difficulty_is_the_lowest_level_that_finds_it_with_three_seeds():
    for _, puzzle in small_endings(2, 6):
        for level in range(puzzle.difficulty + 1) if puzzle else ():
            moves = {tc.Machine(level, seed).choose(puzzle.position) for seed in range(3)}
            assert (moves <= set(puzzle.accepted)) == (level == puzzle.difficulty)


COLUMN = "...AF0/...AF0/...AF0/.BH0BL2AF0"
CASES = {
    "agent": (GAP, [], 31, "F0@c1 Q0@a4 Q0@c4", "Q0@a3 Q0@a4 Q0@c4", 1),
    "ring": (".AQ0../AF0AL3AH3./.AH0../..BL1.", [], 31, "Q0@c2", "Q0@d4", 1),
    "hack": ("..../AH2AH2../AH0AH0.BF0/....", [], 30, "H0@c2 Q0@d4", "Q0@d1 Q0@d4", 1),
    "sub": (
        "..../..../BF0AQ0../....",
        ["BF,AQ,AQ0"],
        31,
        "Q2@c2 X0@a4 H0@d4",
        "H0@d1 X0@a4 H0@d4",
        3,
    ),
    "agent chain": (COLUMN, ["AQ,BH,AX0", "AX,BL,AF0"], 31, "Q0@a1", "Q0@a4", 1),
    "agent patch": (COLUMN, ["AQ,BL,AF0"], 31, "AF@1.if", "Q0@a4", 1),
    "defence": (GAP, [], 30, "Q0@c1 Q0@a4", "Q0@a4 F0@c1", 1),
    "": (COLUMN, ["AF,BL,AF0"], 31, "Q0@a1", "Q0@a4", 1),
}


@pytest.mark.parametrize("themes", CASES)
def test_themes_are_what_the_solution_does_and_the_other_move_does_not(themes):
    board, lines, ply, solution, rival, shown = CASES[themes]
    start = position_with(board, *lines, ply=ply, tiles=FULL)
    found = themes_of(game_of(start, solution), game_of(start, rival))
    assert found == (set(themes.split()), shown)


def test_the_shipped_puzzles_are_varied_and_none_repeats():
    shipped = list(tc.read_puzzles())
    assert len({identity(puzzle.position) for puzzle in shipped}) == len(shipped) >= 280
    themes = Counter(theme for puzzle in shipped for theme in puzzle.themes)
    assert set(themes) == set(THEMES)
    assert min(themes.values()) >= 5
    assert len({puzzle.difficulty for puzzle in shipped}) >= 5


def test_the_shipped_puzzles_of_the_last_move_equal_brute_force():
    last = [one for one in tc.read_puzzles() if one.position.ply == one.position.rules.plies - 1]
    assert last
    for puzzle in last:
        assert_equals_brute_force(puzzle)
