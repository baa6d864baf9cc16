"""What a worker is doing, kept in shared memory so that a move costs no message.

From it the parent learns whom to blame for a hang or a crash, and finishes the game's record.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from tilecode._runs.runner import ACTIVITY
from tilecode._runs.worker import exit_if_forked

MAX_PLIES = 256
"""No game has as many."""


class Phase(IntEnum):
    OURS = 0
    """No player's code is running."""
    LOADING = 1
    """The players are being tried out, before any game."""
    CLOSING = 2
    """A player's `close()`."""
    ONE_GAME = 3
    """A player's code, for one game."""
    ALL_GAMES = 4
    """A player's code, for all the games in step that have the same player in that seat."""


class Activity(NamedTuple):
    """The start of a worker's log, in order."""

    changes: int
    phase: int
    number: int
    """A game's; or while closing, the player's place among the run's players."""
    seat: int
    moves: int
    """How many moves' time the player may take."""
    games: int
    """How many are in step."""
    plies: int
    """How many moves each of them has had since its opening."""


_CHANGES, _PHASE, _NUMBER, _SEAT, _MOVES, _GAMES, _PLIES = range(len(Activity._fields))


class Log:
    """The Activity, and then a row of actions for each game of a batch."""

    def __init__(self, numbers: memoryview) -> None:
        self._numbers, self._rows = numbers, (len(numbers) - ACTIVITY) // MAX_PLIES

    @staticmethod
    def size(batch_size: int) -> int:
        return ACTIVITY + batch_size * MAX_PLIES

    def calling(self, phase: Phase, number: int = 0, seat: int = 0, moves: int = 1) -> None:
        """This code runs next."""
        exit_if_forked()
        log = self._numbers
        log[_PHASE], log[_NUMBER], log[_SEAT], log[_MOVES] = phase, number, seat, moves
        log[_CHANGES] += 1

    def begin(self, games: int) -> None:
        self._numbers[_GAMES], self._numbers[_PLIES] = games, 0

    def moved(self, plies: int, latest: dict[int, int]) -> None:
        """The games have had so many moves. `latest` has their last actions, by their numbers."""
        exit_if_forked()
        log = self._numbers
        log[_PHASE] = Phase.OURS
        for number, action in latest.items():
            log[self._row(number) + plies - 1] = action
        log[_PLIES] = plies

    def actions(self, number: int, plies: int) -> list[int]:
        return self._numbers[self._row(number) : self._row(number) + plies].tolist()

    def _row(self, number: int) -> int:
        return ACTIVITY + number % self._rows * MAX_PLIES
