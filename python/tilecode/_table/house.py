"""What the host has chosen for all games: the rules that are offered first, and the weights."""

from dataclasses import dataclass, field
from pathlib import Path

from tilecode._game.game import Game
from tilecode._game.rules import DEFAULT, PRESETS, Rules
from tilecode._machine.machine import Machine, fingerprint, varied
from tilecode._table.refusals import RefusalError, Why
from tilecode._text import printable

_TAG = "MachineWeights"
_DIGEST_LENGTH = 12


@dataclass(frozen=True, slots=True)
class House:
    rules: Rules | None = None
    machine: Machine = field(default_factory=Machine)
    """Only its weights and threads count."""

    @property
    def presets(self) -> dict[str, Rules]:
        """NEW GAME offers the first."""
        first = self.rules or DEFAULT
        named = PRESETS if first in PRESETS.values() else {"house": first, **PRESETS}
        return dict(sorted(named.items(), key=lambda preset: preset[1] != first))

    @property
    def weights_name(self) -> str | None:
        """Without its folder, because visitors see it. None for the shipped weights."""
        weights = self.machine.weights
        return None if weights is None else printable(Path(weights).name)

    @property
    def _digest(self) -> str:
        return fingerprint(self.machine)[:_DIGEST_LENGTH]

    def mark(self, game: Game) -> None:
        """Note in a new game's tags which weights its levels will play with."""
        game.tags.pop(_TAG, None)
        if self.weights_name:
            game.tags[_TAG] = f"{self.weights_name} {self._digest}"

    def opponent(self, game: Game, level: int, seed: int) -> Machine:
        """The machine that the game began with. It is known by its weights, not by their file."""
        if _TAG not in game.tags:
            return Machine(level, seed)
        name, _, digest = game.tags[_TAG].rpartition(" ")
        if digest != self._digest:
            raise RefusalError(
                Why.NOT_NOW,
                f"this game needs --weights {name}, as that file was when the game began; to play "
                "on against these weights, EXPORT the game and IMPORT it",
            )
        return varied(self.machine, level=level, seed=seed, threads=1)
