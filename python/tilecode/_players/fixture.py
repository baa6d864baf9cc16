"""One game between two PLAYERs: what decides it, and what is kept of it."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, Protocol

from tilecode import _core
from tilecode._formats.openings import Opening
from tilecode._game.game import Game
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._game.record import format_game
from tilecode._players.policy import NO_TARGET, Target


class Forfeit(NamedTuple):
    """Who lost a game by a crash, a hang or an illegal move, and what happened."""

    seat: Player
    reason: str

    def end(self, game: Game) -> None:
        game.forfeit(self.seat)
        # The count shows whether a record of the game has been cut short.
        game.tags.update(Reason=self.reason, PlyCount=str(len(game.moves)))


@dataclass(frozen=True, slots=True)
class Outcome:
    """A finished game, small enough to pass between processes."""

    number: int
    actions: tuple[int, ...] = field(repr=False)
    points: tuple[int, int]
    winner: Player | None
    forfeit: Forfeit | None
    record: str = field(repr=False)
    """The game as `.tcg` text."""
    opening: Opening = field(repr=False)
    """Its actions are the first of `actions`."""
    targets: Sequence[Target] = field(default=(), repr=False, compare=False)
    """One for each action, if they were kept."""


class Played(NamedTuple):
    """A finished game, in little memory."""

    number: int
    actions: bytes
    """As 16-bit numbers."""
    winner: Player | None
    forfeit: Forfeit | None
    start: Position | None = None
    """Where it is needed to tell games apart, as those from a file of openings."""

    @classmethod
    def of(
        cls, number: int, actions: Iterable[int], winner: Player | None, forfeit: Forfeit | None
    ) -> Played:
        return cls(number, array("h", actions).tobytes(), winner, forfeit)

    @property
    def moves(self) -> Sequence[int]:
        return array("h", self.actions)

    def score(self, seat: Player) -> float:
        """1 for a win, a half for a draw and 0 for a loss."""
        return 0.5 if self.winner is None else float(self.winner == seat)


@dataclass(frozen=True, slots=True)
class Fixture:
    """Everything that decides one game."""

    number: int
    seed: int
    """The whole run's seed."""
    players: tuple[str, str]
    """As `Entrant` names them."""
    tags: dict[str, str]
    """Those of its record, which begin with the names under which the players are shown."""
    opening: Opening
    search: bool = False
    """Whether the value and policy of each search are kept."""

    @property
    def is_random(self) -> bool:
        """Whether it is this game of `playouts`, which the core plays without any chooser."""
        return self.players == ("random", "random") and not self.opening.ply

    def start(self, actions: Iterable[int] = ()) -> Position:
        """The position after its opening and these actions."""
        return reduce(_core.play, actions, self.opening.position)

    def begin(self, actions: Iterable[int] = ()) -> Game:
        """The game after its opening and these actions."""
        game = self.opening.game(self.tags)
        for action in actions:
            game.play(action)
        return game

    def conclude(
        self,
        actions: Sequence[int],
        end: Position,
        forfeit: Forfeit | None = None,
        targets: Sequence[Target] = (),
    ) -> Outcome:
        """The outcome when these actions led to `end`, which is over unless there is a forfeit."""
        moves = (*self.opening.actions, *actions)
        targets = targets and [*[NO_TARGET] * len(self.opening.actions), *targets]
        if forfeit:
            game = self.begin(actions)
            forfeit.end(game)
            winner, record = game.winner, game.record()
        else:
            winner = end.winner
            result = "draw" if winner is None else winner.name
            record = format_game(self.opening.start, moves, self.tags, result)
        return Outcome(
            self.number, moves, end.points, winner, forfeit, record, self.opening, targets
        )


def game_tags(names: Sequence[str], seed: int, number: int) -> dict[str, str]:
    return {"A": names[0], "B": names[1], "Seed": str(seed), "Game": str(number)}


class Schedule(Protocol):
    """A run of games. It is picklable, and any process can play any of its games from it alone."""

    def fixture(self, number: int) -> Fixture: ...

    def only(self, numbers: Iterable[int]) -> Schedule:
        """One that need know no other games than these."""
