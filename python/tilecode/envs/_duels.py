"""The games of a vector environment, each between the user and the same opponent."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilecode._batch.batch import STRIDE, Batch, seeded_actions
from tilecode._core import PICKS, TilecodeError
from tilecode._game.pieces import Player
from tilecode._players.openings import RANDOM, Openings

_Slots = NDArray[np.intp]  # In ascending order.


@dataclass
class Duels:
    """A call works on a copy of the environment's state, so one that raises has changed no game."""

    batch: Batch
    seats: NDArray[np.int8]
    """The user's."""
    streams: NDArray[np.uint64]
    """Each slot has a generator of its own, SplitMix64. These are their states."""
    opponent: Callable[[Batch, NDArray[np.uint64]], Any]
    """Takes the games in which it is to move, and a seed for each."""
    openings: Openings

    def __post_init__(self) -> None:
        self.batch = self.batch.take(np.arange(len(self.batch)))
        self.seats, self.streams = self.seats.copy(), self.streams.copy()
        self.results = np.zeros(len(self.batch))
        """1 or -1 where the user has won or lost a game on this copy."""

    def start(self, slots: _Slots, seat: Player | None) -> None:
        """Start new games, up to the user's first move. None draws a seat for each."""
        if len(slots):
            self.batch.reset(slots)
            drawn = self._draw(slots) % 2
            self.seats[slots] = drawn if seat is None else seat
            self._open(slots)
            self.reply(slots)

    def play(self, slots: _Slots, actions: NDArray[np.int64]) -> None:
        """Play the user's actions."""
        if len(slots):
            self._step(slots, self._games_in(slots), actions)

    def reply(self, slots: _Slots) -> None:
        """Play the opponent's moves, until the user's is due or the game is over."""
        while len(slots := slots[self.batch.movers()[slots] == 1 - self.seats[slots]]):
            due = self._games_in(slots)
            actions = self.opponent(due, self._draw(slots))
            try:
                self._step(slots, due, actions)
            except (TilecodeError, TypeError) as error:
                raise TilecodeError(f"the opponent gave a bad move: {error}") from error

    def leads(self) -> NDArray[np.int64]:
        """The user's points less the opponent's."""
        a_points, b_points = self.batch.points().T.astype(np.int64)
        leads: NDArray[np.int64] = (a_points - b_points) * (1 - 2 * self.seats)
        return leads

    def observations(self, is_over: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """From the user's side."""
        observations = self.batch.observations()
        # The user is the mover wherever there is one, and a finished game is seen from B's side.
        if (over_as_a := is_over & (self.seats == Player.A)).any():
            observations[over_as_a] = self.batch.take(over_as_a).observations(player=Player.A)
        return observations

    def _open(self, slots: _Slots) -> None:
        if self.openings == RANDOM:  # All at once, which is far quicker than dealing each.
            for _ in range(PICKS):
                games = self._games_in(slots)
                self._step(slots, games, seeded_actions(games, self._draw(slots)))
        elif self.openings.count:
            for slot, number in zip(slots.tolist(), self._draw(slots).tolist(), strict=True):
                self.batch[slot] = self.openings.deal(self.batch.rules, 0, number).position

    def _games_in(self, slots: _Slots) -> Batch:
        return self.batch if len(slots) == len(self.batch) else self.batch.take(slots)

    def _step(self, slots: _Slots, games: Batch, actions: Any) -> None:
        rewards = games.step(actions).rewards
        self.results[slots] += rewards[np.arange(len(slots)), self.seats[slots]]
        if games is not self.batch:
            self.batch.put(slots, games)

    def _draw(self, slots: _Slots) -> NDArray[np.uint64]:
        self.streams[slots] = bits = self.streams[slots] + np.uint64(STRIDE)
        bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
        return np.asarray(bits ^ (bits >> 31), np.uint64)
