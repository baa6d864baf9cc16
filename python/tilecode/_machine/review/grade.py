"""Grades each move by what it loses against the best that the machine finds.

A move is worth what the position after it is worth, and a position what its best move is. So what
is learned later in the game is carried back, and the grades always agree with the graph.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from tilecode import _core
from tilecode._checks import instance
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.evaluator import Evaluator, Remembering
from tilecode._machine.machine import (
    MAX_NODES,
    MAX_SECONDS,
    TOP_LEVEL,
    Machine,
    best_line,
    varied,
    weights_of,
)
from tilecode._machine.outcomes import Variation, best_of_some, outcome_of, variation, worth
from tilecode._machine.review.reason import Reason, concrete_reason, pick_reason, quiet_reason
from tilecode._machine.review.result import FAULTS, Grade, Review, Verdict
from tilecode._machine.review.uses import quick_games
from tilecode._machine.search import Cancel

DEFAULT_LEVEL = 6
_DEEPER = 4
"""A fault must survive a second look with this many times the budget, or one more level."""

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
_LONGEST_LINE = 12
_FINISHING_LEVEL = 3
"""It makes the picks that a bad pick's line does not reach."""
_SETTLING = 4
"""A verdict seldom changes once this many later moves are graded, so it is explained then."""

SecondBest = tuple[Move, float] | None
"""The best move but a verdict's best, and its chance. None if the move was forced."""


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
    judge = _Judge.of(instance("machine", machine, Machine), seconds, nodes, cancel)
    return _reviewed(instance("game", game, Game), judge, on_progress)


def review_with_second_best(
    game: Game, machine: Machine, seconds: float | None, nodes: int | None, cancel: Cancel
) -> tuple[Review, list[SecondBest]]:
    """Once `cancel` is set, the list may be short."""
    judge, others = _Judge.of(machine, seconds, nodes, cancel), []
    found = _reviewed(game, judge, None)
    with suppress(_CancelledError):
        others = [judge.second_best(verdict) for verdict in found.verdicts]
    return found, others


def _reviewed(
    game: Game, judge: _Judge, on_progress: Callable[[int, int], object] | None
) -> Review:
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
    except _CancelledError:
        pass
    _explain(judge, verdicts, len(verdicts))
    return Review(tuple(verdicts), _chances(verdicts), len(verdicts) == total)


def _all_but(position: Position, *moves: Move) -> set[int]:
    return set(_core.action_list(position)).difference(move.action for move in moves)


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


def _explain(judge: _Judge, verdicts: list[Verdict], end: int) -> None:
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


def _preceded(position: Position, move: Move, line: Variation) -> Variation:
    """The best line from the position after the move, as one that begins with the move."""
    outcome = outcome_of(line)
    if position.play(move).mover is not position.mover:
        outcome = outcome.for_opponent()
    return variation((move, *line.moves)[:_LONGEST_LINE], outcome, line.nodes)


class _CancelledError(Exception):
    pass


@dataclass(frozen=True)
class _Judge:
    machine: Machine
    seconds: float | None
    nodes: int | None
    cancel: Cancel | None
    evaluator: Evaluator
    favourites: dict[Position, list[Move]] = field(default_factory=dict)
    """The first two moves of each search of a whole position, if it ranked that many."""

    @classmethod
    def of(
        cls, machine: Machine, seconds: float | None, nodes: int | None, cancel: Cancel | None
    ) -> _Judge:
        evaluator = Remembering(weights_of(machine).networks, machine.threads)
        return cls(machine, seconds, nodes, cancel, evaluator)

    @cached_property
    def deeper(self) -> _Judge | None:
        if not (self.seconds or self.nodes or self.machine.level < TOP_LEVEL):
            return None
        return replace(
            self,
            machine=varied(self.machine, level=min(self.machine.level + 1, TOP_LEVEL)),
            seconds=self.seconds and min(_DEEPER * self.seconds, MAX_SECONDS),
            nodes=self.nodes and min(_DEEPER * self.nodes, MAX_NODES),
        )

    def search(self, position: Position, among: set[int] | None = None) -> Variation:
        line = self._best_line(position, among)
        if self.cancel is not None and self.cancel.is_set():
            raise _CancelledError  # A search that was cut short must not grade anything.
        return line

    def _best_line(self, position: Position, among: set[int] | None = None) -> Variation:
        machine, seconds, nodes = self.machine, self.seconds, self.nodes
        if position.rules.plies - position.ply <= 2:  # The last turn is quick to solve.
            machine, seconds, nodes = varied(machine, level=TOP_LEVEL), None, None
        line, favourites = best_line(
            machine, self.evaluator, position, seconds, nodes, self.cancel, among
        )
        if among is None:
            self.favourites[position] = favourites
        return line

    def second_best(self, verdict: Verdict) -> SecondBest:
        """The review has had the last word on which is best, so the chance is no more than that."""
        position, best = verdict.position, verdict.best.moves[0]
        lines = [] if verdict.move == best else [verdict.played]
        rival = next((move for move in self.favourites[position] if move != best), None)
        if rival is None and (others := _all_but(position, verdict.move, best)):
            rival = self.search(position, others).moves[0]
        if rival is not None and rival != verdict.move:
            lines.append(self.line_of(position, rival))
        second = max(lines, key=lambda line: (line.chance, line.points), default=None)
        most = verdict.played.chance + verdict.chance_lost
        return second and (second.moves[0], min(second.chance, most))

    def line_of(self, position: Position, move: Move, reply: Move | None = None) -> Variation:
        """A move's line, by a whole search of the position after it, and one of a likely reply.

        The search that made the move stand out will not do, as it took the highest of a thousand
        noisy values.
        """
        after = position.play(move)
        if after.is_over:
            return self.search(position, {move.action})
        line = self.search(after)
        if (
            not line.is_proven
            and reply is not None
            and reply != line.moves[0]
            and after.is_legal(reply)
        ):
            line = max(line, best_of_some(self.search(after, {reply.action})), key=worth)
        return _preceded(position, move, line)

    def reason(self, position: Position, played: Variation, best: Variation) -> Reason:
        if position.is_writing:
            return self._pick_reason(position, played, best)
        lines = played.moves, best.moves
        # Both lines run the CODE equally often, and go on a little if they show too small a cause.
        end = position.ply + max(map(len, lines))
        end += end % 2
        enough = (best.points - played.points) / 3
        for ply, least in ((end, enough), (end + 2, enough), (end + 4, 0)):
            lines = self._play_on(position, lines[0], ply), self._play_on(position, lines[1], ply)
            if reason := concrete_reason(position, *lines, least):
                return reason
        return quiet_reason(position, played.moves, best.moves)

    def _pick_reason(self, position: Position, played: Variation, best: Variation) -> Reason:
        quick = _Judge(
            varied(self.machine, level=_FINISHING_LEVEL), None, None, None, self.evaluator
        )
        picks = quick._play_on(position, played.moves[: _core.PICKS - position.ply], _core.PICKS)
        games = quick_games(self.machine, reduce(Position.play, picks, position))
        return pick_reason(position, picks, best.moves[0], games)

    def _play_on(self, position: Position, line: tuple[Move, ...], ply: int) -> tuple[Move, ...]:
        """The line, with the machine's moves added up to this ply."""
        for move in line:
            position = position.play(move)
        while position.ply < ply and not position.is_over:
            line += self._best_line(position).moves[:1]
            position = position.play(line[-1])
        return line


@dataclass
class _Case:
    """One move of the game, and what is known of the other moves that could have been made."""

    judge: _Judge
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
        played = _preceded(self.position, self.move, ahead)
        if _grade(self.position, played, self._best(played)) in FAULTS and (
            deeper := self.judge.deeper
        ):
            ahead = deeper.search(after)
        return self.verdict(ahead), ahead

    def verdict(self, ahead: Variation) -> Verdict:
        """Given the best line from the position after the move."""
        return self._verdict(_preceded(self.position, self.move, ahead))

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
            if not (others := _all_but(self.position, self.move, *self.rivals)):
                return best
            self.promise = self.judge.search(self.position, others)
