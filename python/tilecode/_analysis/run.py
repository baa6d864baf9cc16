"""Reviews those games of a source that the folder lacks, on all cores or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tilecode import _core
from tilecode._analysis.parts import Parts
from tilecode._analysis.rows import Reviewer, Stored
from tilecode._analysis.sources import reader_of, require_apart
from tilecode._core import TilecodeError
from tilecode._formats.lines import name_of
from tilecode._game.narrate import counted
from tilecode._game.record import TEXTS
from tilecode._machine.machine import fingerprint
from tilecode._players.identity import search_signature
from tilecode._runs.run import Run
from tilecode._runs.runner import Pace
from tilecode._runs.store import Store
from tilecode._shards.source import Numbered, is_folder

_MOST_GAMES = 64  # In a job.


@dataclass(slots=True)
class Totals:
    """What one run did."""

    games: int = 0
    moves: int = 0
    kept: int = 0
    """Games that the folder held already."""
    seconds: float = 0.0


def review_all(
    source: str, out: Path, reviewer: Reviewer, workers: int | None, cluster: str | None
) -> Totals:
    """Ctrl-C or SIGTERM writes the finished games, and raises Interrupted with their Totals."""
    began, in_folder = time.perf_counter(), is_folder(source)
    reviewer.check()
    require_apart(out, source)
    with ExitStack() as stack:
        read = reader_of(source, stack)
        parts = Parts(stack.enter_context(Store(out, "folder", "analyse")), _settings(reviewer))
        total, kept, may_repeat = _survey((_stored(game, in_folder) for game in read()), parts)
        if kept != len(parts):
            raise TilecodeError(
                f"{out} holds reviews of games that are not in {name_of(source)}, or have changed; "
                "choose another folder"
            )
        if not total:
            raise TilecodeError(f"there are no games in {name_of(source)}")
        if parts.is_format_1 and (total > kept or reviewer.machine.weights):
            raise TilecodeError(
                f"{out} is in format 1, with an earlier release's reviews of "
                f"{counted(kept, 'game')}. It can be read, but today's reviews would not agree "
                "with it; choose another folder"
            )
        run, totals = stack.enter_context(Run(total, workers, cluster)), Totals(kept=kept)
        run.progress.resume(kept)
        if parts.is_format_1:
            run.progress.say(f"{out} is an earlier release's, in format 1, and is left as it is")
        if may_repeat:
            run.progress.say(
                "games may share a number here, so tell them apart by the column `place`"
            )
        stack.callback(parts.flush)
        if total > kept:
            games = (_stored(game, in_folder) for game in read() if not run.stop())
            missing = (game for game in games if not parts.holds(game))
            reviewer.uses_threads = cluster is None and min(run.workers, total - kept) == 1
            runner = run.runner(reviewer, total - kept)
            pace = Pace(runner.job_seconds, _MOST_GAMES)
            for _, reviewed in runner.results(iter(lambda: list(islice(missing, pace.size)), [])):
                pace.note(len(reviewed.games), reviewed.seconds)
                parts.add(reviewed)
                totals.games += len(reviewed.games)
                totals.moves += len(reviewed.rows)
                run.progress.advance(len(reviewed.games))
    totals.seconds = time.perf_counter() - began
    run.stop.check(totals)
    return totals


def _settings(reviewer: Reviewer) -> dict[str, object]:
    return {
        "tilecode": _core.VERSION,
        "--level": reviewer.machine.level,
        "--seconds": reviewer.seconds,
        "--nodes": reviewer.nodes,
        "weights": fingerprint(reviewer.machine),
        "search": search_signature(reviewer.machine),
    }


def _survey(games: Iterator[Stored], parts: Parts) -> tuple[int, int, bool]:
    """Check the whole source before any work.

    Gives how many games it has, how many of them the folder holds, and whether numbers may repeat.
    """
    total, kept, latest, may_repeat = 0, 0, -1, False
    for game in games:
        total, kept = total + 1, kept + parts.holds(game)
        may_repeat, latest = may_repeat or game.number <= latest, game.number
    return total, kept, may_repeat


def _stored(found: Numbered, in_folder: bool) -> Stored:
    game = found.entry
    # Arrow refuses the lone surrogates that a record's escapes can give.
    a, b = (name and name.encode(errors="replace").decode() for name in map(game.tags.get, "AB"))
    moves = " ".join([TEXTS[move] for move in game.moves])
    place = None if in_folder else found.place
    return Stored(found.number, place, game.start, moves, (a, b), game.result)
