"""Positions: the states in which a pick or move is due, or the game is over."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tilecode import _core
from tilecode._checks import whole_number
from tilecode._game.move import MOVES, Move, MoveLike
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.rules import RulesLike, to_rules
from tilecode._game.snapshot import Snapshot

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Position(Snapshot):
    """An immutable, hashable position. `Position()` is the start under `fair`.

    >>> position = Position("quick").play("AL2@3.then")
    >>> position.mover, position.ply, str(position.code[2])
    (<Player.B: 1>, 1, '-,-,AL2')
    >>> position.why_illegal("BF0@3.then")
    "LINE 3's THEN is already filled, and a pick needs an empty slot"
    """

    __slots__ = ()

    def __new__(cls, rules: RulesLike | None = None) -> Position:
        r = to_rules(rules)
        return _core.start(cls, (r.size, r.stock, r.event, r.patch, r.komi))

    @classmethod
    def from_text(cls, text: str) -> Position:
        """The inverse of `text`. Raises NotationError if it cannot be read or played from."""
        return _core.read_position(cls, text)

    @property
    def mover(self) -> Player | None:
        """Whose pick or move is due; None when the game is over."""
        mover = _core.mover(self)
        return None if mover is None else PLAYERS[mover]

    if TYPE_CHECKING:  # These three are native: see `add_loop_members` below.

        @property
        def is_over(self) -> bool: ...
        def legal_actions(self) -> NDArray[np.int32]: ...
        def play(self, move: MoveLike) -> Position: ...

    @property
    def winner(self) -> Player | None:
        """Who has more points, or else more tiles; None for a draw or an unfinished game."""
        winner = _core.winner(self)
        return None if winner is None else PLAYERS[winner]

    @property
    def status(self) -> str:
        """How far the game has come, and whose move it is or who has won."""
        if self.is_over:
            return "Game over: a draw" if self.winner is None else f"Game over: {self.winner} wins"
        return f"{super().status}: {self.mover} to {'pick' if self.is_writing else 'move'}"

    def legal_moves(self) -> list[Move]:
        """The legal moves, by ascending action."""
        return [MOVES[action] for action in _core.action_list(self)]

    def is_legal(self, move: MoveLike) -> bool:
        return not _core.why_illegal(self, move)

    def why_illegal(self, move: MoveLike) -> str | None:
        """The rule that forbids the move, in a player's words; None if it is legal."""
        return _core.why_illegal(self, move) or None

    def transformed(self, symmetry: int) -> Position:
        """The same position under one of the BOARD's eight symmetries.

        0 to 3 are that many clockwise quarter turns. 4 to 7 swap left and right first, and then
        turn 0 to 3 times. Each THEN of the CODE turns with the BOARD.
        """
        return _core.transformed(self, whole_number("symmetry", symmetry, 0, 7))

    def __reduce__(self) -> tuple[Callable[..., Snapshot], tuple[Any, ...]]:
        return type(self).from_text, (self.text(),)

    def __repr__(self) -> str:
        return f"Position.from_text({self.text()!r})"


_core.add_loop_members(Position)
