"""A self-play folder as games, training batches or records. `tilecode.dataset` publishes it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, SupportsIndex

from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._formats.files import write_whole
from tilecode._formats.output import joined, require_new
from tilecode._game.game import Game
from tilecode._game.rules import Rules
from tilecode._legacy.results import dataset_state
from tilecode._shards.folder import Folder, ShardFile, open_folder
from tilecode._shards.numbers import numbers_of, select
from tilecode._shards.replay import replayed
from tilecode._shards.results import count_results
from tilecode._shards.settings import Settings
from tilecode._shards.totals import SelfplaySummary
from tilecode._shards.training import MAX_BATCH, TrainingBatch, training_batches
from tilecode._text import html_table, printable


class Dataset:
    """The games that a self-play folder held when this was made. It reads them as they are needed.

    A method that takes `numbers` uses only those games, each once: a slice of its own `numbers`,
    say, or a query's result. A number that the folder lacks, or a damaged shard, raises
    TilecodeError.
    """

    __module__ = "tilecode.dataset"  # The name under which it is pickled.
    __slots__ = ("_folder", "_summary")

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = open_folder(Path(folder).absolute())
        self._summary: SelfplaySummary | None = None

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def rules(self) -> Rules:
        return self._folder.rules

    @property
    def seed(self) -> int:
        return self._folder.seed

    @property
    def players(self) -> tuple[str, str]:
        """The PLAYERs in seats A and B."""
        return self._folder.players

    @property
    def openings(self) -> str:
        """`own`, `random`, or the count and a digest of a file's."""
        return self._folder.settings.schedule.openings.name

    @property
    def has_search(self) -> bool:
        """Whether it was written with `--search`."""
        return self._folder.settings.schedule.search

    @property
    def numbers(self) -> Sequence[int]:
        """Its games' numbers, ascending. They have gaps if its run was stopped and not resumed."""
        return numbers_of(self._folder)

    @property
    def summary(self) -> SelfplaySummary | None:
        """What the call of `selfplay` that returned it wrote; None if it was opened by name."""
        return self._summary

    def __len__(self) -> int:
        return self._folder.games

    def __iter__(self) -> Iterator[Game]:
        return self.games()

    def game(self, number: SupportsIndex) -> Game:
        return next(self.games([number]))

    def games(self, numbers: Iterable[SupportsIndex] | None = None) -> Iterator[Game]:
        """The games in order of number, with the tags that a `.tcg` file of the run would have."""
        return replayed(self._folder, select(self._folder, numbers))

    def batches(
        self,
        size: int = 1024,
        numbers: Iterable[SupportsIndex] | None = None,
        *,
        shuffle: bool = False,
        augment: bool = False,
        seed: int = 0,
    ) -> Iterator[TrainingBatch]:
        """Each position in which a move was made, once, `size` at a time; the last may be short.

        Forfeited games are left out, and so are the moves of an opening.
        `shuffle` mixes the positions of about a thousand games at a
        time, from shards in random order. `augment` puts each game through a random one of the
        BOARD's eight symmetries. Both follow `seed`, so give each epoch its own.
        """
        return training_batches(
            self._folder,
            select(self._folder, numbers),
            whole_number("size", size, 1, MAX_BATCH),
            instance("shuffle", shuffle, bool),
            instance("augment", augment, bool),
            whole_number("seed", seed, 0, MAX_SEED),
        )

    def export(
        self,
        path: str | os.PathLike[str],
        numbers: Iterable[SupportsIndex] | None = None,
        *,
        overwrite: bool = False,
    ) -> int:
        """Write the games as a `.tcg` file, and return how many there were."""
        selection = select(self._folder, numbers)
        require_new(path, instance("overwrite", overwrite, bool))
        write_whole(path, joined(game.record() for game in replayed(self._folder, selection)))
        return sum(len(numbers) for _, numbers in selection)

    def _repr_html_(self) -> str:
        found = count_results(self._folder)
        counts = {"A wins": "A", "B wins": "B", "draws": "draw", "forfeits": "forfeit"}
        settings = [self.path.name, *self.players, self.rules.text(), self.seed, len(self)]
        heading = ["folder", "A", "B", "rules", "seed", "games", *counts]
        return html_table(
            [heading, [*map(str, settings), *(str(found[k]) for k in counts.values())]]
        )

    def __repr__(self) -> str:
        a, b = self.players
        return printable(f"<Dataset {str(self.path)!r}: {len(self)} games of {a} against {b}>")

    def __getstate__(self) -> dict[str, Any]:
        folder = self._folder
        shards = [(shard.path, shard.numbers, shard.crc) for shard in folder.shards]
        return {"folder": (folder.path, folder.settings.text(), shards), "summary": self.summary}

    def __setstate__(self, state: Any) -> None:
        state = dataset_state(state)
        path, settings, shards = state["folder"]
        files = tuple(ShardFile(*shard) for shard in shards)
        self._folder = Folder(path, Settings.from_text(settings), files)
        self._summary = state["summary"]
