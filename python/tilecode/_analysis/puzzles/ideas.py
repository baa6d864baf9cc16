"""Whether a position has just one idea that wins or saves the game, and which moves carry it out.

An idea is a square to PLACE on, or a LINE to PATCH. Searches of growing size compare it with all
the other moves. Most positions fail the first and smallest, and only the last one's word counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.machine import Machine
from tilecode._machine.one_step import ONE_STEP_NODES
from tilecode._machine.outcomes import Variation
from tilecode._machine.search import SOLVING_NODES, Cancel

T = TypeVar("T")

MARGIN = 0.35
"""Every move that is not accepted has a winning chance at least this far below the best."""
AS_GOOD = 0.15
"""Every accepted move is this near to the best. A move between the two spoils the puzzle."""
SAVED = 0.45
"""The least chance that counts as saving the game."""
UNWON = 0.5
"""The most chance that another move may keep. With more, the game is won anyway."""
MOST_ACCEPTED = 12
MOST_SHARE = 0.2
"""Of the legal moves."""


class _Look(NamedTuple):
    nodes: int
    rival_nodes: int
    slack: float
    """By how much chance it may miss each bound, and still lead to the next look."""


_GLIMPSE = _Look(ONE_STEP_NODES, ONE_STEP_NODES, 0.38)
"""It only passes over games that are won or lost already."""
_FIRST_LOOK = _Look(20_000, 5_000, 0.2)
_SECOND_NODES, _SECOND_SLACK = 50_000, 0.05
_LAST_NODES = 400_000


class Idea(NamedTuple):
    accepted: list[Variation]
    """Best first."""
    rival: Variation
    """The best move of any other idea."""
    is_proven: bool


class StoppedError(Exception):
    """A search was cut short, so nothing may be concluded from it."""


def target(move: Move) -> str | int | None:
    return move.square or move.line


@dataclass(frozen=True)
class Examiner:
    machine: Machine
    cancel: Cancel | None = None

    def idea_in(self, position: Position) -> Idea | None:
        if position.is_writing or position.is_over:
            return None
        # Near the end, the searches are exact once they have this many nodes.
        solving = SOLVING_NODES.get(position.rules.plies - position.ply)
        if solving is None and not self._standing_out(position, _GLIMPSE):
            return None
        if not (move := self._standing_out(position, _FIRST_LOOK)):
            return None
        if not self._weighed(position, move, _SECOND_NODES, _SECOND_SLACK):
            return None
        return self._weighed(position, move, max(_LAST_NODES, solving or 0), 0)

    def choice_of(self, machine: Machine, position: Position) -> Move:
        return self._unless_stopped(machine.choose(position, cancel=self.cancel))

    def _standing_out(self, position: Position, look: _Look) -> Move | None:
        """The best move, if no other idea seems to come near it."""
        (best,) = self._search(position, look.nodes)
        if best.chance < SAVED - look.slack or not (others := _split(position, best.moves[0])[1]):
            return None
        (rival,) = self._search(position, look.rival_nodes, others)
        return best.moves[0] if _is_far_below(rival, best, look.slack) else None

    def _weighed(self, position: Position, move: Move, nodes: int, slack: float) -> Idea | None:
        """The move's idea, if each of its moves is as good as the best or else far below it."""
        alike, others = _split(position, move)
        most = min(MOST_ACCEPTED, int(MOST_SHARE * (len(alike) + len(others))))
        best, *_ = lines = self._search(position, nodes, alike, most + 1)
        accepted = [line for line in lines if line.chance >= best.chance - AS_GOOD]
        if len(accepted) > most or best.chance < SAVED - slack:
            return None
        if not all(_is_far_below(line, best, slack) for line in lines[len(accepted) :]):
            return None
        (rival,) = self._search(position, nodes, others)
        if not _is_far_below(rival, best, slack):
            return None
        is_solved = position.rules.plies - position.ply in SOLVING_NODES
        return Idea(accepted, rival, is_solved and all(line.is_proven for line in (rival, *lines)))

    def _search(
        self, position: Position, nodes: int, moves: Sequence[Move] | None = None, lines: int = 1
    ) -> list[Variation]:
        found = self.machine.analyse(position, lines, nodes=nodes, cancel=self.cancel, moves=moves)
        return self._unless_stopped(found)

    def _unless_stopped(self, answer: T) -> T:
        if self.cancel is not None and self.cancel.is_set():
            raise StoppedError
        return answer


def _split(position: Position, move: Move) -> tuple[list[Move], list[Move]]:
    """The legal moves with this one's idea, and the others."""
    legal, aim = position.legal_moves(), target(move)
    return [one for one in legal if target(one) == aim], [
        one for one in legal if target(one) != aim
    ]


def _is_far_below(other: Variation, best: Variation, slack: float) -> bool:
    return other.chance <= min(UNWON, best.chance - MARGIN) + slack
