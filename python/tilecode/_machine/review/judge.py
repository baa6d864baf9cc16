"""The searches that a review makes: for a move's line, for the second best, and for a reason."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from tilecode import _core
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.evaluator import Evaluator, Remembering
from tilecode._machine.machine import (
    MAX_NODES,
    MAX_SECONDS,
    TOP_LEVEL,
    Machine,
    best_line,
    evaluator_for,
    varied,
)
from tilecode._machine.outcomes import Variation, best_of_some, outcome_of, variation, worth
from tilecode._machine.review.reason import Reason, concrete_reason, pick_reason, quiet_reason
from tilecode._machine.review.result import Verdict
from tilecode._machine.review.uses import quick_games
from tilecode._machine.search import Cancel

_DEEPER = 4
"""A fault must survive a second look with this many times the budget, or one more level."""
_LONGEST_LINE = 12
_FINISHING_LEVEL = 3
"""It makes the picks that a bad pick's line does not reach."""

SecondBest = tuple[Move, float] | None
"""The best move but a verdict's best, and its chance. None if the move was forced."""


def all_but(position: Position, *moves: Move) -> set[int]:
    return set(_core.action_list(position)).difference(move.action for move in moves)


def preceded(position: Position, move: Move, line: Variation) -> Variation:
    """The best line from the position after the move, as one that begins with the move."""
    outcome = outcome_of(line)
    if position.play(move).mover is not position.mover:
        outcome = outcome.for_opponent()
    return variation((move, *line.moves)[:_LONGEST_LINE], outcome, line.nodes)


class CancelledError(Exception):
    pass


@dataclass(frozen=True)
class Judge:
    machine: Machine
    seconds: float | None
    nodes: int | None
    cancel: Cancel | None
    evaluator: Evaluator
    favourites: dict[Position, list[Move]] = field(default_factory=dict)
    """The first two moves of each search of a whole position, if it ranked that many."""
    _lines: dict[Position, Variation] = field(default_factory=dict, init=False)
    """What those searches found. A deeper judge has its own."""

    @classmethod
    def of(
        cls, machine: Machine, seconds: float | None, nodes: int | None, cancel: Cancel | None
    ) -> Judge:
        return cls(machine, seconds, nodes, cancel, evaluator_for(machine, Remembering))

    @cached_property
    def deeper(self) -> Judge | None:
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
            raise CancelledError  # A search that was cut short must not grade anything.
        return line

    def _best_line(self, position: Position, among: set[int] | None = None) -> Variation:
        if among is None and position in self._lines:
            return self._lines[position]
        machine, seconds, nodes = self.machine, self.seconds, self.nodes
        if position.rules.plies - position.ply <= 2:  # The last turn is quick to solve.
            machine, seconds, nodes = varied(machine, level=TOP_LEVEL), None, None
        line, favourites = best_line(
            machine, self.evaluator, position, seconds, nodes, self.cancel, among
        )
        if among is None:
            self._lines[position], self.favourites[position] = line, favourites
        return line

    def second_best(self, verdict: Verdict) -> SecondBest:
        """The review has had the last word on which is best, so the chance is no more than that."""
        position, best = verdict.position, verdict.best.moves[0]
        lines = [] if verdict.move == best else [verdict.played]
        rival = next((move for move in self.favourites[position] if move != best), None)
        if rival is None and (others := all_but(position, verdict.move, best)):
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
        return preceded(position, move, line)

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
        quick = Judge(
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
