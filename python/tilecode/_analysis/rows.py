"""The work of one job: some games in, and a row for each of their moves out."""

from __future__ import annotations

import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

from tilecode._game.game import Game
from tilecode._game.position import Position
from tilecode._machine.machine import Machine
from tilecode._machine.review import Review, Verdict
from tilecode._machine.review.grade import review_with_second_best
from tilecode._machine.review.judge import SecondBest
from tilecode._machine.search import Cancel
from tilecode._runs.runner import Stop, Work

COLUMNS = {
    "game": "int64",
    "place": "int64",
    "ply": "int16",
    "turn": "int16",
    "player": "string",
    "name": "string",
    "kind": "string",
    "move": "string",
    "grade": "string",
    "chance": "float32",
    "points": "float32",
    "best_move": "string",
    "chance_lost": "float32",
    "points_lost": "float32",
    "reason": "string",
    "a_chance": "float32",
    "result": "string",
    "position": "string",
    "second_move": "string",
    "second_chance": "float32",
}
"""Each with its Arrow type. docs/formats.md says what they hold."""


class Stored(NamedTuple):
    """As much of a game as its rows depend on. It is much smaller to send than a Game."""

    number: int
    place: int | None
    """None in a folder, where filling a gap would change the places after it."""
    start: Position
    moves: str
    names: tuple[str | None, str | None]
    result: str

    @property
    def key(self) -> int:
        """What tells it from the other games of its source."""
        return self.number if self.place is None else self.place

    def checksum(self) -> int:
        return zlib.crc32(ascii(tuple(self)).encode())


class Reviewed(NamedTuple):
    games: list[tuple[int, int]]
    """Each game's key and checksum."""
    rows: list[tuple[Any, ...]]
    seconds: float


@dataclass
class Reviewer(Work[Sequence[Stored], Reviewed]):
    """Who reviews, and the budget of each search."""

    machine: Machine
    seconds: float | None
    nodes: int | None

    def check(self) -> None:
        """Raise TilecodeError for a budget that no search would take."""
        self.machine.choose(Position(), self.seconds, self.nodes, cancel=cancel_when(lambda: True))

    def do(self, job: Sequence[Stored], stop: Stop) -> Iterator[Reviewed]:
        """After a stop, it gives the games that are complete."""
        began, done, rows = time.perf_counter(), [], []
        machine, seconds, nodes, cancel = self.machine, self.seconds, self.nodes, cancel_when(stop)
        for stored in job:
            game = Game(stored.start)
            game._play_written(stored.moves)
            found, others = review_with_second_best(game, machine, seconds, nodes, cancel)
            if stop():
                break
            done.append((stored.key, stored.checksum()))
            rows += _rows(stored, found, others)
        yield Reviewed(done, rows, time.perf_counter() - began)


def cancel_when(stop: Stop) -> Cancel:
    return SimpleNamespace(is_set=stop)


def _rows(game: Stored, found: Review, others: list[SecondBest]) -> list[tuple[Any, ...]]:
    return [
        (
            game.number,
            game.place,
            verdict.position.ply,
            verdict.position.turn,
            verdict.player.name,
            game.names[verdict.player],
            _kind(verdict),
            str(verdict.move),
            verdict.grade,
            verdict.played.chance,
            verdict.played.points,
            str(verdict.best.moves[0]),
            verdict.chance_lost,
            verdict.points_lost,
            verdict.reason and verdict.reason.text,
            a_chance,
            game.result,
            verdict.position.text(),
            second and str(second[0]),
            second and second[1],
        )
        for verdict, a_chance, second in zip(found.verdicts, found.chances[1:], others, strict=True)
    ]


def _kind(verdict: Verdict) -> str:
    if verdict.position.is_writing:
        return "PICK"
    return "PLACE" if verdict.move.square else "PATCH" if verdict.move.line else "PASS"
