"""The native call that the searches are built on, and their count of nodes."""

from __future__ import annotations

from collections.abc import Collection

from tilecode import _core
from tilecode._isa import chosen_isa
from tilecode._machine.evaluator import ALL_LINES, ALL_SQUARES

Scored = tuple[list[int], list[int]]
"""Actions, best first, and the mover's value after each."""


class Expander:
    """Plays and evaluates moves. A node is one position that has been played and evaluated."""

    def __init__(self, weights: bytes, salt: int) -> None:
        self.nodes = 0
        self._weights = weights
        self._salt = salt
        self._isa = chosen_isa()

    def best(
        self, state: _core.State, width: int, squares: int = ALL_SQUARES, lines: int = ALL_LINES
    ) -> Scored:
        """Up to `width` good moves that differ from each other, to these squares and LINES."""
        actions, values, nodes = _core.expand(
            self._weights, self._isa, state, width, self._salt, squares, lines
        )
        self.nodes += nodes
        return actions, values

    def every(self, state: _core.State, among: Collection[int] | None = None) -> Scored:
        """All the legal moves, or those among the given actions."""
        pairs = zip(*self.best(state, 0), strict=True)
        ranked = sorted((-value, action) for action, value in pairs if not among or action in among)
        return [action for _, action in ranked], [-value for value, _ in ranked]

    def value(self, state: _core.State) -> int:
        """For A."""
        self.nodes += 1
        return _core.evaluate(self._weights, self._isa, state)
