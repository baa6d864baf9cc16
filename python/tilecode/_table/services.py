"""What a Lobby needs from the program that runs it."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.search import Cancel
from tilecode._table.saved import Row, Saved

T = TypeVar("T")


class Keeper(Protocol):
    """Where one game's changes go."""

    async def update(self, saved: Saved) -> Saved | None:
        """Store the next version of a game. None if someone else changed or deleted it first."""

    async def find(self, link: str) -> Saved | str | None:
        """As `from_row` gives it. None if no game has this link."""


class Store(Keeper, Protocol):
    name: str

    async def add(self, saved: Saved, limit: int) -> bool:
        """Store a new game, unless there are already `limit` games."""

    async def delete(self, saved: Saved) -> None: ...

    async def latest(self, count: int, skip: int) -> list[Saved | str]:
        """The unfinished games first, and the newest first."""

    async def matching(self, test: Callable[[Row], bool], count: int) -> list[Saved | str]:
        """The newest games whose rows pass the test."""


class Thinkers(Protocol):
    async def run(self, work: Callable[[Cancel], T], seconds: float) -> T:
        """Do slow work without holding up other requests. It is cancelled once it is unwanted.

        `work` and its answer can be pickled. If it is cancelled because `seconds` are nearly up,
        the answer that it then gives still counts.
        """


class Bot(Protocol):
    name: str

    async def ask(self, position: Position) -> Move: ...
