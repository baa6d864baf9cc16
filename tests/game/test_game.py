"""Game: history, stepping, undo and endings."""

import copy
import pickle

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import boards
import cases
import tilecode as tc

CASES = cases.load("games")[::10]
TINY = tc.Rules(size=4, stock=3, event=3)


def replayed(start, moves):
    game = tc.Game(start)
    for move in moves:
        game.play(move)
    return game


def case_game(case):
    return replayed(tc.Position.from_text(case["start"]), case["moves"].split())


def everything(game):
    trace = game.trace
    return game.positions, game.moves, list(trace), trace.cursor, game.result, game.is_executing


@pytest.fixture
def executing():
    """A standard game in which A has submitted a move, and the CODE is still to run."""
    moves = CASES[0]["moves"].split()
    game = replayed(tc.Position("standard"), moves[:25])
    game.submit(moves[25])
    return game


def test_a_new_game():
    game = tc.Game(tc.Position("standard"))
    assert game.position == game.start == tc.Position("standard")
    assert (game.moves, list(game.trace), game.result, game.step()) == ([], [], "*", None)
    with pytest.raises(tc.TilecodeError, match="no move to undo"):
        game.undo()


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_stepping_playing_and_undoing_all_follow_position_play(case):
    position = tc.Position.from_text(case["start"])
    stepped, returned, history = tc.Game(position), [], []
    for move in case["moves"].split():
        history.append((position, len(returned)))
        position = position.play(move)
        returned += [stepped.submit(move), *iter(stepped.step, None)]
        assert stepped.position == position
    assert (position.text(), stepped.result) == (case["end"], case["winner"])
    assert list(stepped.trace) == returned
    assert everything(stepped) == everything(case_game(case))
    for move in reversed(case["moves"].split()):
        position, frames = history.pop()
        assert stepped.undo() == tc.Move(move)
        assert (stepped.position, list(stepped.trace)) == (position, returned[:frames])


def test_a_submitted_move_changes_the_position_with_its_last_instruction(executing):
    before = executing.position
    for line in range(1, 9):
        assert (executing.position, executing.is_executing) == (before, True)
        assert executing.step().line == line
    assert (executing.position, executing.is_executing) == (before.play(executing.moves[-1]), False)
    assert executing.step() is None


def test_no_move_is_taken_while_one_is_executing(executing):
    before = everything(executing)
    for call in (executing.play, executing.submit):
        with pytest.raises(tc.IllegalMoveError, match="still executing"):
            call("F0@h8")
    assert everything(executing) == before


@pytest.mark.parametrize(
    ("move", "error"),
    [
        ("AF@3.if", tc.IllegalMoveError),
        ("pass", tc.IllegalMoveError),
        ("nonsense", tc.NotationError),
        (1361, tc.TilecodeError),
        (None, TypeError),
    ],
)
def test_a_refused_move_changes_nothing(move, error):
    game = replayed(tc.Position("standard"), ["AF@3.if", "BH1@3.then"])
    game.trace.back()
    before = everything(game)
    for call in (game.play, game.submit):
        with pytest.raises(error):
            call(move)
        assert everything(game) == before


@pytest.mark.parametrize(("call", "how"), [("resign", "resignation"), ("forfeit", "forfeit")])
@pytest.mark.parametrize("loser", tc.Player)
def test_a_concession_ends_the_game_until_it_is_undone(call, how, loser):
    game = replayed(tc.Position("standard"), ["AF@3.if"])
    before = everything(game)
    getattr(game, call)(loser)
    assert (game.is_over, game.winner, game.termination) == (True, loser.opponent, how)
    assert (game.trace[-1].op, game.trace[-1].player) == ("END", loser.opponent)
    for refused in (lambda: game.play("BH1@3.then"), lambda: game.resign(loser.opponent)):
        with pytest.raises(tc.IllegalMoveError, match="over"):
            refused()
    assert game.undo() is None
    assert everything(game) == before


def test_a_finished_game_cannot_be_conceded():
    game = case_game(CASES[0])
    with pytest.raises(tc.IllegalMoveError, match="over"):
        game.resign(game.winner)
    assert (game.result, game.termination) == (CASES[0]["winner"], None)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_whole_and_independent(executing, duplicate):
    executing.tags["A"] = "Ada"
    executing.step()
    executing.trace.back()
    before = everything(executing)
    twin = duplicate(executing)
    assert (everything(twin), twin.tags) == (before, {"A": "Ada"})
    rest = list(iter(twin.step, None))
    twin.undo()
    twin.tags.clear()
    assert (everything(executing), executing.tags) == (before, {"A": "Ada"})
    assert list(iter(executing.step, None)) == rest


def test_the_lists_that_a_game_gives_are_the_callers_own():
    game = replayed(tc.Position("standard"), ["AF@3.if"])
    game.moves.clear()
    game.positions.clear()
    assert (game.moves, len(game.positions)) == ([tc.Move("AF@3.if")], 2)


class AnyOrderOfCalls(RuleBasedStateMachine):
    """However a game is driven, it is the game that its moves give, less what has yet to run."""

    @initialize(rng=boards.generators, left=st.integers(1, 8))
    def begin(self, rng, left):
        position = tc.Position(TINY)
        while position.ply < 30 - left:
            position = position.play(boards.lively_move(rng, position))
        self.rng, self.game, self.moves = rng, tc.Game(position), []

    def is_move_due(self):
        return not self.game.is_over and not self.game.is_executing

    @precondition(is_move_due)
    @rule(call=st.sampled_from(["play", "submit"]))
    def move(self, call):
        self.moves.append(boards.lively_move(self.rng, self.game.position))
        getattr(self.game, call)(self.moves[-1])

    @precondition(is_move_due)
    @rule(loser=st.sampled_from(tc.Player))
    def resign(self, loser):
        self.game.resign(loser)

    @precondition(lambda self: self.moves or self.game.termination)
    @rule()
    def undo(self):
        expected = None if self.game.termination else self.moves.pop()
        assert self.game.undo() == expected

    @rule(times=st.sampled_from([1, 20]))
    def step(self, times):
        for _ in range(times):
            self.game.step()

    @rule(call=st.sampled_from(["back", "forward", "to_live"]))
    def move_the_cursor(self, call):
        getattr(self.game.trace, call)()

    @invariant()
    def matches_a_fresh_replay(self):
        # On a copy, because looking at a trace builds its frames, and that could hide a fault.
        game, fresh = copy.copy(self.game), replayed(self.game.start, self.moves)
        if game.termination:
            fresh.resign(game.winner.opponent)
        assert game.trace.cursor is None or game.trace.cursor in game.trace
        assert list(game.trace) + list(iter(game.step, None)) == list(fresh.trace)
        assert (game.positions, game.moves) == (fresh.positions, fresh.moves)


TestAnyOrderOfCalls = AnyOrderOfCalls.TestCase
TestAnyOrderOfCalls.settings = settings(
    max_examples=settings().max_examples // 2, stateful_step_count=25
)


@pytest.mark.parametrize("rules", ["quick", "size=6 stock=6 event=5 komi=1"])
def test_rules_may_be_given_as_text(rules):
    made = [tc.Position(rules), tc.Batch(1, rules), tc.Symmetry(1, rules)]
    assert {each.rules for each in made} == {tc.Rules.named("quick")}
    with pytest.raises(tc.NotationError, match="no preset is named 'slow'"):
        tc.Position("slow")
