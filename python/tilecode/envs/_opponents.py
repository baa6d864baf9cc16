"""The opponents of the Gymnasium environments. Nothing else here knows how a PLAYER is loaded."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tilecode._batch.batch import Batch, seeded_actions
from tilecode._core import TilecodeError
from tilecode._game.position import Position
from tilecode._machine.machine import Machine, choose_each, varied
from tilecode._players.choosers import BatchChooser, Chooser, OneAtATime, offers_moves
from tilecode._players.entrant import Entrant

OpponentLike: TypeAlias = str | Chooser | BatchChooser
BatchOpponentLike: TypeAlias = str | BatchChooser


class Opponent:
    """The opponent in one game at a time. A PLAYER is loaded for each game, and closed after it."""

    def __init__(self, given: OpponentLike, seed: int = 0) -> None:
        if isinstance(given, type) or not (isinstance(given, str) or offers_moves(given)):
            raise TypeError(
                "opponent must be a PLAYER, or an object with choose(position) or "
                f"choose_batch(batch), not {type(given).__name__}"
            )
        self._given, self._seed = given, seed
        self._chooser: Any = None
        self._entrant: Entrant | None = None

    @property
    def is_playing(self) -> bool:
        return self._chooser is not None

    def try_out(self) -> Entrant | None:
        """Raise TilecodeError if the PLAYER does not load. An object needs no loading."""
        if isinstance(self._given, str) and self._entrant is None:
            entrant = Entrant.from_text(self._given)
            entrant.try_out()
            self._entrant = entrant
        return self._entrant

    def start(self, seed: int) -> None:
        """Begin a game. A Machine takes the seed too, or it would play every game alike."""
        self.dismiss()
        self._seed, given = seed, self._given
        if entrant := self.try_out():
            self._seat(entrant.load(seed))
        else:
            self._seat(varied(given, seed=seed ^ given.seed) if type(given) is Machine else given)

    def choose(self, position: Position) -> Any:
        """Its answer, which is unchecked."""
        return self._chooser.choose(position)

    def dismiss(self) -> None:
        if hasattr(self._player, "close") and (entrant := self.try_out()):
            entrant.dismiss(self._chooser)
        self._chooser = None

    def close(self) -> None:
        self.dismiss()
        if self._entrant is not None:
            self._entrant.close()
        self._entrant = None

    def saved(self) -> tuple[OpponentLike, int, bool, object]:
        """The arguments of `restored`. A player of our own is left out, unless it is a Machine."""
        is_ours = type(self._player).__module__.startswith("tilecode._")
        kept = self._player if isinstance(self._player, Machine) or not is_ours else None
        return self._given, self._seed, self.is_playing, kept

    @classmethod
    def restored(cls, given: OpponentLike, seed: int, is_playing: bool, kept: object) -> Opponent:
        """An engine's process cannot be copied, so a copy starts its own."""
        opponent = cls(given, seed)
        if kept is not None:
            opponent._seat(kept)
        elif is_playing:
            opponent.start(seed)
        return opponent

    @property
    def _player(self) -> object:
        return self._chooser.player if isinstance(self._chooser, OneAtATime) else self._chooser

    def _seat(self, player: Any) -> None:
        has_choose = callable(getattr(player, "choose", None))
        self._chooser = player if has_choose else OneAtATime(player, self._seed)


def to_batch_opponent(opponent: BatchOpponentLike) -> BatchChooser | None:
    """The opponent in many games at once. None stands for `random`."""
    forms = 'opponent must be "random", "level:N" or an object with choose_batch(batch)'
    if not isinstance(opponent, str):
        if isinstance(opponent, type) or not callable(getattr(opponent, "choose_batch", None)):
            raise TypeError(f"{forms}, not {type(opponent).__name__}")
        return opponent
    entrant = Entrant.from_text(opponent)
    if entrant.searches_in_step:
        return entrant.machine
    if entrant.kind != "random":
        raise TilecodeError(f"{forms}, not {opponent!r}; Tilecode-v0 takes any PLAYER")
    return None


def choose_in_all(
    opponent: BatchChooser | None, games: Batch, seeds: NDArray[np.uint64], threads: int
) -> Any:
    """Its unchecked actions. Our own players give each game a move by that game's seed alone."""
    if opponent is None:
        return seeded_actions(games, seeds)
    if type(opponent) is not Machine:
        answer = opponent.choose_batch(games.take(np.arange(len(games)), seed=int(seeds[0])))
        return getattr(answer, "actions", answer)
    own_seeds = (seeds ^ np.uint64(opponent.seed)).tolist()
    return np.array(choose_each(varied(opponent, threads=threads), list(games), own_seeds))
