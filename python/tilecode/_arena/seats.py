"""A player in one seat, of one game or of many. One that raises or moves illegally forfeits."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from math import inf
from typing import Any

from tilecode import _core
from tilecode._arena.activity import Log, Phase
from tilecode._batch.batch import Batch
from tilecode._core import TilecodeError
from tilecode._game.move import MoveLike
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.machine import Machine, choose_each, think, think_each, varied
from tilecode._players.choosers import TimedChooser, actions_in, derive_seed
from tilecode._players.entrant import Entrant
from tilecode._players.fixture import Fixture, Forfeit, Outcome
from tilecode._players.policy import NO_TARGET, Target, batch_targets, machine_target
from tilecode._runs.worker import exit_if_forked
from tilecode._text import describe_error

_Choice = tuple[Sequence[MoveLike], Sequence[Target] | None]


@dataclass(slots=True)
class LiveGame:
    fixture: Fixture
    position: Position
    actions: list[int] = field(default_factory=list)
    """Since the opening."""
    targets: list[Target] = field(default_factory=list)
    """One for each of them, if the run keeps its searches."""
    forfeit: Forfeit | None = None

    def conclude(self) -> Outcome:
        return self.fixture.conclude(self.actions, self.position, self.forfeit, self.targets)


class Seat:
    """A player that has only `choose`, in one game."""

    phase = Phase.ONE_GAME

    def __init__(self, log: Log, entrant: Entrant, seat: Player, games: list[LiveGame]) -> None:
        self.log, self.entrant, self.seat, self.games = log, entrant, seat, games
        self.keeps_targets = games[0].fixture.search
        self.chooser: Any = None
        self._load()

    def drop_forfeited(self) -> None:
        self.games = [game for game in self.games if not game.forfeit]

    def move(self) -> bool:
        """Make a move in each game. False if one was forfeited."""
        try:
            moves, targets = self._choose()
        except BaseException as error:  # Even sys.exit() loses only these games.
            self._forfeit_all(f"crash: {describe_error(error)}")
            return False
        is_sound, action_of = True, _core.action_of
        for game, move in zip(self.games, moves, strict=True):
            try:
                action = action_of(move)
                game.position = game.position.play(action)
            except Exception as error:
                reason = f"illegal move: it chose {reprlib.repr(move)}: {describe_error(error)}"
                game.forfeit, is_sound = Forfeit(self.seat, reason), False
            else:
                game.actions.append(action)
        if self.keeps_targets:
            for game, target in zip(self.games, targets or [NO_TARGET] * len(moves), strict=True):
                if not game.forfeit:
                    game.targets.append(target)
        return is_sound

    def _load(self) -> None:
        self.log.calling(self.phase, self.games[0].fixture.number, self.seat)
        try:  # Whoever watches the worker keeps the time.
            self.chooser = self.entrant.load(self._seed_in(self.games[0]), timeout=inf)
        except TilecodeError as error:
            self._forfeit_all(f"crash: {error}")

    def _seed_in(self, game: LiveGame) -> int:
        return derive_seed(game.fixture.seed, game.fixture.number, int(self.seat))

    def _forfeit_all(self, reason: str) -> None:
        exit_if_forked()
        for game in self.games:
            game.forfeit = Forfeit(self.seat, reason)

    def _choose(self) -> _Choice:
        """A move for each game, and what to keep of each search."""
        game, chooser = self.games[0], self.chooser
        self.log.calling(self.phase, game.fixture.number, self.seat)
        # A subclass of Machine may choose in a way of its own.
        if not self.keeps_targets or type(chooser) not in (Machine, TimedChooser):
            return [chooser.choose(game.position)], None
        if isinstance(chooser, TimedChooser):
            move, lines = think(chooser.machine, game.position, chooser.seconds)
        else:
            move, lines = think(chooser, game.position)
        return [move], [machine_target(move, lines)]


class _MachineSeat(Seat):
    """The machine on a node budget. Each game has its own seed, so the others do not affect it."""

    phase = Phase.ALL_GAMES

    def drop_forfeited(self) -> None:
        super().drop_forfeited()
        self._load()

    def _load(self) -> None:
        assert self.entrant.machine
        self.machine = varied(self.entrant.machine, threads=1)
        self.seeds = [self._seed_in(game) ^ self.machine.seed for game in self.games]

    def _choose(self) -> _Choice:
        self.log.calling(self.phase, self.games[0].fixture.number, self.seat, len(self.games))
        positions = [game.position for game in self.games]
        if not self.keeps_targets:
            return choose_each(self.machine, positions, self.seeds), None
        found = think_each(self.machine, positions, self.seeds)
        return [move for move, _ in found], [machine_target(*each) for each in found]


class _BatchSeat(Seat):
    """A player with `choose_batch`."""

    phase = Phase.ALL_GAMES

    def _choose(self) -> _Choice:
        first, count = self.games[0], len(self.games)
        seed = derive_seed(self._seed_in(first), first.position.ply)
        batch = Batch.from_positions([game.position for game in self.games], seed=seed)
        self.log.calling(self.phase, first.fixture.number, self.seat)
        answer = self.chooser.choose_batch(batch)
        actions = actions_in(answer, count)
        return actions, batch_targets(answer, count) if self.keeps_targets else None


def take_seats(
    games: list[LiveGame],
    seat: Player,
    entrants: Mapping[str, Entrant],
    batched: Set[str],
    log: Log,
) -> Iterator[Seat]:
    """Load whoever holds this seat in each of the games."""
    by_player: dict[str, list[LiveGame]] = {}
    for game in games:
        if not game.forfeit:
            by_player.setdefault(game.fixture.players[seat], []).append(game)
    for name, its_games in by_player.items():
        if (entrant := entrants[name]).searches_in_step:
            yield _MachineSeat(log, entrant, seat, its_games)
        elif name in batched:
            yield _BatchSeat(log, entrant, seat, its_games)
        else:
            yield from (Seat(log, entrant, seat, [game]) for game in its_games)
