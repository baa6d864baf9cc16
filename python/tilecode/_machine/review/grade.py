"""Grades each move by what it loses against the best that the machine finds.

A move is worth what the position after it is worth, and a position what its best move is. So what
is learned later in the game is carried back, and the grades always agree with the graph.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tilecode import _core
from tilecode._checks import instance
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.machine import (
    TOP_LEVEL,
    Machine,
)
from tilecode._machine.outcomes import Variation, best_of_some, worth
from tilecode._machine.review.judge import CancelledError, Judge, SecondBest, all_but, preceded
from tilecode._machine.review.result import FAULTS, Grade, Review, Verdict
from tilecode._machine.search import Cancel

DEFAULT_LEVEL = 6

CHANCE_LOST: tuple[tuple[Grade, float], ...] = (
    ("blunder", 0.30),
    ("mistake", 0.20),
    ("inaccuracy", 0.10),
)
POINTS_LOST = 4.0
"""An inaccuracy even when the chance hardly moves, as in a game that is already decided."""
ODDS_KEPT = 2 / 3
_LEAST_LOST = 0.01
"""A pick that keeps less of the odds, and loses this much of the chance, is an inaccuracy too.
Picks lose a game a little at a time, and the later ones have little chance left to lose."""
_SURPRISE = 0.05
"""If the moves examined fall this far short of what a search promised, it seeks another."""
_MOST_RIVALS = 3
_SETTLING = 4
"""A verdict seldom changes once this many later moves are graded, so it is explained then."""


def default_level(seconds: float | None) -> int:
    """For a review that names none. Only the top level uses all the time that it is given."""
    return DEFAULT_LEVEL if seconds is None else TOP_LEVEL


def review(
    game: Game,
    machine: Machine | None = None,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    on_progress: Callable[[int, int], object] | None = None,
    cancel: Cancel | None = None,
) -> Review:
    """Grade every pick and move of a game, and give a reason for each bad one.

    `seconds` and `nodes` limit each search, as in `Machine.analyse`. Without a `machine`, the level
    is 6, or 8 with `seconds`. `on_progress` is called after each move with how many are graded and
    how many there are. Once `cancel` is set, the review so far is returned.

    >>> game = Game()
    >>> game.play("AF0@4.then")
    >>> found = review(game, Machine(level=2))
    >>> [verdict.move for verdict in found.verdicts], len(found.chances)
    ([Move('AF0@4.then')], 2)
    """
    machine = Machine(default_level(seconds)) if machine is None else machine
    judge = Judge.of(instance("machine", machine, Machine), seconds, nodes, cancel)
    return _reviewed(instance("game", game, Game), judge, on_progress)


def review_with_second_best(
    game: Game, machine: Machine, seconds: float | None, nodes: int | None, cancel: Cancel
) -> tuple[Review, list[SecondBest]]:
    """Once `cancel` is set, the list may be short."""
    judge, others = Judge.of(machine, seconds, nodes, cancel), []
    found = _reviewed(game, judge, None)
    with suppress(CancelledError):
        others = [judge.second_best(verdict) for verdict in found.verdicts]
    return found, others


def _reviewed(game: Game, judge: Judge, on_progress: Callable[[int, int], object] | None) -> Review:
    positions, moves = game.positions, game.moves
    total = len(positions) - 1  # A move that is still executing is left out.
    cases: list[_Case] = []
    verdicts: list[Verdict] = []
    try:
        ahead = judge.search(positions[0]) if total else None
        for position, move in zip(positions[:total], moves, strict=False):
            assert ahead is not None  # The game was not over, as a move was made.
            cases.append(_Case(judge, position, move, ahead))
            verdict, ahead = cases[-1].first_verdict()
            verdicts = _looked_back(cases, [*verdicts, verdict])
            _explain(judge, verdicts, len(verdicts) - _SETTLING)
            if on_progress:
                on_progress(len(verdicts), total)
    except CancelledError:
        pass
    _explain(judge, verdicts, len(verdicts))
    return Review(tuple(verdicts), _chances(verdicts), len(verdicts) == total)


def _looked_back(cases: Sequence[_Case], verdicts: list[Verdict]) -> list[Verdict]:
    """Grade earlier moves again, while the worth of the position after them has changed."""
    for index in reversed(range(len(verdicts) - 1)):
        again = cases[index].verdict(verdicts[index + 1].best)
        before = verdicts[index].best
        is_settled = again.best == before and again.best.is_proven == before.is_proven
        verdicts[index] = again
        if is_settled:
            break
    return verdicts


def _explain(judge: Judge, verdicts: list[Verdict], end: int) -> None:
    for index in range(end):
        if (verdict := verdicts[index]).grade in FAULTS and verdict.reason is None:
            reason = judge.reason(verdict.position, verdict.played, verdict.best)
            verdicts[index] = replace(verdict, reason=reason)


def _chances(verdicts: Sequence[Verdict]) -> tuple[float, ...]:
    movers = [(verdict.player, verdict.best.chance) for verdict in verdicts]
    movers += [(verdict.player, verdict.played.chance) for verdict in verdicts[-1:]]
    return tuple(chance if player is Player.A else 1 - chance for player, chance in movers)


def _grade(position: Position, played: Variation, best: Variation) -> Grade:
    lost = best.chance - played.chance
    for grade, least in CHANCE_LOST:
        if lost >= least:
            return grade
    if position.is_writing and lost >= _LEAST_LOST:
        odds_kept = played.chance * (1 - best.chance) / (best.chance * (1 - played.chance))
        if odds_kept <= ODDS_KEPT:
            return "inaccuracy"
    return "inaccuracy" if best.points - played.points >= POINTS_LOST else "good"


@dataclass
class _Case:
    """One move of the game, and what is known of the other moves that could have been made."""

    judge: Judge
    position: Position
    move: Move
    promise: Variation
    """What the last search found, among the moves that were not examined then."""
    rivals: dict[Move, Variation] = field(default_factory=dict)
    confirmed: set[Move] = field(default_factory=set)
    """The rivals that have had a second look."""
    proven_chance: float | None = field(init=False)
    """The position's, if the search of all its moves proved it."""
    is_forced: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_forced = len(_core.action_list(self.position)) == 1
        self.proven_chance = self.promise.chance if self.promise.is_proven else None

    def first_verdict(self) -> tuple[Verdict, Variation | None]:
        """Also gives the best line from the next position, unless the game is over."""
        after = self.position.play(self.move)
        if after.is_over:
            return self._verdict(self.judge.line_of(self.position, self.move)), None
        ahead = self.judge.search(after)
        played = preceded(self.position, self.move, ahead)
        if _grade(self.position, played, self._best(played)) in FAULTS and (
            deeper := self.judge.deeper
        ):
            ahead = deeper.search(after)
        return self.verdict(ahead), ahead

    def verdict(self, ahead: Variation) -> Verdict:
        """Given the best line from the position after the move."""
        return self._verdict(preceded(self.position, self.move, ahead))

    def _verdict(self, played: Variation) -> Verdict:
        best = self._best(played)
        deeper = self.judge.deeper
        while (
            deeper
            and _grade(self.position, played, best) in FAULTS
            and best.moves[0] not in self.confirmed
        ):
            rival = best.moves[0]
            self.confirmed.add(rival)
            self.rivals[rival] = deeper.line_of(self.position, rival, *played.moves[1:2])
            best = self._best(played)
        if self.is_forced:
            return Verdict(self.position, "forced", played, played)
        # The best line stands for the position, and only a few of its moves were examined here.
        shown = best if best.chance == self.proven_chance else best_of_some(best)
        if best is played:
            return Verdict(self.position, "best", shown, shown)
        return Verdict(self.position, _grade(self.position, played, best), played, shown)

    def _best(self, played: Variation) -> Variation:
        """The played line, unless a rival is better. More rivals are examined as needed."""
        while True:
            best = max(played, *self.rivals.values(), key=worth) if self.rivals else played
            first = self.promise.moves[0]
            if first != self.move and first not in self.rivals:
                self.rivals[first] = self.judge.line_of(self.position, first)
                continue
            is_short = self.promise.chance - best.chance >= _SURPRISE
            is_short |= self.promise.points - best.points >= POINTS_LOST
            if not is_short or len(self.rivals) >= _MOST_RIVALS:
                return best
            if not (others := all_but(self.position, self.move, *self.rivals)):
                return best
            self.promise = self.judge.search(self.position, others)
