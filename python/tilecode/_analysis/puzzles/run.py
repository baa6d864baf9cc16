"""Finds the puzzles of a record file or a self-play folder, on all cores or on a cluster."""

from __future__ import annotations

import os
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, overload

from tilecode._analysis.puzzles.collection import Collection
from tilecode._analysis.puzzles.find import puzzles_in
from tilecode._analysis.puzzles.ideas import Examiner, StoppedError
from tilecode._analysis.puzzles.puzzle import Puzzle
from tilecode._analysis.puzzles.themes import THEMES
from tilecode._analysis.rows import cancel_when
from tilecode._analysis.sources import Reader, reader_of, require_apart
from tilecode._core import TilecodeError
from tilecode._formats.lines import name_of
from tilecode._formats.output import STANDARD_OUTPUT
from tilecode._game.game import Game
from tilecode._game.narrate import counted
from tilecode._game.position import Position
from tilecode._game.record import TEXTS
from tilecode._machine.machine import Machine, fingerprint
from tilecode._players.identity import search_signature
from tilecode._runs.run import Run
from tilecode._runs.runner import Stop, Work
from tilecode._runs.store import Store


@dataclass(frozen=True, repr=False)
class Puzzles(Sequence[Puzzle]):
    """The puzzles of a source, in the order of its games."""

    _found: tuple[Puzzle, ...]
    games: int
    """How many of the source's games have been searched."""
    kept: int
    """How many of the puzzles the file held already."""
    seconds: float
    interrupted: bool

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Puzzle]: ...
    def __getitem__(self, index: int | slice) -> Puzzle | Sequence[Puzzle]:
        return self._found[index]

    def __len__(self) -> int:
        return len(self._found)

    def as_dict(self) -> dict[str, Any]:
        """The counts, as plain values that are ready for JSON."""
        themes = Counter(theme for puzzle in self for theme in puzzle.themes)
        levels = Counter(puzzle.difficulty for puzzle in self)
        return {
            "games": self.games,
            "puzzles": len(self),
            "kept": self.kept,
            "proven": sum(puzzle.is_proven for puzzle in self),
            "themes": {theme: themes[theme] for theme in THEMES if themes[theme]},
            "difficulties": {str(level): levels[level] for level in sorted(levels)},
            "seconds": self.seconds,
            "interrupted": self.interrupted,
        }

    def __str__(self) -> str:
        games, counts = counted(self.games, "game"), self.as_dict()
        if not self:
            return f"There are no puzzles in {games}."
        kept = f" The file held {self.kept} already." if self.kept else ""
        themes = ", ".join(f"{theme} {count}" for theme, count in counts["themes"].items())
        levels = ", ".join(f"{n} at level {level}" for level, n in counts["difficulties"].items())
        return (
            f"{counted(len(self), 'puzzle')} in {games}, {counts['proven']} proven.{kept}\n"
            f"Themes: {themes}\nDifficulty: {levels}"
        )

    def __repr__(self) -> str:
        return f"<Puzzles puzzles={len(self)} games={self.games}>"


class _Job(NamedTuple):
    place: int
    checksum: int
    """Of this game and all those before it."""
    start: Position
    moves: str


@dataclass
class _Finder(Work[_Job, list[Puzzle]]):
    machine: Machine

    def do(self, job: _Job, stop: Stop) -> Iterator[list[Puzzle]]:
        game = Game(job.start)
        game._play_written(job.moves)
        with suppress(StoppedError):
            yield list(puzzles_in(game, Examiner(self.machine, cancel_when(stop))))


def puzzles(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    weights: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Puzzles:
    """Find the puzzles in a record file or a self-play folder, as `tilecode puzzles` does.

    They are also written to the file `out`, and the same call resumes it. Ctrl-C keeps the finished
    games' puzzles, and raises Interrupted. If the source is damaged, the games before the damage
    are done first, and then its error is raised.
    """
    began, source, machine = time.perf_counter(), os.fspath(source), Machine(weights=weights)
    if out is not None:
        if os.fspath(out) == STANDARD_OUTPUT:
            raise TilecodeError("puzzles are written to a file, and not to standard output")
        require_apart(Path(out), source)
    settings = {"weights": fingerprint(machine)[:12], "search": search_signature(machine)}
    with ExitStack() as stack:
        read = reader_of(source, stack)
        store = None if out is None else stack.enter_context(Store(out, "file", "puzzles"))
        found = Collection(store, settings, overwrite)
        total, damage = _survey(read, found, f"{out} holds puzzles of games that", name_of(source))
        # The latest game is done again, in case the file lacks some of its puzzles.
        kept, done = len(found.puzzles), max(found.checksums, default=1) - 1
        run = stack.enter_context(Run(total, workers, cluster, progress))
        run.progress.resume(done)
        if damage:
            run.progress.say(f"Only the first {counted(total, 'game')} can be read.")
        finder = _Finder(machine)
        finder.uses_threads = cluster is None and min(run.workers, total - done) == 1
        early: dict[int, tuple[int, list[Puzzle]]] = {}  # They wait for the games before them.
        try:
            jobs = islice(_jobs(read), done, total)
            for job, some in run.runner(finder, total - done).results(jobs):
                early[job.place] = job.checksum, some
                while done + 1 in early:
                    done += 1
                    found.add(done, *early.pop(done))
                    run.progress.note(counted(len(found.puzzles), "puzzle"))
                    run.progress.advance(1)
        finally:
            if found.puzzles or (done == total and not damage):
                found.flush()
    result = Puzzles(tuple(found.puzzles), done, kept, time.perf_counter() - began, run.stop())
    run.stop.check(result)
    if damage:
        raise damage
    return result


def _jobs(read: Reader) -> Iterator[_Job]:
    checksum = 0
    for place, _, game in read():
        moves = " ".join([TEXTS[move] for move in game.moves])
        checksum = zlib.crc32(f"{game.start.text()} {moves}\n".encode(), checksum)
        yield _Job(place, checksum, game.start, moves)


def _survey(
    read: Reader, found: Collection, holds: str, name: str
) -> tuple[int, TilecodeError | None]:
    """Check the source before any work. Gives how many games can be read, and why no more can."""
    total, matched, damage = 0, 0, None
    try:
        for job in _jobs(read):
            total += 1
            matched += found.checksums.get(job.place) == job.checksum
    except TilecodeError as error:
        damage = error
    if not total:
        raise damage or TilecodeError(f"there are no games in {name}")
    if matched < len(found.checksums):
        raise damage or TilecodeError(
            f"{holds} are not in {name}, or have changed; choose another file"
        )
    return total, damage
